package suggest

import (
	"fmt"
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/files"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
)

// pooled chooses between one local candidate and one guess of a model, after an offer to add a test.
func pooled(typed, localText string, p float64, guess string, stated float64) []rank.Entry {
	config := settings.Defaults()
	s := scene.New(scene.Given{Settings: &config, Person: local.New(), Conversation: chat.Conversation{Turns: []chat.Turn{
		{Role: chat.User, Content: "fix the rounding"}, {Role: chat.Assistant, Content: "It rounds to cents now. Shall I add a test for that?"},
	}}}, files.Snapshot{}, candidate.Vocabulary{})
	var fresh rank.Calibration
	locals := Proposal{Least: 0.2, Entries: fresh.Locals([]candidate.Candidate{{Text: localText, P: p, Source: candidate.Local}})}
	guesses := Proposal{Least: 0.35, Guessed: true, Entries: fresh.Proposals([]rank.Proposal{
		{Text: guess, Stated: stated, Agreement: rank.Agreement{Votes: 1, Samples: 1}},
	}, typed)}
	return Choose(s, Query{Typed: typed}, func(*scene.Scene, Query) Proposal { return locals }, func(*scene.Scene, Query) Proposal { return guesses }).Entries
}

func TestAgreementRaisesBoth(t *testing.T) {
	alone := rank.Shipped().Stated.At
	for name, c := range map[string]struct {
		local  string
		p      float64
		guess  string
		stated float64
		want   string
		above  float64
	}{
		"the model's is likelier":     {"yes, add a test", 0.3, "go ahead", 0.7, "[go ahead]", alone(0.7)},
		"the local one is likelier":   {"yes, add a test", 0.6, "go ahead", 0.2, "[yes, add a test]", 0.6},
		"neither would be shown":      {"yes, add a test", 0.3, "go ahead", 0.4, "[go ahead]", 0.35},
		"a guard drops the likelier":  {"yes, add a test", 0.4, "yes, add a test" + strings.Repeat(" for rounding", 9), 0.9, "[yes, add a test]", 0.4},
		"no probability was stated":   {"yes, add a test", 0.3, "go ahead", 0, "[go ahead]", 0.5},
		"they differ in effect":       {"commit this", 0.4, "go ahead", 0.7, "[go ahead commit this]", 0},
		"the model expects a new one": {"commit this", 0.25, "why cents?", 0.1, "[]", 0},
		"a model that states nothing": {"commit this", 0.25, "why cents?", 0, "[why cents? commit this]", 0},
	} {
		entries := pooled("", c.local, c.p, c.guess, c.stated)
		var texts []string
		for _, e := range entries {
			texts = append(texts, e.Text)
		}
		if fmt.Sprint(texts) != c.want || len(entries) > 0 && entries[0].P <= c.above {
			t.Errorf("%s: got %+v, want %s above %.2f", name, entries, c.want, c.above)
		}
	}
}

func TestAgreementCountsWhileTyping(t *testing.T) {
	const guess = "add a test for half a cent"
	agreed, apart := pooled("ad", "add a", 0.7, guess, 0.6), pooled("ad", "adjust", 0.7, guess, 0.6)
	if len(agreed) != 2 || len(apart) != 2 || agreed[0].Text != guess || agreed[0].P <= apart[0].P || agreed[1].P <= apart[1].P {
		t.Errorf("agreeing gave %+v, and differing %+v", agreed, apart)
	}
}

func TestWordingsOfOneEffectAddUp(t *testing.T) {
	reading := reply.Read(chat.Turn{Role: chat.Assistant, Content: "It rounds to cents now. Shall I add a test for that?"})
	got := ByEffect(reading, []rank.Proposal{{Text: "go ahead", Stated: 0.25}, {Text: "why cents?", Stated: 0.2}, {Text: "yes please", Stated: 0.125}})
	if got[0].Stated != 0.375 || got[1].Stated != 0.2 || got[2].Stated != 0.125 {
		t.Errorf("got %+v", got)
	}
}
