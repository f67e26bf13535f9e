package local

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/neural"
)

// How many tokens go from the rough ranking to the network.
const (
	rankedWords = 10
	rankedFresh = 6
)

// shortlist gathers the evidence at a cursor and leaves the likeliest tokens in g.ranks.
func (g *gatherer) shortlist(at *cursor) {
	g.gather(at)
	g.priorMass, g.ranks = [3]float32{}, g.ranks[:0]
	for i := range g.found {
		g.lookUp(&g.found[i])
	}
	size := rankedWords
	if at.prefix == "" {
		size = rankedFresh
	}
	for i := range g.found {
		e := &g.found[i]
		if e.mayBeHalfAWord() {
			continue
		}
		e.rough = g.roughChance(e)
		rank := len(g.ranks)
		for rank > 0 && g.ranks[rank-1].rough < e.rough {
			rank--
		}
		if rank < size {
			g.ranks = firstOf(slices.Insert(g.ranks, rank, e), size)
		}
	}
}

// next returns the likeliest tokens at a cursor, best first. They last until the next call.
func (g *gatherer) next(at *cursor) []*evidence {
	g.shortlist(at)
	if len(g.ranks) == 0 {
		return nil
	}
	var chances [rankedWords + 1]float32
	net := &g.Alone.Next
	if g.foreseen() {
		net = &g.Helped.Next
	}
	place := g.placeInputs()
	start := net.Start(&place)
	var row TokenInputs
	for i := range len(g.ranks) + 1 {
		g.tokenInputs(&row, i)
		chances[i] = net.Finish(start, &row)[0]
	}
	neural.Softmax(chances[:len(g.ranks)+1])
	for i, e := range g.ranks {
		e.p = chances[i]
	}
	slices.SortStableFunc(g.ranks, func(a, b *evidence) int { return cmp.Compare(b.p, a.p) })
	return g.ranks
}

// lookUp adds what is known of a token whatever its context.
func (g *gatherer) lookUp(e *evidence) {
	keys := g.at.keys
	e.word, e.pair, e.triple = g.Prior.run(e.key), &unknownRun, &unknownRun
	if e.word.weight > 0 {
		if e.pair = g.Prior.run(keys[len(keys)-1], e.key); e.pair.weight > 0 {
			e.triple = g.Prior.run(keys[len(keys)-2], keys[len(keys)-1], e.key)
		}
	}
	g.priorMass[0] += e.word.weight
	g.priorMass[1] += e.pair.weight
	g.priorMass[2] += e.triple.weight
	for _, h := range g.histories(g.view) {
		if w := h.lexicon.find(e.key); w != nil {
			e.own, e.ownTexts = e.own+float32(w.count), e.ownTexts+float32(w.texts)
			e.ownRecent = max(e.ownRecent, fade(int(h.lexicon.total-w.last), 100))
		}
	}
	replies := g.view.replies
	if w := replies.lexicon.find(e.key); w != nil {
		e.seen, e.seenTexts = float32(w.count), float32(w.texts)
		e.seenRecent, e.inLastReply = fade(int(replies.lexicon.total-w.last), 200), when(w.last > replies.latest)
	}
	if w := g.view.files.lexicon.find(e.key); w != nil {
		e.inFile = fade(len(g.view.files.texts)-1-int(w.inText), 3)
	}
	g.sum.own, g.sum.seen = g.sum.own+e.own, g.sum.seen+e.seen
	g.sum.ownRecent, g.sum.seenRecent = g.sum.ownRecent+e.ownRecent, g.sum.seenRecent+e.seenRecent
}

// roughChance is a fixed mixture that is good enough to pick the shortlist.
func (g *gatherer) roughChance(e *evidence) float32 {
	sum := &g.sum
	chance := 3*e.expected() + 2*share(e.leads, sum.leads, 1) +
		2*share(e.tallies[inOwn].weight, sum.tallies[inOwn].weight, 3) +
		share(e.tallies[inReplies].weight, sum.tallies[inReplies].weight, 5) +
		share(e.tallies[inTyped].weight, sum.tallies[inTyped].weight, 4) +
		share(e.tallies[inFiles].weight, sum.tallies[inFiles].weight, 8) +
		share(e.pair.weight, g.priorMass[1], 8) + share(e.triple.weight, g.priorMass[2], 8)
	if g.at.prefix == "" {
		return chance
	}
	return chance + 0.6*share(e.own, sum.own, 3) + 0.4*share(e.seen, sum.seen, 5) + 0.6*share(e.word.weight, g.priorMass[0], 20) +
		0.3*share(e.ownRecent, sum.ownRecent, 1) + 0.3*share(e.seenRecent, sum.seenRecent, 1) + 0.1*min(e.typedUses, 1) + 0.05*e.inFile
}

// ghost returns what is left to type of a token at the cursor, in the letter case that the prefix implies.
func (c *cursor) ghost(t token) string {
	if c.prefix == "" {
		if t.spaced && !c.spaced {
			return " " + t.text
		}
		return t.text
	}
	rest, _ := text.CutFold(t.text, c.prefix)
	switch {
	case agrees(t.text, c.prefix):
		return rest
	case utf8.RuneCountInString(c.prefix) > 1 && !strings.ContainsFunc(c.prefix, unicode.IsLower):
		return strings.ToUpper(rest)
	case !strings.ContainsFunc(t.text, unicode.IsLower):
		return strings.ToLower(rest)
	}
	return rest
}
