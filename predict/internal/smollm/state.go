package smollm

import (
	"context"
	"slices"

	"predict-lsp/predict/internal/smollm/kernel"
)

// A State is a text that the model has read, and nil is the empty text. It never changes, and holds only its last token's part
// of the key-value cache: to branch, go on from it twice, and to rewind, take its parent.
type State struct {
	parent  *State
	token   Token
	length  int
	entries [][]kernel.Entry // by layer and key head
	output  []float32        // the last layer's, normalised
}

// Parent returns the state before the last token.
func (s *State) Parent() *State { return s.parent }

// Token returns the last token.
func (s *State) Token() Token { return s.token }

// Len returns how many tokens have been read.
func (s *State) Len() int {
	if s == nil {
		return 0
	}
	return s.length
}

// chunk is how many tokens Read takes between looks at its context. More would be no faster.
const chunk = 16

// Read returns the state after reading tokens on from a state. If ctx ends first, it returns how far it got and ctx's error.
func (m *Model) Read(ctx context.Context, from *State, tokens []Token) (*State, error) {
	for part := range slices.Chunk(tokens, chunk) {
		if err := ctx.Err(); err != nil {
			return from, err
		}
		from = m.Step(Branch{from, part})[0]
	}
	return from, nil
}

// A Branch is a few tokens to read on from a state.
type Branch struct {
	From   *State
	Tokens []Token
}

// Step returns the state at the end of each branch. All are read in one pass over the weights,
// and fetching those from memory is most of what a few tokens cost.
func (m *Model) Step(branches ...Branch) []*State {
	ends := make([]*State, len(branches))
	var strands []strand
	for i, branch := range branches {
		end := branch.From
		for _, token := range branch.Tokens {
			end = &State{parent: end, token: token, length: end.Len() + 1, entries: make([][]kernel.Entry, m.shape.Layers)}
		}
		if ends[i] = end; end != branch.From {
			strands = append(strands, newStrand(end, branch.From.Len()))
		}
	}
	if len(strands) > 0 {
		defer panicOnFault()()
		m.forward(strands)
	}
	return ends
}

// A strand is the states of one branch from its very first token. Those from known onward are being worked out.
type strand struct {
	states []*State
	known  int
}

func newStrand(end *State, known int) strand {
	states := make([]*State, end.length)
	for s := end; s != nil; s = s.parent {
		states[s.length-1] = s
	}
	return strand{states, known}
}
