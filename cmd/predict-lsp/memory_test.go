package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

// invoke runs the command line in this process.
func invoke(t *testing.T, stdin string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, errOut strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&errOut)
	err = root.ExecuteContext(t.Context())
	return out.String(), errOut.String(), err
}

// succeed returns stdout, which must hold each of the wanted texts.
func succeed(t *testing.T, args []string, wanted ...string) string {
	t.Helper()
	stdout, stderr, err := invoke(t, "", args...)
	if err != nil {
		t.Fatalf("%q failed: %v\n%s", args, err, stderr)
	}
	for _, want := range wanted {
		if !strings.Contains(stdout, want) {
			t.Errorf("%q printed %q, want %q in it", args, stdout, want)
		}
	}
	return stdout
}

func refuse(t *testing.T, args []string, cause string) {
	t.Helper()
	if _, _, err := invoke(t, "", args...); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("%q gave the error %v, want %q in it", args, err, cause)
	}
}

func saveFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// claudeLog is a session in project, in which each prompt gets a reply.
func claudeLog(project, session string, prompts ...string) string {
	var log strings.Builder
	for i, prompt := range prompts {
		for j, role := range []string{"user", "assistant"} {
			content := []any{prompt, []any{map[string]any{"type": "text", "text": "That is finished."}}}[j]
			line, _ := json.Marshal(map[string]any{
				"type": role, "sessionId": session, "cwd": project, "uuid": fmt.Sprint(session, i, role),
				"timestamp": fmt.Sprintf("2026-01-02T10:%02d:%02d.123Z", i, j),
				"message":   map[string]any{"role": role, "content": content, "stop_reason": "end_turn"},
			})
			log.Write(append(line, '\n'))
		}
	}
	return log.String()
}

// twoProjects is a fresh install whose agent has logged two prompts in one project and one in another.
func twoProjects(t *testing.T) (shop, blog string) {
	home := lsptest.Home(t)
	shop, blog = filepath.Join(home, "shop"), filepath.Join(home, "blog")
	logs := filepath.Join(home, ".claude", "projects")
	saveFile(t, filepath.Join(logs, "blog", "b.jsonl"), claudeLog(blog, "b", "publish the draft"))
	saveFile(t, filepath.Join(logs, "shop", "a.jsonl"), claudeLog(shop, "a", "add a Zebra basket", "run the tests"))
	saveFile(t, filepath.Join(logs, "shop", "notes.md"), "# Notes\n\nNo chat here.\n")
	return shop, blog
}

func wantRemembered(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(succeed(t, []string{"history", "--export"})) {
		var entry admin.Entry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		got = append(got, entry.Content)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("remembered %q, want %q", got, want)
	}
}

