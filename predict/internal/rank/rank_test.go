package rank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"predict-lsp/predict/internal/candidate"
)

func texts(entries []Entry) (all []string) {
	for _, e := range entries {
		all = append(all, e.Text)
	}
	return all
}

func TestAgreementStartsAtQuartersAndFollowsOutcomes(t *testing.T) {
	for votes, want := range map[int]float64{1: 0.25, 2: 0.5, 3: 0.75} {
		if got := (Calibration{}).Probability(Agreement{votes, 3}); got != want {
			t.Errorf("%d of 3 = %v", votes, got)
		}
	}
	refitted := Calibration{Agreements: map[Agreement]Tally{{3, 3}: {Shown: 80, Right: 5}}}
	if got := refitted.Probability(Agreement{3, 3}); got != 0.2 {
		t.Errorf("after 5 right of 80, p = %v", got)
	}
	if got := refitted.Ceiling(3, 0); got != 0.5 {
		t.Errorf("ceiling = %v", got)
	}
}

func TestProposalsKeepTheTypedCaseAndSharpen(t *testing.T) {
	proposals := []Proposal{{Text: "Run the tests", Agreement: Agreement{1, 3}}, {Text: "commit", Agreement: Agreement{2, 3}}}
	if got := texts(Calibration{}.Proposals(proposals, "")); !slices.Equal(got, []string{"commit", "Run the tests"}) {
		t.Errorf("empty prompt: %q", got)
	}
	got := Calibration{}.Proposals(proposals, "ru")
	if len(got) != 1 || got[0].Text != "run the tests" || got[0].P <= 0.35 || got[0].P >= 0.5 {
		t.Errorf("after ru: %+v", got)
	}
	if got := (Calibration{}).Proposals(proposals, "commit"); got != nil {
		t.Errorf("nothing is left to offer, got %+v", got)
	}
}

func TestMergePrefersLikelierThenLonger(t *testing.T) {
	entry := func(text string, p float64) Entry { return Entry{Candidate: candidate.Candidate{Text: text, P: p}} }
	local := []Entry{entry("run the", 0.8), entry("run the tests.", 0.1)}
	model := []Entry{entry("run the tests", 0.5)}
	if got := texts(Merge(local, model, "")); !slices.Equal(got, []string{"run the", "run the tests"}) {
		t.Errorf("empty prompt: %q", got)
	}
	if got := texts(Merge(local, model, "ru")); !slices.Equal(got, []string{"run the tests", "run the"}) {
		t.Errorf("typing: %q", got)
	}
}

func TestFitRecoversAnOverconfidentModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	trials := make([]Trial, 20000)
	for i := range trials {
		p := random.Float64()
		trials[i] = Trial{p, random.Float64() < p/2}
	}
	curve := Fit(trials)
	if !slices.IsSorted(curve) || math.Abs(curve.Apply(0.8)-0.4) > 0.04 {
		t.Errorf("curve = %.2f", curve)
	}
	if got := Fit(nil).Apply(0.37); math.Abs(got-0.37) > 1e-9 {
		t.Errorf("with no trials 0.37 becomes %v", got)
	}
}

func TestSequences(t *testing.T) {
	sequences := map[string]string{"/plan": "/implement", "/plan docs": "/write"}
	for previous, want := range map[string][]string{
		"/plan": {"/implement"}, "/Plan the cache": {"/implement"}, "/plan docs now": {"/write"}, "/planet": nil, "": nil,
	} {
		if got := texts(Sequence(sequences, previous, "/")); !slices.Equal(got, want) {
			t.Errorf("after %q: %q", previous, got)
		}
	}
}
