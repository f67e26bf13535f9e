package local

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/predict/internal/local/neural"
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
	g.shared = g.cursorInputs(g.shared[:0])
	start := g.Next.Start(g.shared)
	for i := range len(g.ranks) + 1 {
		g.row = g.tokenInputs(g.row[:0], i)
		pass := start
		g.Next.Finish(&pass, g.row)
		chances[i] = pass.Out[0]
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

// share is part of whole, held back while whole is small.
func share(part, whole, doubt float32) float32 { return part / (whole + doubt) }

// roughChance is a fixed mixture that is good enough to pick the shortlist.
func (g *gatherer) roughChance(e *evidence) float32 {
	sum := &g.sum
	chance := 2*share(e.leads, sum.leads, 1) +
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

// squash is close to log(1+x)/2, from the bits of a float: it is called hundreds of times a key.
func squash(x float32) float32 {
	const one, perDoubling = 0x3F800000, 1 << 23
	return float32(int32(math.Float32bits(1+x))-one) * (math.Ln2 / 2 / perDoubling)
}

// cursorInputs appends what the network is told about the place. Changing any input calls for a refit.
func (g *gatherer) cursorInputs(in []float32) []float32 {
	c, sum := g.at, &g.sum
	letters := utf8.RuneCountInString(c.prefix)
	var previous token
	if len(c.tokens) > 0 {
		previous = c.tokens[len(c.tokens)-1]
	}
	in = append(in,
		when(c.fresh()), when(letters == 0 && c.spaced), when(letters == 1), when(letters == 2), when(letters == 3),
		squash(float32(letters)), when(letters > 0 && !c.spaced), when(unicode.IsUpper(firstRune(c.prefix))),
		when(len(c.tokens) == 0), squash(float32(min(len(c.tokens), 100))), when(startsSentence(previous.text)),
		when(isMark(previous.text)), when(unspaced(firstRune(previous.text))),
		squash(float32(min(g.Len()+g.view.unlearnt.total, 600)))/2, squash(float32(min(g.view.replies.lexicon.total, 30_000))/100)/2,
		squash(g.Prior.run(previous.key).weight)/2, squash(g.Prior.run(c.keys[len(c.keys)-2:]...).weight)/2,
		squash(g.priorMass[0])/2, squash(g.priorMass[1]), squash(g.priorMass[2]),
		squash(min(sum.own, 2000))/2, squash(sum.seen)/2, squash(min(sum.leads, 50)), squash(sum.alike), squash(float32(len(g.found))),
		g.familiarity(c.keys, 1), g.familiarity(c.keys, 8),
	)
	for i := range sum.tallies {
		t := &sum.tallies[i]
		in = append(in, squash(t.counts[0]), squash(t.counts[1]), squash(t.counts[2]), squash(t.longest))
	}
	return in
}

// familiarity is the share of the last n tokens that the last reply holds, which is high while the person quotes it.
func (g *gatherer) familiarity(keys []key, n int) float32 {
	var found float32
	replies := g.view.replies
	for _, k := range keys[max(0, len(keys)-n):] {
		if w := replies.lexicon.find(k); w != nil && w.last > replies.latest {
			found++
		}
	}
	return found / float32(n)
}

// TokenInputs is how many inputs describe one next token.
const TokenInputs = 66

// tokenInputs appends what the network is told about the token at rank. One past the last stands for any other token.
func (g *gatherer) tokenInputs(in []float32, rank int) []float32 {
	if rank == len(g.ranks) {
		var other [TokenInputs]float32
		other[0] = 1
		if len(g.ranks) > 0 {
			other[1] = squash(20 * g.ranks[0].rough)
		}
		return append(in, other[:]...)
	}
	e, sum := g.ranks[rank], &g.sum
	rest, _ := cutFold(e.text, g.at.prefix)
	in = append(in,
		0, 0, squash(20*e.rough), when(rank == 0),
		when(e.key == edge), when(e.key != edge && isMark(e.text)), when(e.spaced && g.at.fresh()), when(rest == ""),
		squash(float32(utf8.RuneCountInString(rest))), when(unicode.IsDigit(firstRune(e.text))),
		when(g.at.prefix != "" && e.spelling < spellingAsTyped), when(unicode.IsUpper(firstRune(e.text))), when(strings.ContainsFunc(rest, unicode.IsUpper)),
		when(strings.HasSuffix(rest, "s")), when(strings.HasSuffix(e.text, "ed")), when(strings.HasSuffix(e.text, "ing")),
		squash(min(e.leads, 50)), share(e.leads, sum.leads, 0.3), e.leadRecent, share(e.alike, sum.alike, 0.5),
		squash(min(e.own, 500))/2, squash(min(e.ownTexts, 200))/2, share(e.own, sum.own, 1), e.ownRecent,
		squash(e.seen)/2, squash(e.seenTexts), share(e.seen, sum.seen, 1), e.seenRecent, e.inLastReply, e.inFile, squash(e.typedUses),
		squash(e.word.weight)/2, squash(e.word.repositories), share(e.word.weight, g.priorMass[0], 3), squash(e.word.inReplies/10)/2,
		squash(e.pair.weight), squash(e.pair.repositories), share(e.pair.weight, g.priorMass[1], 2),
		squash(e.triple.weight), share(e.triple.weight, g.priorMass[2], 2),
	)
	for _, source := range []int{inOwn, inReplies} {
		t, all := &e.tallies[source], &sum.tallies[source]
		in = append(in,
			squash(t.counts[0]), share(t.counts[0], all.counts[0], 0.5), squash(t.counts[1]), share(t.counts[1], all.counts[1], 0.5),
			squash(t.counts[2]), squash(t.longest), when(t.longest > 0 && t.longest == all.longest),
			share(t.weight, all.weight, 0.5), squash(t.near), t.recent,
		)
	}
	for _, source := range []int{inTyped, inFiles} {
		t := &e.tallies[source]
		in = append(in, squash(t.longest), share(t.weight, sum.tallies[source].weight, 0.5), t.recent)
	}
	return in
}

// ghost returns what is left to type of a token at the cursor, in the letter case that the prefix implies.
func (c *cursor) ghost(t token) string {
	if c.prefix == "" {
		if t.spaced && !c.spaced {
			return " " + t.text
		}
		return t.text
	}
	rest, _ := cutFold(t.text, c.prefix)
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
