package local

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"predict-lsp/predict/internal/candidate"
)

// A lead is an earlier prompt that starts with everything before the cursor.
type lead struct {
	text   string
	rest   string // from the start of the next token, with its space
	count  float32
	recent float32
}

const mostLeads = 24

// leadsAfter finds the earlier prompts that start with typed, newest first, and cuts finished off them.
func (g *gatherer) leadsAfter(typed, finished string) []lead {
	var leads []lead
	for _, h := range g.histories(g.view) {
		for _, at := range slices.Backward(h.byPrefix.near(typed)) {
			b := &h.habits[at]
			if _, ok := cutFold(b.text, typed); !ok || len(leads) >= mostLeads && b.count == 1 {
				continue
			}
			if g.fits(b, g.view.project) && (h != g.history || g.knowsCommand(b.text, g.view.scene.Host)) {
				rest, _ := cutFold(b.text, finished)
				leads = append(leads, lead{b.text, rest, float32(b.count), fade(h.total-int(b.last), 12)})
			}
		}
	}
	return leads
}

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
	rest, _ := cutFold(best.text, typed)
	if ghost := firstStretch(rest); !isMark(ghost) || characters(ghost) >= ShortestGhost {
		l.add(ghost, claim, recallBlock,
			1, squash(min(best.count, 50)), best.count/all, best.recent, squash(characters(typed)), when(len(ghost) < len(rest)))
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
