package local

import (
	"slices"
	"strings"

	"predict-lsp/predict/internal/local/neural"
)

// NextExamples visits each place in prompt with the network's inputs for the tokens that could come next,
// and the row of the one that did. The last row stands for any other token.
func (m *Model) NextExamples(view *View, prompt string, visit func(inputs neural.Group, right int)) {
	g := m.gathererFor(view)
	example := func(c *cursor, at int) {
		if g.shortlist(c); len(g.ranks) == 0 {
			return
		}
		inputs := neural.Group{Shared: slices.Clip(g.cursorInputs(nil)), Rows: make([]float32, 0, (len(g.ranks)+1)*TokenInputs)}
		for rank := range len(g.ranks) + 1 {
			inputs.Rows = g.tokenInputs(inputs.Rows, rank)
		}
		actual := firstToken(prompt[at-len(c.prefix):])
		right := slices.IndexFunc(g.ranks, func(e *evidence) bool {
			return e.key == actual.key && strings.HasPrefix(prompt[at:], c.ghost(e.token))
		})
		if right < 0 {
			right = len(g.ranks)
		}
		visit(inputs, right)
	}
	for at := range prompt + "\n" {
		if at == 0 {
			continue
		}
		c := g.cursorAfter(prompt[:at])
		example(&c, at)
		if word := firstToken(prompt[at-len(c.prefix):]); c.prefix != "" && word.text == c.prefix {
			word.spaced = c.spaced
			c = c.past(word)
			example(&c, at)
		}
	}
}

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
