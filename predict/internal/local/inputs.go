package local

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
)

// PlaceInputs is what the next-token network is told about the cursor.
type PlaceInputs struct {
	fresh, afterSpace, inWord, capital           float32
	oneLetter, twoLetters, threeLetters, letters float32
	first, tokens                                float32
	startsSentence, afterMark, afterUnspaced     float32
	learnt, read                                 float32
	lastWordPrior, lastPairPrior                 float32
	priorWords, priorPairs, priorTriples         float32
	own, seen, leads, alike, found               float32
	quotingWord, quotingPhrase                   float32
	inOwn, inReplies, inTyped, inFiles           matchInputs
	outlook                                      struct{ known, listed, best, begun, ahead float32 }
}

type matchInputs struct{ one, two, four, longest float32 }

func (t *tally) matchInputs() matchInputs {
	return matchInputs{one: squash(t.counts[0]), two: squash(t.counts[1]), four: squash(t.counts[2]), longest: squash(t.longest)}
}

// TokenInputs is what it is told about one token that could come next.
type TokenInputs struct {
	other, bestRough                                       float32 // for the row that stands for any other token
	rough, first                                           float32
	edge, mark, spaced, typedWhole, length, digit          float32
	otherCase, capital, innerCapital, plural, past, gerund float32
	leads, leadShare, leadRecent, alikeShare               float32
	own, ownTexts, ownShare, ownRecent                     float32
	seen, seenTexts, seenShare, seenRecent                 float32
	inLastReply, inFile, typedUses                         float32
	word, wordRepositories, wordShare, wordInReplies       float32
	pair, pairRepositories, pairShare, triple, tripleShare float32
	inOwn, inReplies                                       contextInputs
	inTyped, inFiles                                       briefContextInputs
	outlook                                                struct{ p, logP, closed, best, begun, logBegun, longer float32 }
}

type briefContextInputs struct{ longest, share, recent float32 }

type contextInputs struct {
	brief                                          briefContextInputs
	one, oneShare, two, twoShare, four, best, near float32
}

func (t *tally) briefInputs(all *tally) briefContextInputs {
	return briefContextInputs{longest: squash(t.longest), share: share(t.weight, all.weight, 0.5), recent: t.recent}
}

func (t *tally) inputs(all *tally) contextInputs {
	if t.longest == 0 {
		return contextInputs{}
	}
	return contextInputs{
		brief: t.briefInputs(all), four: squash(t.counts[2]), best: when(t.longest == all.longest), near: squash(t.near),
		one: squash(t.counts[0]), oneShare: share(t.counts[0], all.counts[0], 0.5),
		two: squash(t.counts[1]), twoShare: share(t.counts[1], all.counts[1], 0.5),
	}
}

// share is part of whole, held back while whole is small.
func share(part, whole, doubt float32) float32 { return part / (whole + doubt) }

// squash is close to log(1+x)/2, from the bits of a float: it is called hundreds of times a key.
func squash(x float32) float32 {
	const one, perDoubling = 0x3F800000, 1 << 23
	return float32(int32(math.Float32bits(1+x))-one) * (math.Ln2 / 2 / perDoubling)
}

// logChance spreads out small chances, and is 0 for none.
func logChance(p float32) float32 { return squash(500*p) / 1.5 }

