package local

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/local/neural"
)

// rankedGuesses returns every whole prompt considered for the empty box, best first.
func (m *Model) rankedGuesses(view *View) []guess {
	m.gathererFor(view)
	if view.guesses != nil {
		return view.guesses
	}
	p := m.poolFor(view)
	shared := p.sceneInputs()
	var starts []neural.Pass
	for _, net := range m.Guess {
		starts = append(starts, net.Start(shared))
	}
	var row []float32
	for i := range p.guesses {
		g := &p.guesses[i]
		row = p.guessInputs(row[:0], g)
		g.p = GuessChance(m.Guess, starts, row)
	}
	slices.SortStableFunc(p.guesses, func(a, b guess) int { return cmp.Compare(b.p, a.p) })
	view.guesses = p.guesses
	return view.guesses
}

// GuessChance averages several networks, each started on the scene's inputs, since there are few empty prompts to fit one on.
func GuessChance(nets []neural.Net, starts []neural.Pass, row []float32) float32 {
	var sum float32
	for i, net := range nets {
		pass := starts[i]
		net.Finish(&pass, row)
		sum += pass.Out[0]
	}
	return neural.Sigmoid(sum / float32(len(nets)))
}

func (p *pool) sceneInputs() []float32 {
	v := p.view
	in := []float32{squash(p.prompts) / 2, squash(float32(min(len(v.scene.Turns), 200))) / 2}
	for i := range kindCount {
		in = append(in, when(v.cue.is(1<<i)))
	}
	for _, by := range []int{byAge, byRecency, bySituation} {
		in = append(in, share(p.repeats[by], p.total[by], 2))
	}
	previous, _ := chat.Last(v.scene.Turns, chat.User)
	before, _ := intentOf(previous.Content)
	for what := agreeing; what < intentCount; what++ {
		in = append(in, when(before == what))
	}
	return append(in, squash(float32(min(len(previous.Content), 1000))/10)/2, when(lastRune(previous.Content) == '?'),
		when(lastRune(p.closing) == '?'), squash(float32(len(p.asked))/10))
}

// GuessInputs is how many inputs describe one guess.
const GuessInputs = 2*likenessCount + int(intentCount) + 18

// rate spreads small shares out, where the differences matter.
func rate(part, whole float32) float32 { return squash(30 * share(part, whole, 1)) }

func (p *pool) guessInputs(in []float32, g *guess) []float32 {
	for by, hits := range g.hits {
		in = append(in, squash(2*hits), rate(hits, p.total[by]))
	}
	for what := range intentCount {
		in = append(in, when(g.intent == what))
	}
	var alike likenesses
	if g.intent != otherIntent {
		alike = p.intents[g.intent]
	}
	capital := p.capitalChance(g)
	if !unicode.IsUpper(firstRune(g.text)) {
		capital = 1 - capital
	}
	first := firstToken(g.text)
	word := []string{Fold(first.text)}
	telling := len(first.text) > 3
	c := p.view.cue
	expected := g.intent == agreeing && c.is(offer) || g.intent == continuing && c.is(cutShort) ||
		g.intent == committing && c.is(edit|asksCommit) && !c.is(committed) || g.intent == pushing && c.is(committed|asksPush) && !c.is(pushed)
	return append(in,
		squash(g.began), squash(g.sent), when(g.sent > 1), share(g.sent, g.began, 0.1), g.recent, squash(g.prior)/2, when(g.quoted),
		squash(float32(utf8.RuneCountInString(g.text)))/2, when(len(first.text) == len(g.text)), capital, when(g.key == p.view.previous.whole),
		when(telling && mentions(p.asked, word)), when(telling && mentions(p.closing, word)), when(expected),
		rate(alike[byAge], p.total[byAge]), rate(alike[bySituation], p.total[bySituation]), rate(alike[byKinds], p.total[byKinds]),
		share(g.hits[byAge], alike[byAge]+g.hits[byAge]*when(g.intent == otherIntent), 0.5),
	)
}
