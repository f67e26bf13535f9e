package typing

import (
	"cmp"
	"slices"
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/smollm"
)

// A pass costs nearly the same for one token as for cheapPass of them, and a little more for each further one.
const (
	cheapPass = 4
	widePass  = 8
)

// How likely text must be for reading it to be worth a pass, a place in a wide one, and a place that is free.
const (
	worthAPass  = 0.15
	worthWidth  = 0.3
	worthAPlace = 0.03
)

// farthestAhead is in bytes. Other evidence has to carry a longer suggestion.
const farthestAhead = 60

// room is how many tokens a pass may hold for the sake of text with the chance p.
func room(p float32) int {
	if p >= worthWidth {
		return widePass
	}
	return cheapPass
}

// A draft is a continuation in tokens, from the start of the half-typed piece.
type draft struct {
	tokens []smollm.Token
	p      float32
}

// encodeDrafts puts the likeliest first.
func (r *Reader) encodeDrafts(typed, pending string, candidates []candidate.Candidate) (drafts []draft) {
	for _, c := range candidates {
		if ghost, ok := strings.CutPrefix(c.Text, typed); ok && len(ghost) <= farthestAhead {
			drafts = append(drafts, draft{r.model.Encode(pending + ghost), float32(c.P)})
		}
	}
	slices.SortStableFunc(drafts, func(a, b draft) int { return cmp.Compare(b.p, a.p) })
	return drafts
}

// A plan is the branches of one pass.
type plan []branch

// with adds as much of b as keeps the plan within room tokens. A branch may lengthen another, but not fork from it.
func (p plan) with(b branch, room int) plan {
	for _, planned := range p {
		room -= len(planned.tokens)
	}
	if room <= 0 {
		return p
	}
	for i, planned := range p {
		if planned.from == b.from && planned.tokens[0] == b.tokens[0] {
			if n := len(planned.tokens); len(b.tokens) > n && slices.Equal(planned.tokens, b.tokens[:n]) {
				p[i].tokens = b.tokens[:min(len(b.tokens), n+room)]
			}
			return p
		}
	}
	return append(p, branch{b.from, b.tokens[:min(len(b.tokens), room)]})
}

// plan picks the likeliest text that has not been read, or nothing if none is worth a pass.
func (r *Reader) plan(s *survey, pending string, drafts []draft) (planned plan) {
	type wish struct {
		branch
		p float32
	}
	var wishes []wish
	for _, l := range s.leaves {
		if l.Open && l.P >= worthAPlace && len(l.Text) < farthestAhead && !strings.Contains(l.Text, "\n") {
			wishes = append(wishes, wish{l.branch, l.P})
		}
	}
	// The piece may be more than one token, and the start of a longer one need not be likely as a token of its own.
	const goesOnAsTyped = 0.3
	typed := r.model.Encode(pending)
	if b, p := r.unread(typed[:len(typed)-1]); len(b.tokens) > 0 {
		wishes = append(wishes, wish{b, min(1, goesOnAsTyped*p/max(s.begun, 1e-30))})
	}
	for _, d := range drafts {
		const doubted = 0.01
		if b, p := r.unread(d.tokens); len(b.tokens) > 0 {
			wishes = append(wishes, wish{b, d.p * min(1, 0.3+p/max(doubted*s.begun, 1e-30))})
		}
	}
	slices.SortStableFunc(wishes, func(a, b wish) int { return cmp.Compare(b.p, a.p) })
	if len(wishes) == 0 || wishes[0].p < worthAPass {
		return nil
	}
	for _, w := range wishes {
		planned = planned.with(w.branch, room(w.p))
	}
	return planned
}

// unread returns the part of tokens after the anchor that has not been read, and the chance of the way into it.
func (r *Reader) unread(tokens []smollm.Token) (branch, float32) {
	at, p := r.anchor(), float32(1)
	for i, t := range tokens {
		if p *= at.chances[t]; !at.children[t].seen() {
			return branch{at, tokens[i:]}, p
		}
		at = at.children[t]
	}
	return branch{}, p
}
