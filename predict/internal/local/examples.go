package local

import "predict-lsp/predict/internal/local/neural"

// GuessExample returns the whole prompts considered for the empty box, and the network's inputs for them.
func (m *Model) GuessExample(view *View) (texts []string, inputs neural.Group) {
	m.gathererFor(view)
	pool := m.poolFor(view)
	inputs.Shared = pool.sceneInputs()
	for i := range pool.guesses {
		texts = append(texts, pool.guesses[i].text)
		inputs.Rows = pool.guessInputs(inputs.Rows, &pool.guesses[i])
	}
	return texts, inputs
}
