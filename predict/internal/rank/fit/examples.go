package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/predict/internal/corpus"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/suggest"
)

// An example is one recorded guess, and the likeliest local guess that agrees with it.
type example struct {
	person            *corpus.Person
	at                string
	stated, local     float64 // local is 0 if none agrees
	right, localRight bool
}

// shown returns the probability of whichever of the two would be shown, and whether it was right.
func (e example) shown(w rank.Weights) (p float64, right bool) {
	p, modelsWords := w.Together(w.Stated.At(e.stated), e.local)
	return p, modelsWords && e.right || !modelsWords && e.localRight
}

func examplesOf(dir string, people []*corpus.Person) (all []example, err error) {
	labels, labelsErr := readLines(filepath.Join(dir, "labels.jsonl"), func(l label) string { return l.At })
	answers, answersErr := readLines(filepath.Join(dir, "answers.jsonl"), func(a answer) string { return a.At })
	if err := errors.Join(labelsErr, answersErr); err != nil {
		return nil, err
	}
	for _, p := range people {
		predictor := nextstep.New()
		for prompt := range p.Replay() {
			recorded, found := answers[prompt.At]
			if !found {
				continue
			}
			moment := prompt.Moment()
			locals := predictor.Guesses(moment)
			guesses, err := guessesIn(recorded.Reply)
			if err != nil {
				return nil, fmt.Errorf("the answer at %s: %w", prompt.At, err)
			}
			for _, guess := range suggest.ByEffect(moment.Reading, guesses) {
				e := example{person: p, at: prompt.At, stated: guess.Stated, right: labels[prompt.At].accepts(guess.Text)}
				for _, local := range locals[:min(len(locals), suggest.Hunches)] {
					if local.P > e.local && nextstep.SameEffect(moment.Reading, local.Text, guess.Text) {
						e.local, e.localRight = local.P, labels[prompt.At].accepts(local.Text)
					}
				}
				all = append(all, e)
			}
		}
	}
	if len(all) == 0 {
		return nil, errors.New("no answer is about a turn of the corpus")
	}
	return all, nil
}

func guessesIn(reply string) (guesses []rank.Proposal, err error) {
	for line := range strings.Lines(reply) {
		figure, text, _ := strings.Cut(strings.TrimSpace(line), " | ")
		stated, err := strconv.ParseFloat(figure, 64)
		if err != nil {
			return nil, err
		}
		guesses = append(guesses, rank.Proposal{Text: text, Stated: stated})
	}
	slices.SortStableFunc(guesses, func(a, b rank.Proposal) int { return cmp.Compare(b.Stated, a.Stated) })
	return guesses, nil
}
