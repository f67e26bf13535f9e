package session

import (
	"slices"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
)

// turns reads "u:text" and "a:text".
func turns(lines ...string) (all []chat.Turn) {
	for _, line := range lines {
		role := map[byte]chat.Role{'u': chat.User, 'a': chat.Assistant}[line[0]]
		all = append(all, chat.Turn{Role: role, Content: line[2:]})
	}
	return all
}

func entries(texts ...string) (all []rank.Entry) {
	for _, text := range texts {
		all = append(all, rank.Entry{Candidate: candidate.Candidate{Text: text, P: 0.5}})
	}
	return all
}

func TestAppended(t *testing.T) {
	before := turns("u:one", "a:reply")
	for name, c := range map[string]struct {
		typed string
		after []chat.Turn
		want  []int
	}{
		"reply grows":       {"", turns("u:one", "a:reply and more"), nil},
		"two prompts":       {"", turns("u:one", "a:reply", "u:two", "u:three"), []int{2, 3}},
		"cut back":          {"", nil, nil},
		"rewritten":         {"", turns("u:other", "a:reply"), nil},
		"edited and resent": {"other", turns("u:other"), []int{0}},
	} {
		var composer Composer
		composer.Typed(c.typed, before)
		if got := composer.Appended(before, c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestAnswered(t *testing.T) {
	before := turns("u:one", "a:reply")
	for name, c := range map[string]struct {
		typed string
		after []chat.Turn
		want  []int
	}{
		"composed":         {"two\n", turns("u:one", "a:reply", "u:two", "a:ok"), []int{2}},
		"marker by hand":   {"two\n\n## Assistan", turns("u:one", "a:reply", "u:two", "a:ok"), []int{2}},
		"no reply yet":     {"two", turns("u:one", "a:reply", "u:two", "a:"), nil},
		"reloaded":         {"", turns("u:one", "a:reply", "u:two", "a:ok"), nil},
		"replaced by load": {"two more", turns("u:one", "a:reply", "u:two", "a:ok"), nil},
	} {
		var composer Composer
		composer.Typed(c.typed, before)
		if got := composer.Answered(c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v", name, got)
		}
		if again := composer.Answered(c.after); again != nil {
			t.Errorf("%s: answered twice", name)
		}
	}
}

func TestSuggestionStandsWhileItFits(t *testing.T) {
	var screen Screen
	screen.Show(entries("add tests", "add types"), "a")
	for typed, want := range map[string]int{"a": 2, "add t": 2, "add te": 1, "add ty": 0, "add tests": 0, "": 0} {
		if got := screen.Standing(typed); len(got) != want {
			t.Errorf("%q leaves %d", typed, len(got))
		}
	}
}

func TestDismissalLastsUntilTheNextTurn(t *testing.T) {
	var screen Screen
	screen.Dismiss(screen.Show(entries("add tests"), "")[0])
	if !screen.Hushed() {
		t.Error("not hushed")
	}
	screen.Type("a")
	if screen.Hushed() || !screen.Dismissed("add tests") || !screen.Dismissed("add") || screen.Dismissed("add types") {
		t.Error("wrong after one key")
	}
	if screen.NewTurn(); screen.Dismissed("add tests") {
		t.Error("still dismissed")
	}
}

func TestSettle(t *testing.T) {
	for sent, want := range map[string]struct {
		outcome candidate.Outcome
		saved   int
	}{
		"commit this":             {candidate.Accepted, 10},
		"commit this please":      {candidate.Edited, 10},
		"explain the cache again": {candidate.ChangedCourse, 0},
	} {
		var screen Screen
		offer := screen.Show(entries("commit this", "push"), "")[0]
		screen.Type("commit this")
		offer.Take()
		got := screen.Settle(sent, similar.Cut, nil)
		if len(got) != 1 || got[0].Outcome != want.outcome || got[0].Saved != want.saved || got[0].ID != offer.ID {
			t.Errorf("%q: %+v", sent, got)
		}
	}
}

func TestSettleJudgesTheOpeningGuessApart(t *testing.T) {
	var screen Screen
	screen.Show(entries("commit this"), "")
	screen.Type("r")
	screen.Show(entries("run the tests"), "r")[0].TakeWord()
	screen.Type("run")
	var restored Screen
	restored.Restore(screen.Unsettled())
	got := restored.Settle("run the tests", similar.Cut, nil)
	if len(got) != 2 || got[0].Outcome != candidate.Ignored || got[1].Outcome != candidate.Accepted || got[1].Saved != 1 {
		t.Errorf("%+v", got)
	}
}
