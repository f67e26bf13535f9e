package smollm

import (
	"slices"

	"predict-lsp/predict/internal/smollm/kernel"
)

// Logits returns, for each state, every token's score for coming next. A few states cost little more than one.
func (m *Model) Logits(states ...*State) [][]float32 {
	defer panicOnFault()()
	all := make([]float32, len(states)*m.Tokens())
	m.weights.embedding.Multiply(all, m.outputs(states...))
	return slices.Collect(slices.Chunk(all, m.Tokens()))
}

// Softmax turns logits into probabilities, in place.
func Softmax(logits []float32) { kernel.Softmax(logits) }

func (m *Model) outputs(states ...*State) *kernel.Vectors {
	var rows []float32
	for _, s := range states {
		rows = append(rows, s.output...)
	}
	vectors := new(kernel.Vectors)
	vectors.Set(rows, int(m.shape.Width))
	return vectors
}
