package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/neural"
)

// A fitter holds the people to fit on, and what has been fitted so far.
type fitter struct {
	people []*person
	priors map[string]*local.Prior // by the repository left out
	runs   []local.Run
	fitted local.Fitted
}

// fit uses nothing of anyone but people. The same people give the same result.
func fit(people []*person) *fitter {
	c := takeCensus(people)
	f := &fitter{people: people, priors: c.priorsWithout(people), runs: c.prior(people)}
	f.fitted.Prior = local.NewPrior(f.runs)
	f.fitAlone()
	f.fitHelped()
	return f
}

// The percent of suggestions that are taken while typing, which the bars are set by.
const (
	rightAlone  = 59
	rightHelped = 59.3
	rightQuiet  = 77.5
)

// leastQuiet is the chance below which a quiet model drops even a completion that has a claim.
const leastQuiet = 0.3

func barsAround(caution, quietCaution float32) [3]local.Bar {
	return [...]local.Bar{local.Quiet: {Caution: quietCaution, Least: leastQuiet}, local.Normal: {Caution: caution}, local.Eager: {Caution: caution - 2}}
}

func (f *fitter) fitAlone() {
	alone := &f.fitted.Alone
	groups, loss := f.nextExamples(false)
	alone.Next = neural.Train(groups, loss, neural.Schedule{Epochs: 3, Batch: 256, Rate: 0.006, Decay: 0.01})
	typings := f.typings(false)
	alone.Judge = fitJudge(typings, lesson{phraseBonus: 0.5, schedule: neural.Schedule{Epochs: 1, Batch: 256, Rate: 0.006, Decay: 0.02}})
	caution := cautionFor(typings, 0, rightAlone)
	alone.Bars = barsAround(caution, caution+6)
	log.Printf("%d people, on themselves: %v", len(f.people), play(typings, alone.Bars[local.Normal]))
}

// fitHelped trains the same networks further on the prompts for which the typing model's outlooks were recorded.
func (f *fitter) fitHelped() {
	helped := &f.fitted.Helped
	*helped = f.fitted.Alone
	groups, loss := f.nextExamples(true)
	if len(groups) == 0 {
		return
	}
	helped.Next = helped.Next.Tuned(groups, loss, neural.Schedule{Epochs: 1, Batch: 64, Rate: 0.002, Decay: 0.01})
	typings := f.typings(true)
	// The typing model finishes so many words early that it would crowd out phrases, were they not valued more.
	helped.Judge = fitJudge(typings, lesson{from: &f.fitted.Alone.Judge, phraseBonus: 0.85, schedule: neural.Schedule{Epochs: 1, Batch: 128, Rate: 0.002, Decay: 0.02}})
	helped.Bars = barsAround(cautionFor(typings, 0, rightHelped), cautionFor(typings, leastQuiet, rightQuiet))
	log.Printf("with the typing model, on %d of their prompts: %v", len(typings), play(typings, helped.Bars[local.Normal]))
}

// stranger returns what was fitted so far, with a prior that does not know p's repository.
func (f *fitter) stranger(p *person) *local.Fitted {
	fitted := f.fitted
	fitted.Prior = f.priors[p.Repository]
	return &fitted
}

// The files of what is shipped.
const (
	priorFile   = "prior.tsv"
	weightsFile = "choosers.json"
)

func (f *fitter) write(dir string) error {
	weights, err := json.Marshal(f.fitted)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, weightsFile), append(weights, '\n'), 0o644),
		os.WriteFile(filepath.Join(dir, priorFile), []byte(local.FormatRuns(f.runs)), 0o644),
	)
}

// collect runs work on each item, one to a core, and joins the results in order.
func collect[Item, Result any](items []Item, work func(Item) []Result) []Result {
	results := make([][]Result, len(items))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for i, item := range items {
		cores <- struct{}{}
		workers.Go(func() {
			results[i] = work(item)
			<-cores
		})
	}
	workers.Wait()
	return slices.Concat(results...)
}

func oneIf(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}
