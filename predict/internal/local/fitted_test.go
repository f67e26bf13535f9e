package local

import (
	"slices"
	"strings"
	"testing"
)

func TestTheShippedWeightsFitTheInputs(t *testing.T) {
	for _, c := range []*Chooser{&shipped().Alone, &shipped().Helped} {
		if unfitted := slices.Concat(c.Next.Unfitted(), c.Judge.Unfitted()); len(unfitted) > 0 {
			t.Errorf("the inputs %q were added or removed since the last fit", unfitted)
		}
	}
}

func TestThePriorHoldsOnlyShortRunsThatSeveralRepositoriesShare(t *testing.T) {
	runs, err := ParseRuns(shippedPrior)
	if err != nil || len(runs) == 0 {
		t.Fatal(len(runs), err)
	}
	for _, run := range runs {
		if run.Repositories < 3 || len(strings.Fields(run.Text)) > 3 {
			t.Errorf("%+v may not be shipped", run)
		}
	}
}
