package logs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/internal/git/gittest"
)

func emptyHome(t *testing.T) string {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "PATH" && name != "TMPDIR" && name != "" {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func listed(t *testing.T, top string, paths ...string) (names []string) {
	t.Helper()
	files, err := Find(paths)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name, _ := filepath.Rel(top, file.Path)
		names = append(names, fmt.Sprintf("%s %v %s", filepath.ToSlash(name), file.Asked, file.Tool))
	}
	return names
}

func TestFindInTheUsualFolders(t *testing.T) {
	home := emptyHome(t)
	if _, err := Find(nil); !errors.Is(err, ErrNoLogs) {
		t.Errorf("an empty home gave %v", err)
	}
	for _, name := range []string{".claude/projects/p/a.jsonl", ".claude/projects/p/memory/notes.md", ".qwen/projects/p/chats/b.jsonl", ".qwen/projects/p/chats/b.runtime.json"} {
		gittest.Write(t, home, name, "")
	}
	want := []string{".qwen/projects/p/chats/b.jsonl false qwen-code", ".claude/projects/p/a.jsonl false claude-code"}
	if got := listed(t, home); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFindAtPaths(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{"a.md", "b/old.jsonl.zst", "main.go", "node_modules/x.md", "z.chat"} {
		gittest.Write(t, top, name, "")
	}
	want := []string{"z.chat true ", "a.md false ", "b/old.jsonl.zst false "}
	if got := listed(t, top, filepath.Join(top, "z.chat"), top, filepath.Join(top, "a.md")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if _, err := Find([]string{filepath.Join(top, "gone.md")}); err == nil || strings.Count(err.Error(), "gone.md") != 1 {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestReadGivesSentPromptsTheirProject(t *testing.T) {
	root, home := gittest.Repo(t, map[string]string{"web/a.go": ""}), t.TempDir()
	gittest.Write(t, home, "tides/.project_root", filepath.Join(root, "web"))
	gittest.Write(t, home, "a1/workspace.json", fmt.Sprintf(`{"folder":"file:///%s"}`, strings.TrimPrefix(filepath.ToSlash(root), "/")))
	for _, test := range []struct{ path, text, project string }{
		{filepath.Join(home, "chat.md"), "## User\nsent\n## Assistant\nyes\n## User\nstill being writ", ""},
		{filepath.Join(home, "a.jsonl"), fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"content":"sent"}}`, filepath.Join(root, "web")), root},
		{filepath.Join(home, "tides/chats/a.jsonl"), `{"sessionId":"s","projectHash":"h","messages":[{"id":"1","type":"user","content":"sent"}]}`, root},
		{filepath.Join(home, "a1/chatSessions/a.json"), `{"requests":[{"message":{"text":"sent"}}]}`, root},
		{filepath.Join(root, ".aider.chat.history.md"), "# aider chat started at 2026-03-01 10:00:00\n\n#### sent  \n\nyes\n\n#### /editor  \n", root},
		{filepath.Join(root, ".specstory/history/a.md"), "_**User**_\n\nsent\n", root},
	} {
		var got []string
		err := Read(t.Context(), test.path, strings.NewReader(test.text), transcript.Markers{}, func(c chat.Conversation, _ bool, turn chat.Turn) error {
			if turn.Role == chat.User {
				got = append(got, turn.Content+" in "+c.Root)
			}
			return nil
		})
		if err != nil || !slices.Equal(got, []string{"sent in " + test.project}) {
			t.Errorf("%s: got %q, %v", test.path, got, err)
		}
	}
}
