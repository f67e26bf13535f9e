package main

import (
	"fmt"
	"os"
	"predict-lsp/predict/internal/local"
	"sort"
	"testing"
)

func TestGuessCV(t *testing.T) {
	people, _ := readCorpus("/work/shared/corpus")
	folds, _ := split(people, 5)
	c := takeCensus(people)
	for _, f := range folds {
		o := f.others(people)
		f.without = &fitter{people: o, priors: c.priorsWithout(o)}
		f.without.fitted.Prior = local.NewPrior(c.prior(o))
		f.without.fitGuess()
	}
	for _, trial := range []int{0, 2, 3, 5} {
		local.Trial = trial
		type r struct {
			p                 float64
			ok                bool
			who, text, prompt string
		}
		var rs []r
		n, h, sh, shh := 0, 0, 0, 0
		for _, f := range folds {
			for _, p := range f.people {
				if !p.counts() {
					continue
				}
				p.replay(&f.without.fitted, func(m *local.Model, v *local.View, prompt string) {
					g := m.Guesses(v, 1)[0]
					found := m.Predict(v, "", local.Normal)
					if len(found) > 0 {
						sh++
						if accepts(found[0].Text, prompt) {
							shh++
						}
					}
					keep := m.LeastGuess
					m.LeastGuess = 1
					if len(m.Predict(v, "", local.Normal)) > 0 {
						g = found[0]
						g.P = 1
						n++
						if accepts(g.Text, prompt) {
							h++
						}
					}
					m.LeastGuess = keep
					rs = append(rs, r{g.P, accepts(g.Text, prompt), p.id, g.Text, prompt})
				})
			}
		}
		sort.SliceStable(rs, func(i, j int) bool { return rs[i].p > rs[j].p })
		out, _ := os.Create("/tmp/local_guess.txt")
		hit := 0
		fmt.Printf("trial %d (%d/%d) as fitted %.1f/%.1f | ", trial, h, n, percent(sh, len(rs)), percent(shh, sh))
		for i, x := range rs {
			if x.ok {
				hit++
			}
			fmt.Fprintf(out, "%s\t%.3f\t%v\t%.60q\t%.50q\n", x.who, x.p, x.ok, x.text, x.prompt)
			for _, q := range []int{10, 20, 30, 33, 40, 100} {
				if i+1 == len(rs)*q/100 {
					fmt.Printf("%d%%: %.1f  ", q, percent(hit, i+1))
				}
			}
		}
		fmt.Println()
	}
}
