//go:build unix

package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"predict-lsp/internal/modeltest"
)

const interrupt = "^C"

// sitAtTerminal runs setup on a pseudo-terminal, types the answer for each question as it appears, and returns the screen.
// A question that answers lacks gets Enter alone.
func sitAtTerminal(t *testing.T, answers map[string][]string) (string, error) {
	t.Helper()
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	if err := pty.Setsize(keyboard, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	command := newRootCommand()
	command.SetArgs([]string{"setup"})
	command.SetIn(terminal)
	command.SetOut(terminal)
	command.SetErr(terminal)
	const ended = "[ended]"
	result := make(chan error, 1)
	go func() {
		result <- command.ExecuteContext(ctx)
		_, _ = terminal.WriteString(ended)
	}()
	defer terminal.Close()

	screen, chunk := "", make([]byte, 4096)
	for !strings.HasSuffix(screen, ended) {
		n, err := keyboard.Read(chunk)
		if screen += string(chunk[:n]); err != nil {
			t.Fatalf("%v after:\n%s", err, screen)
		}
		line := screen[strings.LastIndex(screen, "\n")+1:]
		if !strings.HasSuffix(line, "[y/N] ") && (!strings.HasPrefix(line, "Enter a number") || !strings.HasSuffix(line, ": ")) {
			continue
		}
		answer := ""
		for question, left := range answers {
			if strings.Contains(line, question) && len(left) > 0 {
				answer, answers[question] = left[0], left[1:]
			}
		}
		if answer == interrupt {
			stop()
		} else if _, err := keyboard.WriteString(answer + "\r"); err != nil {
			t.Fatal(err)
		}
	}
	return screen, <-result
}

func TestSetupOnATerminalFromAnEmptyHome(t *testing.T) {
	home, server := newcomer(t)
	screen, err := sitAtTerminal(t, nil)
	wantAll(t, screen, "No past chats were found", "No language model was found", "No editor or agent was found", "That is all")
	if left := filesIn(t, home); err != nil || len(left) > 1 {
		t.Fatalf("got %v, and left %q", err, left)
	}

	furnish(t, home, server)
	before := filesIn(t, home)
	screen, err = sitAtTerminal(t, nil)
	wantAll(t, screen, "Read them?", "It stays on this machine", "Test it and turn it on?", "Install it?")
	if after := filesIn(t, home); err != nil || !slices.Equal(before, after) || len(server.Requests()) > 0 {
		t.Fatalf("Enter alone gave %v, the files %q and %d requests", err, after, len(server.Requests()))
	}

	screen, err = sitAtTerminal(t, map[string][]string{"Read them?": {"y"}, "Test it": {"maybe", "yes"}, "Install it?": {"Y"}})
	wantAll(t, screen, "8 × "+newcomersHabit, "would have saved", `Tab makes it "`+newcomersHabit, `it guessed "yes, add the test"`, "Restart Neovim")
	if s, _ := loadSettings(); err != nil || s.Model != "small" || s.Provider != "ollama" || s.AllowRemote || len(server.Requests()) != 1 {
		t.Fatalf("got %v and %d requests, with %+v", err, len(server.Requests()), s)
	}
	if strings.Contains(server.Requests()[0].Body, newcomersHabit) {
		t.Error("the test request held the person's prompts")
	}

	screen, err = sitAtTerminal(t, nil)
	if err != nil || strings.Count(screen, ": done") != 3 || len(server.Requests()) != 1 {
		t.Errorf("a repeat gave %v and:\n%s", err, screen)
	}
}

func TestSetupOffersAnotherModelWhenOneFails(t *testing.T) {
	_, server := newcomer(t)
	server.Page("/api/tags", `{"models":[{"name":"first"},{"name":"second"}]}`)
	server.Script(modeltest.Error(500, "out of memory"), modeltest.Text("yes"))
	screen, err := sitAtTerminal(t, map[string][]string{"Enter a number": {"2", "2"}, "Test it": {"y", "y"}})
	wantAll(t, screen, "That did not work", "out of memory")
	if s, _ := loadSettings(); err != nil || s.Model != "second" {
		t.Errorf("got %v and the model %q after:\n%s", err, s.Model, screen)
	}
}

func TestSetupStopsAtAnInterrupt(t *testing.T) {
	home, server := newcomer(t)
	furnish(t, home, server)
	screen, err := sitAtTerminal(t, map[string][]string{"Read them?": {interrupt}})
	if !errors.Is(err, errStopped) || strings.Contains(screen, "Install it?") {
		t.Errorf("got %v after:\n%s", err, screen)
	}
}
