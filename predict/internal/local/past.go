package local

import (
	"predict-lsp/predict/internal/candidate"
)

const mostPast = 500

// Past returns the newest prompts that may be offered in the view's project, newest first.
// Those that were there at first sight count as the person's own.
func (m *Model) Past(view *View) []candidate.Past {
	view.meet(m)
	past := make([]candidate.Past, 0, min(mostPast, len(m.history.prompts)+len(view.unlearnt.prompts)))
	for _, h := range []*history{view.unlearnt, m.history} {
		for i := len(h.prompts) - 1; i >= max(0, len(h.prompts)-8*mostPast) && len(past) < mostPast; i-- {
			s := &h.prompts[i]
			if b := &h.habits[s.habit]; !s.ends && m.fits(b, view.project) {
				past = append(past, candidate.Past{
					Text: s.text, Cue: s.cue, Times: int(b.count), Here: s.conversation == view.conversation,
					Foreign:  s.isCommand && h == m.history && !m.knowsCommand(s.text, view.scene.Host),
					Followed: candidate.Precedent{Same: s.previous.whole == view.previous.whole, OpensAlike: s.previous.opening == view.previous.opening},
				})
			}
		}
	}
	return past
}
