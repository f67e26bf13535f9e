package local

import (
	"cmp"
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
	caution    float32 // see Fitted
	leastGuess float32
	trial      int // for how many of the person's prompts on each occasion its stock answer is shown, however unlikely
}

const normalTrial = 3

func (m *Model) bars(eagerness Eagerness) bars {
	switch eagerness {
	case Quiet:
		return bars{m.Caution + 6, m.LeastGuess * 3, 0}
	case Eager:
		return bars{m.Caution - 2, m.LeastGuess / 2, poolPrompts + 1}
	default:
		return bars{m.Caution, m.LeastGuess, normalTrial}
	}
}

// Predict returns up to three candidates worth showing after typed, best first.
func (m *Model) Predict(view *View, typed string, eagerness Eagerness) []candidate.Candidate {
	m.load()
	if strings.TrimSpace(typed) != "" {
		return m.continueTyped(view, typed, eagerness)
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

// leastQuiet is the chance below which a quiet model drops even a completion that has a claim.
const leastQuiet = 0.3

func (m *Model) continueTyped(view *View, typed string, eagerness Eagerness) []candidate.Candidate {
	type choice struct {
		*Option
		p, priority float32
	}
	var choices []choice
	options, caution := m.Options(view, typed), m.bars(eagerness).caution
	for i := range options {
		rating := options[i].Rate(m.Judge)
		if priority := rating.Priority(caution); priority > 0 && (eagerness != Quiet || rating.P >= leastQuiet) {
			choices = append(choices, choice{&options[i], rating.P, priority})
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.priority, a.priority) })
	var found []candidate.Candidate
	var used uint64 // a bit for each branch
	for _, c := range choices {
		if used&(1<<c.branch) == 0 {
			found, used = withCandidate(found, typed+c.Ghost, c.p), used|1<<c.branch
		}
	}
	return found
}
