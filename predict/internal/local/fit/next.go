package main

import (
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/neural"
)

// nextExamples returns what the network that picks the next token from its shortlist learns from.
func (f *fitter) nextExamples(helped bool) ([]neural.Group[local.PlaceInputs, local.TokenInputs], neural.Loss) {
	examples := collect(f.people, func(p *person) (found []local.NextExample) {
		p.replay(f.stranger(p), p.wanted(helped), func(m moment) {
			add := func(at int) {
				if outlook := p.outlook(helped, m.n, at); !helped || len(outlook.Paths) > 0 {
					found = append(found, m.model.NextExamples(m.view, m.prompt, at, outlook)...)
				}
			}
			for at := range m.keys {
				add(at)
			}
			add(len(m.prompt))
		})
		return found
	})
	groups, rights := make([]neural.Group[local.PlaceInputs, local.TokenInputs], len(examples)), make([]int, len(examples))
	for i, example := range examples {
		groups[i], rights[i] = example.Group, example.Right
	}
	var chances []float32
	return groups, func(group int, outputs [][neural.Outputs]float32) {
		chances = chances[:0]
		for _, out := range outputs {
			chances = append(chances, out[0])
		}
		neural.Softmax(chances)
		chances[rights[group]]--
		for i, slope := range chances {
			outputs[i] = [neural.Outputs]float32{slope}
		}
	}
}
