package brief

import (
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/files"
	"predict-lsp/internal/git"
)

func TestFullSaysWhereTheWorkStandsAndListsTheOptions(t *testing.T) {
	detail := strings.Repeat("It has many consequences. ", 40)
	turns := talk("speed up the search", "There are two ways:\n\n1. **Add an index** (recommended). "+detail+"\n2. **Cache the results**. "+detail+"\n\nWhich do you prefer?")
	turns[1].Files, turns[1].Commands = []string{"search.go"}, []chat.Command{{Line: "go test ./private-name", Failed: true}}
	repo := files.Repo{Present: true, Dirty: 2, Refs: git.Refs{Branch: "private-name", Ahead: 1}}
	got := Full(Input{Turns: turns, Repo: repo}, 8, 2000)
	for _, want := range []string{"- 1: Add an index (recommended)\n- 2: Cache the results\n", "done: edit; failed: test", "git: uncommitted files 2, unpushed commits 1"} {
		if !strings.Contains(got, want) || strings.Contains(got, "private-name") || Size(got) > 2000 {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}
