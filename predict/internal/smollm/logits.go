package smollm

import (
	"slices"

	"predict-lsp/predict/internal/smollm/kernel"
)

// Logits returns, for each state, every token's score for coming next. A few states cost little more than one.
func (m *Model) Logits(states ...*State) [][]float32 {
	defer panicOnFault()()
	var outputs []float32
	for _, s := range states {
		outputs = append(outputs, s.output...)
	}
	vectors := new(kernel.Vectors)
	vectors.Set(outputs, int(m.shape.Width))
	all := make([]float32, len(states)*m.Tokens())
	m.weights.embedding.Multiply(all, vectors)
	return slices.Collect(slices.Chunk(all, m.Tokens()))
}

// Softmax turns logits into probabilities, in place.
func Softmax(logits []float32) { kernel.Softmax(logits) }
