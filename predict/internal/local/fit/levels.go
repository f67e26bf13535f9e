package main

import (
	"fmt"
	"io"
	"math"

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

// reportLevels retypes each fold's prompts against the model alone, at every eagerness.
func reportLevels(out io.Writer, folds []*fold) {
	type level struct {
		name      string
		eagerness local.Eagerness
	}
	for _, line := range collect([]level{{"quiet", local.Quiet}, {"normal", local.Normal}, {"eager", local.Eager}}, func(l level) []string {
		var scores []score
		var typed, empty reliability
		for _, f := range folds {
			for _, p := range f.people {
				if p.counts() {
					scores = append(scores, p.retype(&f.without.fitted, l.eagerness, &typed, &empty))
				}
			}
		}
		return []string{fmt.Sprintf("%-6s %v; calibration error %.3f typing, %.3f empty", l.name, summarise(scores), typed.gap(), empty.gap())}
	}) {
		fmt.Fprintln(out, line)
	}
}

func (p *person) retype(fitted *local.Fitted, eagerness local.Eagerness, typed, empty *reliability) (s score) {
	p.replay(fitted, func(m *local.Model, view *local.View, prompt string) {
		s.retype(prompt, func(at int) string {
			found := m.Predict(view, prompt[:at], eagerness)
			if len(found) == 0 {
				return ""
			}
			ghost, chart := found[0].Text[at:], typed
			if at == 0 {
				chart = empty
			}
			chart.add(found[0].P, accepts(ghost, prompt[at:]))
			return ghost
		})
	})
	return s
}
