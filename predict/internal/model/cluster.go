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
	Confirmed bool // the judge chose it
}

type vote struct {
	text          string
	sample, place int
}

// cluster groups the samples' candidates by meaning. More votes come first, then the better places within the samples.
func cluster(samples [][]string) []Cluster {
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
		clusters = append(clusters, Cluster{Text: group[0].text, Votes: len(group)})
	}
	return clusters
}

func votesByPlace(samples [][]string) []vote {
	var votes []vote
	for sample, texts := range samples {
		for place, text := range texts {
			votes = append(votes, vote{text, sample, place})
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
	return cmp.Or(len(b)-len(a), places(a)-places(b))
}
