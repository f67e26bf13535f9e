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

// LogitsIn returns the scores of the tokens from first up to end, at a cost in proportion to their number.
func (m *Model) LogitsIn(s *State, first, end Token) []float32 {
	if first >= end {
		return nil
	}
	defer panicOnFault()()
	low, high := panelOf(first), panelOf(end-1)+kernel.PanelRows
	logits := make([]float32, high-low)
	m.weights.embedding.Rows(low, high).Multiply(logits, m.outputs(s))
	return logits[int(first)-low : int(end)-low]
}

// LogitsOf returns the scores of a few tokens.
func (m *Model) LogitsOf(s *State, tokens []Token) []float32 {
	defer panicOnFault()()
	output, logits, panel := m.outputs(s), make([]float32, len(tokens)), make([]float32, kernel.PanelRows)
	for i, t := range tokens {
		low := panelOf(t)
		if i == 0 || low != panelOf(tokens[i-1]) {
			m.weights.embedding.Rows(low, low+kernel.PanelRows).Multiply(panel, output)
		}
		logits[i] = panel[int(t)-low]
	}
	return logits
}

// Softmax turns logits into probabilities, in place.
func Softmax(logits []float32) { kernel.Softmax(logits) }

func panelOf(t Token) int { return int(t - t%kernel.PanelRows) }

func (m *Model) outputs(states ...*State) *kernel.Vectors {
	var rows []float32
	for _, s := range states {
		rows = append(rows, s.output...)
	}
	vectors := new(kernel.Vectors)
	vectors.Set(rows, int(m.shape.Width))
	return vectors
}
