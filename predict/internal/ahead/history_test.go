package ahead

import (
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/predict/internal/privacy"
)

func TestGitNamesNoSecretFileAndShowsNoSliceOfAKey(t *testing.T) {
	const line = "q7Zr2LmX9vKd4TbW8nYc" + "3HsJ6pGf5AeU" // shorter than a key's lines usually are
	key := "KEY = '''-----BEGIN EC " + "PRIVATE KEY-----\n" + strings.Repeat(line+"\n", 9) + "tailEnd=\n-----END EC " + "PRIVATE KEY-----'''\n\n\n\n\n"
	dir := gittest.Repo(t, map[string]string{"conf.py": key + "A = 1\n", "prod.env": "a\n", ".aider.chat.history.md": "a\n"})
	for name, content := range map[string]string{"conf.py": key + "A = 2\n", "prod.env": "b\n", ".aider.chat.history.md": "b\n"} {
		gittest.Write(t, dir, name, content)
	}
	tr, err := openTree(t.Context(), dir, privacy.Blank().Past(chat.Conversation{}).Pass)
	if err != nil {
		t.Fatal(err)
	}
	defer tr.disk.Close()
	for _, command := range []string{"diff", "diff -U9", "diff --stat", "diff --name-only", "show", "show --name-status", "log -p", "log --stat --oneline", "status"} {
		result, err := tr.call(t.Context(), draftingTools, calls("run", "command", "git "+command).ToolCalls[0])
		got := result.String()
		if err != nil || !strings.Contains(got, "conf.py") || strings.Contains(got, "prod.env") || strings.Contains(got, "aider") ||
			strings.Contains(got, line[4:16]) || strings.Contains(got, "tailEnd") {
			t.Errorf("git %s gave %v:\n%s", command, err, got)
		}
	}
}
