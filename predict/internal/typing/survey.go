package typing

import (
	"slices"
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/smollm"
)

// leastListed is the chance below which a path is lumped with the rest.
const leastListed = 0.001

// A survey is the tree as seen from the cursor: every way in which the half-typed piece may be tokenised and go on.
type survey struct {
	model  *smollm.Model
	begun  float32 // the chance of the piece
	leaves []leaf
}

type leaf struct {
	candidate.Path
	branch // for an open path, the token that would be read to see past it
}

func (r *Reader) survey(pending string) *survey {
	s := &survey{model: r.model}
	type reached struct {
		*node
		rest string // of pending
		p    float32
	}
	var starts []reached
	var descend func(at reached)
	descend = func(at reached) {
		first, end := r.model.Starting(at.rest)
		starts, s.begun = append(starts, at), s.begun+at.p*sum(at.chances[first:end])
		for size := 1; size < len(at.rest); size++ {
			if t, ok := r.model.Lookup(at.rest[:size]); ok && at.children[t].seen() {
				descend(reached{at.children[t], at.rest[size:], at.p * at.chances[t]})
			}
		}
	}
	descend(reached{r.anchor(), pending, 1})
	if s.begun < 1e-30 {
		return s
	}
	for _, at := range starts {
		first, end := r.model.Starting(at.rest)
		var unlisted float32
		for t, scale := first, at.p/s.begun; t < end; t++ {
			if p := scale * at.chances[t]; p >= leastListed {
				s.follow(at.node, t, r.model.Text(t)[len(at.rest):], p)
			} else {
				unlisted += p
			}
		}
		s.lump("", unlisted)
	}
	return s
}

func (n *node) seen() bool { return n != nil && n.chances != nil }

// follow lists the paths through the token t after from, which ends text and has the chance p.
func (s *survey) follow(from *node, t smollm.Token, text string, p float32) {
	n := from.children[t]
	if !n.seen() {
		s.leaves = append(s.leaves, leaf{candidate.Path{Text: text, P: p, Open: true}, branch{from, []smollm.Token{t}}})
		return
	}
	spaced, other := n.spaced, 1-n.spaced
	for _, next := range n.likely {
		chance, more := n.chances[next], s.model.Text(next)
		if p*chance < leastListed {
			continue
		}
		if more == "" { // the end of the text
			more = "\n"
		}
		if more[0] == ' ' {
			spaced -= chance
		} else {
			other -= chance
		}
		s.follow(n, next, text+more, p*chance)
	}
	s.lump(text+" ", p*spaced)
	s.lump(text, p*other)
}

func (s *survey) lump(text string, p float32) {
	if p > 0 {
		s.leaves = append(s.leaves, leaf{Path: candidate.Path{Text: text, P: p}})
	}
}

func (s *survey) outlook() candidate.Outlook {
	paths := make([]candidate.Path, len(s.leaves))
	for i, l := range s.leaves {
		paths[i] = l.Path
	}
	slices.SortFunc(paths, func(a, b candidate.Path) int { return strings.Compare(a.Text, b.Text) })
	return candidate.Outlook{Paths: paths, Begun: s.begun}
}