// storedBytes returns every file of the data folder, one after another.
func storedBytes(t *testing.T) string {
	t.Helper()
	dir, err := settings.DataDir()
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	entries, _ := os.ReadDir(dir) // a fresh install has no folder
	for _, entry := range entries {
		content, err := fs.ReadFile(os.DirFS(dir), entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		all.Write(content)
	}
	return all.String()
}

func TestImportFindsTheUsualFoldersAndIsHarmlessToRepeat(t *testing.T) {
	twoProjects(t)
	succeed(t, []string{"import"}, "a.jsonl (claude-code): 2 new prompts\n", "b.jsonl (claude-code): 1 new prompt\n",
		"Read 2 files: 3 new prompts.\n")
	succeed(t, []string{"import"}, "Read 2 files: 0 new prompts, 3 already known.")
	succeed(t, []string{"stats", "--json"}, `"prompts":3`)
	wantRemembered(t, "add a Zebra basket", "run the tests", "publish the draft")
}

func TestImportGoesOnPastABadFile(t *testing.T) {
	home := lsptest.Home(t)
	readme := saveFile(t, filepath.Join(home, "README.md"), "# A project\n")
	log := saveFile(t, filepath.Join(home, "log.jsonl"), claudeLog(home, "a", "run the tests"))
	_, stderr, err := invoke(t, "", "import", readme, log)
	if err == nil || !strings.Contains(stderr, "README.md: not a chat in a known format") {
		t.Errorf("got the error %v and %q, want a failure that names the file and the cause", err, stderr)
	}
	wantRemembered(t, "run the tests")
	refuse(t, []string{"import", filepath.Join(home, "missing.jsonl")}, "missing.jsonl")
}

func TestLookingOrIncognitoCreatesNoStore(t *testing.T) {
	lsptest.Home(t)
	succeed(t, []string{"import"}, "Found no logs")
	succeed(t, []string{"stats"}, "none yet")
	wantRemembered(t)
	if storedBytes(t) != "" {
		t.Error("a command that had nothing to keep created a store")
	}
	twoProjects(t)
	t.Setenv("PREDICT_LSP_INCOGNITO", "true")
	if refuse(t, []string{"import"}, "incognito"); storedBytes(t) != "" {
		t.Error("import created a store while incognito")
	}
}

func TestHistorySelects(t *testing.T) {
	shop, _ := twoProjects(t)
	succeed(t, []string{"import"})
	for _, c := range []struct {
		args  []string
		lines int
		want  string
	}{
		{nil, 3, "blog          publish the draft\n"},
		{[]string{"zebra", "BASKET"}, 1, "add a Zebra basket"},
		{[]string{"--project", shop}, 2, "run the tests"},
		{[]string{"--last", "1"}, 1, "run the tests"},
		{[]string{"--last", "9"}, 3, "run the tests"},
		{[]string{"%"}, 0, ""},
	} {
		if got := succeed(t, append([]string{"history"}, c.args...), c.want); strings.Count(got, "\n") != c.lines {
			t.Errorf("history %q printed %q, want %d lines", c.args, got, c.lines)
		}
	}
	succeed(t, []string{"history", "--digests"}, "result: That is finished.")
}

func TestAnExportMovesToAnotherMachine(t *testing.T) {
	shop, _ := twoProjects(t)
	succeed(t, []string{"import"})
	export := succeed(t, []string{"history", "--export"})
	home := lsptest.Home(t)
	if _, _, err := invoke(t, export, "import", "-"); err != nil {
		t.Fatal(err)
	}
	if again := succeed(t, []string{"history", "--export"}); again != export {
		t.Errorf("the second machine exports\n%s\nwant\n%s", again, export)
	}
	copied := saveFile(t, filepath.Join(home, "copy.jsonl"), claudeLog(shop, "a", "add a Zebra basket", "run the tests"))
	succeed(t, []string{"import", copied}, "0 new prompts, 2 already known")
}

func TestForget(t *testing.T) {
	_, blog := twoProjects(t)
	succeed(t, []string{"import"})
	refuse(t, []string{"forget"}, "say what to forget")
	refuse(t, []string{"forget", " "}, "blank")
	refuse(t, []string{"forget", "--project", ""}, "needs a folder")
	refuse(t, []string{"forget", "--all", "zebra"}, "takes no text")
	if !strings.Contains(storedBytes(t), "Zebra") {
		t.Fatal("the store does not hold the text to begin with")
	}

	succeed(t, []string{"forget", "zebra", "--project", blog}, "Forgot 0 prompts.")
	succeed(t, []string{"forget", "zebra"}, "Forgot 1 prompt.")
	succeed(t, []string{"import"}, "1 left forgotten")
	if strings.Contains(strings.ToLower(storedBytes(t)), "zebra") {
		t.Error("the forgotten text is still on the disk")
	}
	succeed(t, []string{"forget", "--project", blog}, "Forgot 1 prompt.")
	wantRemembered(t, "run the tests")
	succeed(t, []string{"forget", "--all"}, "Forgot 1 prompt.")
	succeed(t, []string{"import"}, "0 new prompts, 3 left forgotten")
}

func TestStoredTextCannotSteerATerminal(t *testing.T) {
	home := lsptest.Home(t)
	log := saveFile(t, filepath.Join(home, "log\u202e.jsonl"), claudeLog(filepath.Join(home, "a\u009b2J"), "a", "paint \x1b[31m it \u009b red\nplease"))
	for _, args := range [][]string{{"import", log}, {"history", "--digests"}, {"history", "--export"}} {
		if got := succeed(t, args); got == "" || strings.ContainsAny(got, "\x1b\u009b\u202e") {
			t.Errorf("%q printed %q", args, got)
		}
	}
}

func TestStatsShowsOutcomesAndSpending(t *testing.T) {
	s := settings.Defaults()
	s.Model = "small"
	var out strings.Builder
	err := printStats(&out, admin.Stats{
		Prompts:     12,
		Settled:     admin.Settled{KeystrokesSaved: 340, Outcomes: admin.Outcomes{Accepted: 5, Edited: 2, ChangedCourse: 1, Ignored: 2}},
		EmptyPrompt: admin.Settled{KeystrokesSaved: 40, Outcomes: admin.Outcomes{Accepted: 1, Ignored: 2}},
		Typing:      admin.Settled{KeystrokesSaved: 300, Outcomes: admin.Outcomes{Accepted: 4, Edited: 2, ChangedCourse: 1}},
		Usage:       admin.Usage{Requests: 9, InputTokens: 900, CachedTokens: 60, OutputTokens: 70, Cost: 0.0123},
		Today:       admin.Today{Requests: 3, Tokens: 300}, Drafts: admin.Jobs{Count: 4}, HandOvers: 1,
	}, s)
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"Empty prompt Typing In all Keystrokes saved 40 300 340 Outcomes 3 7 10", "exactly 1 4 5", "edited 0 2 2", "course 0 1 1", "ignored 2 0 2",
		"9 requests, 900 tokens in (60 cached), 70 out, $0.0123", "today 3 of 1000 requests", "drafts 4:", "hand-overs 1",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("stats printed %q, want %q in it", got, want)
		}
	}
}
