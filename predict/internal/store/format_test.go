package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/predict/internal/candidate"
)

// released is the newest format that a release has written.
const released = 1

// The files in testdata were written by the release that introduced their version, and never change.
// Each holds the conversation below, imported, with "Zanzibar" then forgotten, and one note, outcome and job.
func TestEveryReleasedFormatStillOpens(t *testing.T) {
	for version := 1; version <= released; version++ {
		for kind, command := range map[string][]string{"plain": nil, "encrypted": keyCommand("fixture")} {
			name := fmt.Sprintf("v%d-%s.db", version, kind)
			t.Run(name, func(t *testing.T) {
				dir := t.TempDir()
				if err := os.WriteFile(filepath.Join(dir, fileName), filesIn(t, "testdata")[name], 0o600); err != nil {
					t.Fatal(err)
				}
				for _, readOnly := range []bool{true, false} {
					checkFixture(t, open(t, Options{Dir: dir, KeyCommand: command, ReadOnly: readOnly}))
				}

				s := open(t, Options{Dir: dir, KeyCommand: command})
				for _, id := range []string{"a", "moved"} {
					if got := importLog(t, s, talk(id, "run the tests", "All pass.", "提交", "Done.", "ship Zanzibar"), false); got != (Tally{Known: 2, Forgotten: 1}) {
						t.Errorf("importing %s gave %+v", id, got)
					}
				}
				if got := importLog(t, s, talk("b", "about zanzibar"), false); got != (Tally{Forgotten: 1}) {
					t.Errorf("importing forgotten text gave %+v", got)
				}
			})
		}
	}
}

func checkFixture(t *testing.T, s *Store) {
	t.Helper()
	history := must(s.History(t.Context(), Selection{}))(t)
	want := candidate.Prompt{Text: "提交", Previous: "run the tests", Cue: "reply", Project: "/app", Host: "pi", Conversation: "a", Time: today}
	if len(history) != 2 || !cmp.Equal(history[1].Prompt, want) || history[0].Digest.Result != "All pass." {
		t.Errorf("history: %+v", history)
	}
	if note, _, err := NoteAt[string](t.Context(), s, Place{Kind: "starter", Project: "/app", Name: "docs"}); note != "write the docs" {
		t.Errorf("note: %q, %v", note, err)
	}
	if totals := must(s.Totals(t.Context()))(t); totals.Empty.Saved+totals.Typing.Saved != 9 || totals.Spending[Draft].Requests != 4 {
		t.Errorf("totals: %+v", totals)
	}
}
