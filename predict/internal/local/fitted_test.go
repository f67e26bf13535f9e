package local

import (
	"slices"
	"strings"
	"testing"

	"predict-lsp/predict/internal/local/neural"
)

func TestTheShippedWeightsFitTheInputs(t *testing.T) {
	m, view := New(), NewView(nil, Scene{})
	g := m.gathererFor(view)
	at := g.cursorAfter("fix t")
	g.shortlist(&at)
	got := []int{len(m.Next), len(m.Judge), len(m.Guess[0])}
	want := []int{
		neural.Size(len(g.cursorInputs(nil)) + len(g.tokenInputs(nil, 0))),
		neural.Size(OptionInputs),
		neural.Size(len(m.poolFor(view).sceneInputs()) + GuessInputs),
	}
	if !slices.Equal(got, want) {
		t.Errorf("the networks have %v weights, want %v: refit them", got, want)
	}
}

func TestThePriorHoldsOnlyShortRunsThatSeveralRepositoriesShare(t *testing.T) {
	runs, wholes, err := ParseRuns(shippedPrior)
	if err != nil || len(runs) == 0 {
		t.Fatal(len(runs), err)
	}
	for _, run := range slices.Concat(runs, wholes) {
		if run.Repositories < 3 || len(strings.Fields(run.Text)) > 3 {
			t.Errorf("%+v may not be shipped", run)
		}
	}
}
