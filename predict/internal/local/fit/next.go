package main

import (
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/local/neural"
)

// trainNext fits the network that picks the next token from its shortlist.
func (f *fitter) trainNext() neural.Net {
	type example struct {
		inputs neural.Group
		right  int
		weight float32
	}
	examples := collect(f.people, func(p *person) (found []example) {
		p.replay(f.stranger(p, local.Fitted{}), func(m *local.Model, view *local.View, prompt string) {
			m.NextExamples(view, prompt, func(inputs neural.Group, right int) {
				found = append(found, example{inputs, right, p.weight()})
			})
		})
		return found
	})
	groups := make([]neural.Group, len(examples))
	for i := range examples {
		groups[i] = examples[i].inputs
	}
	var chances []float32
	return neural.Train(groups, local.TokenInputs, func(group int, outputs [][neural.Outputs]float32) {
		chances = chances[:0]
		for _, out := range outputs {
			chances = append(chances, out[0])
		}
		neural.Softmax(chances)
		chances[examples[group].right]--
		for i, slope := range chances {
			outputs[i] = [neural.Outputs]float32{slope * examples[group].weight}
		}
	}, neural.Schedule{Epochs: 3, Batch: 128, Rate: 0.006, Decay: 0.01})
}
