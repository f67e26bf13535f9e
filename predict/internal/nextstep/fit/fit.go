package main

import (
	"maps"
	"math"
	"slices"

	"predict-lsp/predict/internal/nextstep"
)

// beliefs are where weights start, and what they are pulled towards. They decide only what the corpus has too few cases of:
// it has no git state, so no conflict, and few people whose replies fail, or name a word, a command or a phase, or say little else.
var beliefs = nextstep.Weights{
	nextstep.Any:     {"bias": -3, nextstep.AllItSays: 1.5},
	nextstep.Offer:   {"bias": 2},
	nextstep.Pick:    {"recommended": 2},
	nextstep.Word:    {"bias": 3},
	nextstep.Command: {"said-to-be-next": 2},
	nextstep.Phase:   {"bias": 1, "inferred": -1},
	nextstep.Done:    {"bias": 1},
	nextstep.Retry:   {"bias": 2.5},
	nextstep.Resolve: {"bias": 3},
}

// How strongly a weight is pulled towards its belief. On evidence that most kinds have, one departs from the others
// only for good reason, since there are few people by whom to tell a difference from a quirk.
const usualPull, departingPull = 4.0, 30.0

type name struct {
	kind     nextstep.Kind
	evidence string
}

// A column is the examples that one weight bears on.
type column struct {
	rows   []int32
	values []float32
}

// fit finds the likeliest logistic model by Newton steps on one weight at a time.
func fit(turns []turn) nextstep.Weights {
	const sweeps, longestStep, common = 15, 1, 8
	columns := map[name]*column{}
	var odds, worth, hits []float64
	for _, t := range turns {
		for _, example := range t.examples {
			for evidence, value := range example.Evidence {
				for _, n := range []name{{nextstep.Any, evidence}, {example.Kind, evidence}} {
					if columns[n] == nil {
						columns[n] = &column{}
					}
					columns[n].rows, columns[n].values = append(columns[n].rows, int32(len(odds))), append(columns[n].values, float32(value))
				}
			}
			// The most prolific people must not decide everything.
			odds, worth = append(odds, 1), append(worth, math.Sqrt(100/float64(min(max(len(t.person.Sent), 100), mostTurns))))
			hits = append(hits, map[bool]float64{true: 1}[example.Hit])
		}
	}
	weights := nextstep.Weights{}
	move := func(n name, step float64) {
		if weights[n.kind] == nil {
			weights[n.kind] = map[string]float64{}
		}
		weights[n.kind][n.evidence] += step
		if c := columns[n]; c != nil {
			whole := math.Exp(step)
			for i, row := range c.rows {
				if x := c.values[i]; x == 1 {
					odds[row] *= whole
				} else {
					odds[row] *= math.Exp(step * float64(x))
				}
			}
		}
	}
	for kind, believed := range beliefs {
		for evidence, weight := range believed {
			move(name{kind, evidence}, weight)
		}
	}
	names := slices.SortedFunc(maps.Keys(columns), func(a, b name) int {
		return slices.Compare([]string{string(a.kind), a.evidence}, []string{string(b.kind), b.evidence})
	})
	kinds := map[string]int{} // how many have each piece of evidence
	for _, n := range names {
		kinds[n.evidence]++
	}
	for range sweeps {
		for _, n := range names {
			c, pull := columns[n], usualPull
			if n.kind != nextstep.Any && n.evidence != "bias" && kinds[n.evidence] > common {
				pull = departingPull
			}
			slope, curve := pull*(weights[n.kind][n.evidence]-beliefs[n.kind][n.evidence]), pull
			for i, row := range c.rows {
				p, x := odds[row]/(1+odds[row]), float64(c.values[i])
				slope, curve = slope+worth[row]*(p-hits[row])*x, curve+worth[row]*p*(1-p)*x*x
			}
			move(n, max(-longestStep, min(longestStep, -slope/curve)))
		}
	}
	return rounded(weights)
}

func rounded(weights nextstep.Weights) nextstep.Weights {
	for _, own := range weights {
		for evidence, weight := range own {
			if own[evidence] = math.Round(100*weight) / 100; own[evidence] == 0 {
				delete(own, evidence)
			}
		}
	}
	return weights
}
