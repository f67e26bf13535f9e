package model

import (
	"cmp"
	"slices"

	"predict-lsp/predict/internal/similar"
)

// A Cluster is a candidate and the samples that agree on it.
type Cluster struct {
	Text      string
	Votes     int
	Stated    float64 // the mean of the model's own probabilities, where a sample that left it out counts as 0
	Confirmed bool    // the judge chose it
}

type vote struct {
	guess
	sample, place int
}

// cluster groups the samples' candidates by meaning. The likelier by the model's own account come first,
// then those with more votes, then the better places within the samples.
func cluster(samples [][]guess) []Cluster {
	var groups [][]vote
	// Exact matches are settled first, so that a looser one never takes their place.
	for _, v := range votesByPlace(samples) {
		at := slices.IndexFunc(groups, func(group []vote) bool { return similar.Score(group[0].text, v.text) == 1 })
		switch {
		case at < 0:
			groups = append(groups, []vote{v})
		case !shareSample(groups[at], []vote{v}):
			groups[at] = append(groups[at], v)
		}
	}
	slices.SortStableFunc(groups, better)

	var merged [][]vote
	for _, group := range groups {
		// Two lines of one sample are alternatives in the model's own view, however alike they look.
		at := slices.IndexFunc(merged, func(other []vote) bool {
			return !shareSample(other, group) && similar.Score(other[0].text, group[0].text) >= similar.Cut
		})
		if at < 0 {
			merged = append(merged, group)
		} else {
			merged[at] = append(merged[at], group...)
		}
	}
	slices.SortStableFunc(merged, better)

	var clusters []Cluster
	for _, group := range merged {
		clusters = append(clusters, Cluster{Text: group[0].text, Votes: len(group), Stated: statedSum(group) / float64(len(samples))})
	}
	return clusters
}

func statedSum(group []vote) (sum float64) {
	for _, v := range group {
		sum += v.stated
	}
	return sum
}

func votesByPlace(samples [][]guess) []vote {
	var votes []vote
	for sample, guesses := range samples {
		for place, g := range guesses {
			votes = append(votes, vote{g, sample, place})
		}
	}
	slices.SortStableFunc(votes, func(a, b vote) int { return a.place - b.place })
	return votes
}

func shareSample(a, b []vote) bool {
	return slices.ContainsFunc(a, func(x vote) bool {
		return slices.ContainsFunc(b, func(y vote) bool { return x.sample == y.sample })
	})
}

func better(a, b []vote) int {
	places := func(group []vote) (sum int) {
		for _, v := range group {
			sum += v.place
		}
		return sum
	}
	return cmp.Or(cmp.Compare(statedSum(b), statedSum(a)), len(b)-len(a), places(a)-places(b))
}
