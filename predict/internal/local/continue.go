package local

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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

// Continue returns up to three candidates worth showing after typed, which must not be blank, best first.
// The outlook is the typing model's on that same text, and may be empty.
func (m *Model) Continue(view *View, typed string, eagerness Eagerness, outlook candidate.Outlook) []candidate.Candidate {
	type choice struct {
		*Option
		p, priority float32
	}
	options, chooser := m.Options(view, typed, outlook), m.ChooserFor(outlook)
	var choices []choice
	for i := range options {
		rating := options[i].Rate(&chooser.Judge)
		if priority := rating.Priority(chooser.Bars[eagerness]); priority > 0 {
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

// ChooserFor returns the chooser that was fitted for having, or lacking, an outlook.
func (f *Fitted) ChooserFor(outlook candidate.Outlook) *Chooser {
	if len(outlook.Paths) > 0 {
		return &f.Helped
	}
	return &f.Alone
}

// Drafts returns the likeliest continuations of typed, at each of their lengths, for the typing model to look along.
func (m *Model) Drafts(view *View, typed string) (drafts []candidate.Candidate) {
	g := m.gathererFor(view)
	g.outlook = candidate.Outlook{}
	at := g.cursorAfter(strings.TrimLeftFunc(typed, unicode.IsSpace))
	for _, c := range g.continuations(&at) {
		for _, s := range c.steps {
			if s.key != edge && s.end > 0 {
				drafts = append(drafts, candidate.Candidate{Text: typed + c.ghost[:s.end], P: float64(s.chance), Source: candidate.Local})
			}
		}
	}
	return drafts
}

// Recent returns the person's last n prompts that were sent in the view's project, oldest first.
func (m *Model) Recent(view *View, n int) (prompts []string) {
	const searched = 2000
	m.gathererFor(view)
	for _, h := range []*history{view.unlearnt, m.history} {
		for _, s := range slices.Backward(h.prompts[max(0, len(h.prompts)-searched):]) {
			if len(prompts) < n && s.project == view.project && !s.isCommand && !slices.Contains(prompts, s.text) {
				prompts = append(prompts, s.text)
			}
		}
	}
	slices.Reverse(prompts)
	return prompts
}
