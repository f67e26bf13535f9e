package typing

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/smollm"
)

// A node is text that the model has read, in the tree of what is typed and what may follow.
type node struct {
	state    *smollm.State
	children map[smollm.Token]*node

	chances []float32      // of each next token; nil unless the cursor is near
	likely  []smollm.Token // those of at least leastListed
	spaced  float32        // the chance of one that starts with a space
}

// A Reader follows one prompt as it is typed and edited. It reads no clock, and is not safe for concurrent use.
type Reader struct {
	model *smollm.Model
	spine []*node // the end of the context, and then each finished token of the prompt
}

// NewReader reads what comes before a prompt.
func NewReader(ctx context.Context, model *smollm.Model, c Context) (*Reader, error) {
	return newReader(ctx, model, c.tokens(model, fullContext))
}

func newReader(ctx context.Context, model *smollm.Model, tokens []smollm.Token) (*Reader, error) {
	state, err := model.Read(ctx, nil, tokens)
	return &Reader{model: model, spine: []*node{{state: state}}}, err
}

// longestPending is in bytes. A longer word is data, and each of its tokens would hold a whole distribution.
const longestPending = 40

// Outlooks yields what is expected after typed: first from what has been read, then after each further pass over the
// model's weights, for as long as one is worth making. An outlook is empty until the typed text itself has been read.
// Drafts are continuations that other evidence makes likely, which are cheap to check several tokens at a time.
func (r *Reader) Outlooks(typed string, drafts []candidate.Candidate) iter.Seq[candidate.Outlook] {
	return func(yield func(candidate.Outlook) bool) {
		finished, pending := split(typed)
		if len(pending) > longestPending || len(r.model.Encode(pending)) == 0 { // some control characters have no token
			return
		}
		tokens, along := r.model.Encode(finished), r.encodeDrafts(typed, pending, drafts)
		for unread := r.moveTo(tokens); len(unread) > 0; unread = r.moveTo(tokens) {
			if !yield(candidate.Outlook{}) {
				return
			}
			r.catchUp(unread, along)
		}
		anchor := r.anchor()
		maps.DeleteFunc(anchor.children, func(t smollm.Token, _ *node) bool {
			text := r.model.Text(t)
			return !strings.HasPrefix(text, pending) && !strings.HasPrefix(pending, text)
		})
		if anchor.chances == nil {
			r.lookPast([]*node{anchor})
		}
		for {
			view := r.survey(pending)
			if !yield(view.outlook()) {
				return
			}
			branches := r.plan(view, pending, along)
			if len(branches) == 0 {
				return
			}
			r.lookPast(r.grow(branches))
		}
	}
}

// anchor is the end of the finished tokens.
func (r *Reader) anchor() *node { return r.spine[len(r.spine)-1] }

// moveTo rewinds the spine to where it leaves tokens, follows them through what was read ahead, and returns the rest.
func (r *Reader) moveTo(tokens []smollm.Token) (unread []smollm.Token) {
	kept := 0
	for kept < len(tokens) && kept+1 < len(r.spine) && r.spine[kept+1].state.Token() == tokens[kept] {
		kept++
	}
	clear(r.spine[kept+1:])
	r.spine = r.spine[:kept+1]
	for i, t := range tokens[kept:] {
		last := r.anchor()
		next := last.children[t]
		if next == nil {
			return tokens[kept+i:]
		}
		*last = node{state: last.state}
		r.spine = append(r.spine, next)
	}
	return nil
}

// catchUp makes one pass over typed tokens, and fills what room is left in it with the likeliest draft.
func (r *Reader) catchUp(unread []smollm.Token, drafts []draft) {
	const longestPass = 12
	if len(unread) > longestPass {
		r.grow([]branch{{r.anchor(), unread[:longestPass]}})
		return
	}
	var ahead plan
	for _, d := range drafts {
		if len(ahead) == 0 || d.tokens[0] == ahead[0].tokens[0] {
			ahead = ahead.with(branch{nil, d.tokens}, room(d.p)-len(unread))
		}
	}
	whole := branch{r.anchor(), unread}
	if len(ahead) > 0 {
		whole.tokens = slices.Concat(unread, ahead[0].tokens)
	}
	r.lookPast(r.grow([]branch{whole})[len(unread)-1:])
}

// A branch is tokens to read after a node.
type branch struct {
	from   *node
	tokens []smollm.Token
}

// grow reads branches in one pass, and returns their new nodes in order.
func (r *Reader) grow(branches []branch) (grown []*node) {
	steps := make([]smollm.Branch, len(branches))
	for i, b := range branches {
		steps[i] = smollm.Branch{From: b.from.state, Tokens: b.tokens}
	}
	for i, state := range r.model.Step(steps...) {
		parent, nodes := branches[i].from, make([]*node, len(branches[i].tokens))
		for at := len(nodes) - 1; at >= 0; at, state = at-1, state.Parent() {
			nodes[at] = &node{state: state}
		}
		for _, n := range nodes {
			if parent.children == nil {
				parent.children = map[smollm.Token]*node{}
			}
			parent.children[n.state.Token()], parent = n, n
		}
		grown = append(grown, nodes...)
	}
	return grown
}

// lookPast works out what follows each node.
func (r *Reader) lookPast(nodes []*node) {
	states := make([]*smollm.State, len(nodes))
	for i, n := range nodes {
		states[i] = n.state
	}
	first, end := r.model.Starting(" ")
	for i, chances := range r.model.Logits(states...) {
		smollm.Softmax(chances)
		n := nodes[i]
		n.chances, n.spaced = chances, sum(chances[first:end])
		for t, p := range chances {
			if p >= leastListed {
				n.likely = append(n.likely, smollm.Token(t))
			}
		}
	}
}

func sum(chances []float32) float32 {
	var total float64
	for _, p := range chances {
		total += float64(p)
	}
	return float32(total)
}
