package rank

import (
	"math"
	"testing"
)

func TestAStatedProbabilityFollowsThePersonsOutcomes(t *testing.T) {
	guess := []Proposal{{Text: "commit", Stated: 0.9, Agreement: Agreement{1, 1}}}
	fresh := Calibration{}.Proposals(guess, "")[0]
	var learnt Calibration
	for i := range 400 {
		learnt.Count(fresh.Agreement, i%10 == 0)
	}
	got := learnt.Proposals(guess, "")[0]
	if math.Abs(got.P-0.1) > 0.05 || got.Raw != fresh.P || got.Agreement != fresh.Agreement || learnt.Ceiling(1, 0.9) != 0.5 {
		t.Errorf("right one time in ten, %+v became %+v", fresh, got)
	}
	if typing := learnt.Proposals(guess, "co")[0]; typing.Stated() || typing.P <= got.P {
		t.Errorf("after two keys: %+v", typing)
	}
}

func TestTheJudgeRaisesAStatedProbability(t *testing.T) {
	entries := Calibration{}.Proposals([]Proposal{{Text: "push", Stated: 0.4, Confirmed: true}, {Text: "commit", Stated: 0.4}}, "")
	if entries[0].Text != "push" || entries[0].P <= entries[1].P {
		t.Errorf("got %+v", entries)
	}
}
