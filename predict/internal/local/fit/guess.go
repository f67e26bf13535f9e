package main

import (
	"slices"

	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/local/neural"
)

// emptyShare is how often something is shown on the empty box at normal eagerness.
const emptyShare = 0.325

var guessSeeds = []uint64{0, 1, 2, 3}

// fitGuess fits the networks that rank whole prompts, and the chance from which one is shown.
func (f *fitter) fitGuess() {
	type example struct {
		inputs neural.Group
		taken  []bool
	}
	examples := collect(f.people, func(p *person) (found []example) {
		p.replay(f.stranger(p, local.Fitted{}), func(m *local.Model, view *local.View, prompt string) {
			texts, inputs := m.GuessExample(view)
			taken := make([]bool, len(texts))
			for i, text := range texts {
				taken[i] = accepts(text, prompt)
			}
			found = append(found, example{inputs, taken})
		})
		return found
	})
	groups := make([]neural.Group, len(examples))
	for i := range examples {
		groups[i] = examples[i].inputs
	}
	f.fitted.Guess = collect(guessSeeds, func(seed uint64) []neural.Net {
		schedule := neural.Schedule{Epochs: 4, Batch: 16, Rate: 0.005, Decay: 0.3, Seed: seed}
		return []neural.Net{neural.Train(groups, local.GuessInputs, func(group int, outputs [][neural.Outputs]float32) {
			for i := range outputs {
				outputs[i] = [neural.Outputs]float32{neural.Sigmoid(outputs[i][0]) - oneIf(examples[group].taken[i])}
			}
		}, schedule)}
	})
	f.fitted.LeastGuess = f.leastGuess()
}

func (f *fitter) leastGuess() float32 {
	const certain = 1
	chances := collect(f.people, func(p *person) (found []float32) {
		if !p.counts() {
			return nil
		}
		p.replay(f.stranger(p, local.Fitted{Guess: f.fitted.Guess, LeastGuess: certain}), func(m *local.Model, view *local.View, _ string) {
			if len(m.Predict(view, "", local.Normal)) > 0 { // a stock answer, which no bar keeps back
				found = append(found, certain)
			} else {
				found = append(found, float32(m.Guesses(view, 1)[0].P))
			}
		})
		return found
	})
	slices.Sort(chances)
	return chances[int((1-emptyShare)*float64(len(chances)))]
}
