package local

import (
	"slices"
	"strings"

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

// bars are what a suggestion has to clear.
type bars struct {
	leastGuess float32
	trial      int // for how many of the person's prompts on each occasion its stock answer is shown, however unlikely
}

const normalTrial = 3

func (m *Model) bars(eagerness Eagerness) bars {
	switch eagerness {
	case Quiet:
		return bars{m.LeastGuess * 3, 0}
	case Eager:
		return bars{m.LeastGuess / 2, poolPrompts + 1}
	default:
		return bars{m.LeastGuess, normalTrial}
	}
}

// Predict returns up to three candidates worth showing after typed, best first.
func (m *Model) Predict(view *View, typed string, eagerness Eagerness) []candidate.Candidate {
	m.load()
	if strings.TrimSpace(typed) != "" {
		return m.Continue(view, typed, eagerness, candidate.Outlook{})
	}
	var found []candidate.Candidate
	for _, g := range m.rankedPool(view).worthShowing(m.bars(eagerness)) {
		found = withCandidate(found, typed+g.text, g.p)
	}
	return found
}

// Guesses returns the n likeliest whole prompts for the empty box, however unlikely.
func (m *Model) Guesses(view *View, n int) []candidate.Candidate {
	var found []candidate.Candidate
	for _, g := range firstOf(m.rankedPool(view).ranked, n) {
		found = append(found, candidate.Candidate{Text: g.text, P: float64(g.p), Source: candidate.Local})
	}
	return found
}

func withCandidate(found []candidate.Candidate, text string, p float32) []candidate.Candidate {
	if len(found) == mostShown || slices.ContainsFunc(found, func(c candidate.Candidate) bool { return c.Text == text }) {
		return found
	}
	return append(found, candidate.Candidate{Text: text, P: float64(p), Source: candidate.Local})
}
