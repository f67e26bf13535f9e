package local

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

// A lead is an earlier prompt that starts with everything before the cursor, or would but for a slip of the fingers.
type lead struct {
	untyped string
	rest    string // from the start of the next token, with its space
	count   float32
	recent  float32
	slipped bool
}

const mostLeads = 24

// leadsAfter finds the earlier prompts that start with typed, newest first. Finished is typed up to its next token.
func (g *gatherer) leadsAfter(typed, finished string, keys []key) []lead {
	var leads []lead
	for _, h := range g.histories(g.view) {
		for _, at := range slices.Backward(h.byPrefix.near(typed)) {
			b := &h.habits[at]
			untyped, ok := text.CutFold(b.text, typed)
			if ok && (len(leads) < mostLeads || b.count > 1) && g.mayRecall(h, b) {
				rest, _ := text.CutFold(b.text, finished)
				leads = append(leads, lead{untyped: untyped, rest: rest, count: float32(b.count), recent: fade(h.total-int(b.last), 12)})
			}
		}
	}
	if len(leads) == 0 {
		return g.slippedLeads(typed, finished, keys)
	}
	return leads
}

func (g *gatherer) mayRecall(h *history, b *habit) bool {
	return g.fits(b, g.view.project) && (h != g.history || g.knowsCommand(b.text, g.view.scene.Host))
}

type recallInputs struct{ is, count, share, recent, typed, cut, slipped float32 }

// An earlier prompt is due once this many bytes of it are typed. One that was sent only once needs more,
// unless the memory is still so small that prompts seldom start alike by chance.
const (
	dueIfRepeated = 3
	dueIfSentOnce = 8
	smallMemory   = 30 // prompts
)

// addRecalled offers the rest of the earlier prompt that typed most likely begins again.
func (l *optionList) addRecalled(typed string, learnt int) {
	if len(l.at.leads) == 0 {
		return
	}
	best := slices.MaxFunc(l.at.leads, func(a, b lead) int { return cmp.Compare(a.count, b.count) })
	var all float32
	for _, other := range l.at.leads {
		all += other.count
	}
	claim := onMerit
	if best.count > all/2 && (len(typed) >= dueIfSentOnce || len(typed) >= dueIfRepeated && (best.count > 1 || learnt < smallMemory)) {
		claim = due
	}
	if ghost := firstStretch(best.untyped); !isMark(ghost) || characters(ghost) >= ShortestGhost {
		l.add(ghost, claim, OptionInputs{recalled: recallInputs{
			is: 1, count: squash(min(best.count, 50)), share: best.count / all, recent: best.recent,
			typed: squash(characters(typed)), cut: when(len(ghost) < len(best.untyped)), slipped: when(best.slipped),
		}})
	}
	l.branches++
}

// firstStretch returns as much of text's first line as one suggestion may hold, cut between words.
func firstStretch(text string) string {
	if end := strings.IndexFunc(text, breaksLine); end >= 0 {
		text = text[:end]
	}
	if characters(text) <= candidate.LongestGhost {
		return strings.TrimRightFunc(text, unicode.IsSpace)
	}
	var end, anyEnd int
	var length float32
	eachToken(text, func(t token, offset int) {
		if t.spaced && length <= candidate.LongestGhost {
			end = anyEnd
		}
		if length = characters(text[:offset+len(t.text)]); length <= candidate.LongestGhost {
			if anyEnd = offset + len(t.text); strings.ContainsAny(t.text, "、。，；！？") {
				end = anyEnd
			}
		}
	})
	return text[:cmp.Or(end, anyEnd)]
}
