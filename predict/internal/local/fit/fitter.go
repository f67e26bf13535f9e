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
)

// A fitter holds the people to fit on, and what has been fitted so far.
type fitter struct {
	people       []*person
	priors       map[string]*local.Prior // by the repository left out
	runs, wholes []local.Run
	fitted       local.Fitted
}

// fit uses nothing of anyone but people. The same people give the same result.
func fit(c *census, people []*person) *fitter {
	f := &fitter{people: people, priors: c.priorsWithout(people)}
	f.runs, f.wholes = c.prior(people)
	f.fitted.Prior = local.NewPrior(f.runs, f.wholes)
	var rankers sync.WaitGroup
	rankers.Go(f.fitGuess)
	next := f.trainNext()
	rankers.Wait()
	f.fitted.Next = next
	log.Printf("%d people, on themselves: %v", len(people), f.fitJudge(f.typings()))
	return f
}

// stranger returns fitted with a prior that does not know p's repository.
func (f *fitter) stranger(p *person, fitted local.Fitted) *local.Fitted {
	fitted.Prior = f.priors[p.repository]
	return &fitted
}

// The files of what is shipped.
const (
	priorFile   = "prior.tsv"
	weightsFile = "weights.json"
)

func (f *fitter) write(dir string) error {
	weights, err := json.Marshal(f.fitted)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, weightsFile), append(weights, '\n'), 0o644),
		os.WriteFile(filepath.Join(dir, priorFile), []byte(local.FormatRuns(f.runs, f.wholes)), 0o644),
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
