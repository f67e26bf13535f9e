package local

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

const contextBytes = 1000 // of the typed text; what came earlier is not read

// cursorAfter places a cursor at the end of typed, reusing the gatherer's memory.
func (g *gatherer) cursorAfter(typed string) cursor {
	typed = strings.TrimLeftFunc(typed, unicode.IsSpace)
	c := cursor{tokens: g.tokens[:0], keys: append(g.keys[:0], make([]key, contextSize)...)}
	read := text.Tail(typed, contextBytes)
	// An apostrophe at the end belongs to the word being typed, as in "don'".
	body, apostrophe := read, ""
	if r, size := utf8.DecodeLastRuneInString(read); text.Lower(r) == '\'' && text.InWord(text.LastRune(read[:len(read)-size])) {
		body, apostrophe = read[:len(read)-size], read[len(read)-size:]
	}
	eachToken(body, func(t token, _ int) { c.tokens = append(c.tokens, t) })
	finished := strings.TrimRightFunc(typed, isGap)
	if c.spaced = len(finished) < len(typed); !c.spaced && len(c.tokens) > 0 {
		if last := c.tokens[len(c.tokens)-1]; isWord(last.text) {
			c.tokens, c.prefix, c.spaced = c.tokens[:len(c.tokens)-1], last.text+apostrophe, last.spaced
			finished = strings.TrimRightFunc(typed[:len(typed)-len(c.prefix)], isGap)
		}
	}
	for _, t := range c.tokens {
		c.keys = append(c.keys, t.key)
	}
	g.tokens, g.keys = c.tokens, c.keys
	c.leads = g.leadsAfter(typed, finished, c.keys)
	return c
}

// past returns the cursor after t. Cursors that come from one parent share memory, so only the latest is valid.
func (c *cursor) past(t token) cursor {
	next := cursor{tokens: append(c.tokens, t), keys: append(c.keys, t.key), shown: c.shown + c.ghost(t)}
	for _, l := range c.leads {
		if first := firstToken(l.rest); first.key == t.key {
			l.rest = strings.TrimPrefix(l.rest, " ")[len(first.text):]
			next.leads = append(next.leads, l)
		}
	}
	return next
}

// A step is one token of a continuation.
type step struct {
	token
	end          int     // bytes of ghost text up to here
	p, rival     float32 // its chance and that of the next best token, given the steps before
	chance       float32 // of all the steps up to here
	own, replies float32 // the longest matches behind it
	leads        float32
}

// A continuation is the likeliest text after one first token.
type continuation struct {
	ghost string
	steps []step // the last may be an edge, or too unlikely to show
}

// Continuations that are less likely than these are not followed.
const (
	leastFirst  = 0.1
	leastChance = 0.1
	mostSteps   = 48
)

func stepOf(e *evidence, ranked []*evidence) step {
	s := step{token: e.token, p: e.p, own: e.tallies[inOwn].longest, replies: e.tallies[inReplies].longest, leads: e.leads}
	if i := slices.IndexFunc(ranked, func(other *evidence) bool { return other != e }); i >= 0 {
		s.rival = ranked[i].p
	}
	return s
}

func (g *gatherer) continuations(at *cursor) []continuation {
	var firsts []step
	ranked := g.next(at)
	for _, e := range firstOf(ranked, mostShown) {
		if e.p >= leastFirst && e.key != edge {
			firsts = append(firsts, stepOf(e, ranked))
		}
	}
	found := make([]continuation, len(firsts))
	for i, first := range firsts {
		found[i] = g.extend(*at, first)
	}
	return found
}

func (g *gatherer) extend(at cursor, next step) continuation {
	var c continuation
	for chance := float32(1); ; {
		chance *= next.p
		at = at.past(next.token)
		c.ghost = at.shown
		next.end, next.chance = len(c.ghost), chance
		c.steps = append(c.steps, next)
		if next.key == edge || chance < leastChance || len(c.steps) == mostSteps || utf8.RuneCountInString(c.ghost) > candidate.LongestGhost {
			return c
		}
		ranked := g.next(&at)
		if len(ranked) == 0 {
			return c
		}
		next = stepOf(ranked[0], ranked)
	}
}
