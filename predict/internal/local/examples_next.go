package local

import (
	"slices"
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/neural"
)

// A NextExample is the tokens that could come next at one place, and the row of the one that did.
// The last row stands for any other token.
type NextExample struct {
	neural.Group[PlaceInputs, TokenInputs]
	Right int
}

// NextExamples returns what the next-token network can learn when prompt is typed up to at: the place itself, and
// those that a continuation would reach from there while the outlook, if there is one, still sees ahead.
func (m *Model) NextExamples(view *View, prompt string, at int, outlook candidate.Outlook) (examples []NextExample) {
	g := m.gathererFor(view)
	g.outlook = outlook
	helped := len(outlook.Paths) > 0
	for c := g.cursorAfter(prompt[:at]); ; {
		if g.shortlist(&c); len(g.ranks) == 0 || helped && !g.foreseen() {
			return examples
		}
		example := NextExample{Group: neural.Group[PlaceInputs, TokenInputs]{Shared: g.placeInputs(), Rows: make([]TokenInputs, len(g.ranks)+1)}}
		for rank := range example.Rows {
			g.tokenInputs(&example.Rows[rank], rank)
		}
		actual := firstToken(prompt[at-len(c.prefix):])
		example.Right = slices.IndexFunc(g.ranks, func(e *evidence) bool {
			return e.key == actual.key && strings.HasPrefix(prompt[at:], c.ghost(e.token))
		})
		if example.Right < 0 {
			example.Right = len(g.ranks)
			return append(examples, example)
		}
		examples = append(examples, example)
		right := g.ranks[example.Right].token
		if right.key == edge || !helped && (c.prefix == "" || c.ghost(right) != "") {
			return examples
		}
		at += len(c.ghost(right))
		c = c.past(right)
	}
}
