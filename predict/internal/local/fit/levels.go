package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"predict-lsp/predict/internal/local"
)

// A reliability compares the chances that suggestions were shown with to how often they were taken, by tenths.
type reliability [10]struct{ shown, expected, taken float64 }

func (r *reliability) add(p float64, taken bool) {
	bin := &r[min(int(p*10), len(r)-1)]
	bin.shown, bin.expected, bin.taken = bin.shown+1, bin.expected+p, bin.taken+float64(oneIf(taken))
}

// gap is the expected calibration error.
func (r *reliability) gap() float64 {
	var gaps, shown float64
	for _, bin := range r {
		gaps, shown = gaps+math.Abs(bin.expected-bin.taken), shown+bin.shown
	}
	return gaps / max(shown, 1)
}

// reportLevels retypes each fold's prompts against the model alone, at every eagerness and from the first key on.
// The prompts that have outlooks are retyped again, without them and with them.
func reportLevels(out io.Writer, folds []*fold) {
	reportLevel(out, folds, "sampled prompts", false, false)
	reportLevel(out, folds, "recorded prompts", true, false)
	reportLevel(out, folds, "with the typing model", true, true)
}

func reportLevel(out io.Writer, folds []*fold, title string, recorded, helped bool) {
	names := [...]string{local.Quiet: "quiet", local.Normal: "normal", local.Eager: "eager"}
	var scores [len(names)][]score
	var charts [len(names)]reliability
	for _, f := range folds {
		for _, p := range f.people {
			var own [len(names)]score
			p.replay(&f.without.fitted, p.wanted(recorded), func(m moment) {
				for level := range own {
					own[level].retype(m.prompt, func(at int) string {
						if strings.TrimSpace(m.prompt[:at]) == "" {
							return ""
						}
						found := m.model.Continue(m.view, m.prompt[:at], local.Eagerness(level), p.outlook(helped, m.n, at))
						if len(found) == 0 {
							return ""
						}
						charts[level].add(found[0].P, accepts(found[0].Text[at:], m.prompt[at:]))
						return found[0].Text[at:]
					})
				}
			})
			for level, s := range own {
				if p.counts() && s.characters > 0 {
					scores[level] = append(scores[level], s)
				}
			}
		}
	}
	for level, name := range names {
		if len(scores[level]) > 0 {
			fmt.Fprintf(out, "%-22s %-6s %v; calibration error %.3f\n", title, name, summarise(scores[level]), charts[level].gap())
		}
	}
}
