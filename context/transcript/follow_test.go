package transcript

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"predict-lsp/context/chat"
)

// follow returns a function that waits until the followed conversation has the given outline.
func follow(t *testing.T, path string) (await func(want string, busy bool)) {
	updates, done := make(chan chat.Conversation), make(chan error, 1)
	go func() {
		done <- Follow(t.Context(), path, Markers{}, func(c chat.Conversation) {
			select {
			case updates <- c:
			case <-t.Context().Done():
			}
		})
	}()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return func(want string, busy bool) {
		t.Helper()
		for last := "nothing"; ; {
			select {
			case c := <-updates:
				if last = outline(c.Turns); last == want && c.Busy == busy {
					return
				}
			case <-time.After(time.Minute):
				t.Fatalf("saw %q, never %q", last, want)
			}
		}
	}
}

func writeAt(t *testing.T, path string, flag int, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

func TestFollowALogThroughItsLife(t *testing.T) {
	path := filepath.Join(t.TempDir(), "not", "yet", "log.jsonl")
	await := follow(t, path)
	await("", false)

	write(t, path, claudeUser("hi"))
	await("user: hi", true)
	reply := claudeReply("潮", "end_turn")
	cut := strings.Index(reply, "潮") + 1
	writeAt(t, path, os.O_APPEND, reply[:cut])
	await("user: hi", true)
	writeAt(t, path, os.O_APPEND, reply[cut:])
	await("user: hi|assistant: 潮", false)

	write(t, path, claudeUser("cut"))
	await("user: cut", true)
	writeAt(t, path, 0, claudeUser("rewritten in place"))
	await("user: rewritten in place", true)
	write(t, path+".new", "## User\nreplaced\n## Assistant\nyes\n")
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
	await("user: replaced|assistant: yes", false)

	if err := os.RemoveAll(filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
	await("", false)
	write(t, path, claudeUser("back"))
	await("user: back", true)
}

func TestFollowReadsOnlyWhatWasAppended(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	write(t, path, claudeUser("old")+strings.Repeat(`{"type":"progress"}`+"\n", 1000))
	await := follow(t, path)
	await("user: old", true)
	writeAt(t, path, 0, claudeUser("new")) // would show if the start were read again
	writeAt(t, path, os.O_APPEND, claudeReply("yes", "end_turn"))
	await("user: old|assistant: yes", false)
}

func TestFollowRefusesWhatIsNoChat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.md")
	write(t, path, strings.Repeat("a note\n", 20))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Follow(ctx, path, Markers{}, func(chat.Conversation) { cancel() }); !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if err := Follow(ctx, filepath.Dir(path), Markers{}, func(chat.Conversation) { cancel() }); err == nil {
		t.Error("followed a folder")
	}
}