func (g *gatherer) placeInputs() PlaceInputs {
	c, sum := g.at, &g.sum
	letters := utf8.RuneCountInString(c.prefix)
	var previous token
	if len(c.tokens) > 0 {
		previous = c.tokens[len(c.tokens)-1]
	}
	in := PlaceInputs{
		fresh: when(c.fresh()), afterSpace: when(letters == 0 && c.spaced), inWord: when(letters > 0 && !c.spaced),
		oneLetter: when(letters == 1), twoLetters: when(letters == 2), threeLetters: when(letters == 3), letters: squash(float32(letters)),
		capital: when(unicode.IsUpper(text.FirstRune(c.prefix))), first: when(len(c.tokens) == 0), tokens: squash(float32(min(len(c.tokens), 100))),
		startsSentence: when(startsSentence(previous.text)), afterMark: when(isMark(previous.text)), afterUnspaced: when(text.Unspaced(text.FirstRune(previous.text))),
		learnt: squash(float32(min(g.Len()+g.view.unlearnt.total, 600))) / 2, read: squash(float32(min(g.view.replies.lexicon.total, 30_000))/100) / 2,
		lastWordPrior: squash(g.Prior.run(previous.key).weight) / 2, lastPairPrior: squash(g.Prior.run(c.keys[len(c.keys)-2:]...).weight) / 2,
		priorWords: squash(g.priorMass[0]) / 2, priorPairs: squash(g.priorMass[1]), priorTriples: squash(g.priorMass[2]),
		own: squash(min(sum.own, 2000)) / 2, seen: squash(sum.seen) / 2, leads: squash(min(sum.leads, 50)), alike: squash(sum.alike),
		found: squash(float32(len(g.found))), quotingWord: g.familiarity(c.keys, 1), quotingPhrase: g.familiarity(c.keys, 8),
		inOwn: sum.tallies[inOwn].matchInputs(), inReplies: sum.tallies[inReplies].matchInputs(),
		inTyped: sum.tallies[inTyped].matchInputs(), inFiles: sum.tallies[inFiles].matchInputs(),
	}
	if g.foreseen() {
		in.outlook.known, in.outlook.best, in.outlook.ahead = g.sight.known, g.sight.best, when(c.shown != "")
		for _, e := range g.ranks {
			in.outlook.listed += e.expected()
		}
		if c.shown == "" {
			in.outlook.begun = squash(1e6*g.outlook.Begun) / 4
		}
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

// tokenInputs describes the token at rank. One past the last stands for any other token.
func (g *gatherer) tokenInputs(in *TokenInputs, rank int) {
	if rank == len(g.ranks) {
		*in = TokenInputs{other: 1, bestRough: squash(20 * g.ranks[0].rough)}
		if g.foreseen() {
			unlisted := float32(1)
			for _, e := range g.ranks {
				unlisted = max(0, unlisted-e.expected())
			}
			in.outlook.p, in.outlook.logP = unlisted, logChance(unlisted)
		}
		return
	}
	e, sum := g.ranks[rank], &g.sum
	rest, _ := text.CutFold(e.text, g.at.prefix)
	*in = TokenInputs{
		rough: squash(20 * e.rough), first: when(rank == 0),
		edge: when(e.key == edge), mark: when(e.key != edge && isMark(e.text)), spaced: when(e.spaced && g.at.fresh()), typedWhole: when(rest == ""),
		length: squash(characters(rest)), digit: when(unicode.IsDigit(text.FirstRune(e.text))),
		otherCase: when(g.at.prefix != "" && e.spelling < spellingAsTyped), capital: when(unicode.IsUpper(text.FirstRune(e.text))),
		innerCapital: when(strings.ContainsFunc(rest, unicode.IsUpper)),
		plural:       when(strings.HasSuffix(rest, "s")), past: when(strings.HasSuffix(e.text, "ed")), gerund: when(strings.HasSuffix(e.text, "ing")),
		leads: squash(min(e.leads, 50)), leadShare: share(e.leads, sum.leads, 0.3), leadRecent: e.leadRecent, alikeShare: share(e.alike, sum.alike, 0.5),
		own: squash(min(e.own, 500)) / 2, ownTexts: squash(min(e.ownTexts, 200)) / 2, ownShare: share(e.own, sum.own, 1), ownRecent: e.ownRecent,
		seen: squash(e.seen) / 2, seenTexts: squash(e.seenTexts), seenShare: share(e.seen, sum.seen, 1), seenRecent: e.seenRecent,
		inLastReply: e.inLastReply, inFile: e.inFile, typedUses: squash(e.typedUses),
		word: squash(e.word.weight) / 2, wordRepositories: squash(float32(e.word.repositories)), wordShare: share(e.word.weight, g.priorMass[0], 3),
		wordInReplies: squash(e.word.inReplies/10) / 2,
		pair:          squash(e.pair.weight), pairRepositories: squash(float32(e.pair.repositories)), pairShare: share(e.pair.weight, g.priorMass[1], 2),
		triple: squash(e.triple.weight), tripleShare: share(e.triple.weight, g.priorMass[2], 2),
		inOwn: e.tallies[inOwn].inputs(&sum.tallies[inOwn]), inReplies: e.tallies[inReplies].inputs(&sum.tallies[inReplies]),
		inTyped: e.tallies[inTyped].briefInputs(&sum.tallies[inTyped]), inFiles: e.tallies[inFiles].briefInputs(&sum.tallies[inFiles]),
	}
	if g.foreseen() {
		p, o := e.expected(), &in.outlook
		o.p, o.logP, o.closed, o.best = p, logChance(p), share(e.closed, p, 1e-6), share(p, g.sight.best, 1e-6)
		begun, longer := g.neighbours(e)
		o.begun, o.logBegun, o.longer = begun, logChance(p+begun), longer
	}
}
