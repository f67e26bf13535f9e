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

// bars returns what a wrong suggestion costs, and the chance from which a guess is shown.
func (m *Model) bars(eagerness Eagerness) (caution, leastGuess float32) {
	switch eagerness {
	case Quiet:
		return m.Caution + 6, m.LeastGuess * 3
	case Eager:
		return m.Caution - 1, m.LeastGuess / 2
	default:
		return m.Caution, m.LeastGuess
	}
}

func offered(text string, p float32) candidate.Candidate {
	return candidate.Candidate{Text: text, P: float64(p), Source: candidate.Local}
}

// Predict returns up to three candidates worth showing after typed, best first.
func (m *Model) Predict(view *View, typed string, eagerness Eagerness) []candidate.Candidate {
	m.load()
	caution, leastGuess := m.bars(eagerness)
	if strings.TrimSpace(typed) != "" {
		return m.continueTyped(view, typed, caution)
	}
	var found []candidate.Candidate
	for _, g := range firstOf(m.rankedGuesses(view), mostShown) {
		if g.p >= leastGuess {
			found = append(found, offered(typed+g.text, g.p))
		}
	}
	return found
}

// Guesses returns the n likeliest whole prompts for the empty box, however unlikely.
func (m *Model) Guesses(view *View, n int) []candidate.Candidate {
	var found []candidate.Candidate
	for _, g := range firstOf(m.rankedGuesses(view), n) {
		found = append(found, offered(g.text, g.p))
	}
	return found
}

func (m *Model) continueTyped(view *View, typed string, caution float32) []candidate.Candidate {
	type choice struct {
		ghost    string
		p, worth float32
	}
	var best [mostShown]choice
	for _, o := range m.Options(view, typed) {
		if p, worth := Worth(m.Judge, o.Inputs[:], caution); worth > best[o.branch].worth {
			best[o.branch] = choice{o.Ghost, p, worth}
		}
	}
	slices.SortStableFunc(best[:], func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })
	var found []candidate.Candidate
	for _, c := range best {
		if c.ghost != "" {
			found = append(found, offered(typed+c.ghost, c.p))
		}
	}
	return found
}
