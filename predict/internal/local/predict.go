package local

import (
	"slices"

	"predict-lsp/predict/internal/candidate"
)

// Eagerness says how readily suggestions are shown.
type Eagerness int

// The three levels.
const (
	Quiet Eagerness = iota
	Normal
	Eager
)

const mostShown = 3

func withCandidate(found []candidate.Candidate, text string, p float32) []candidate.Candidate {
	if len(found) == mostShown || slices.ContainsFunc(found, func(c candidate.Candidate) bool { return c.Text == text }) {
		return found
	}
	return append(found, candidate.Candidate{Text: text, P: float64(p), Source: candidate.Local})
}
