package local

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/local/neural"
)

// rankedPool returns every whole prompt considered for the empty box, with its chance.
func (m *Model) rankedPool(view *View) *pool {
	if m.gathererFor(view); view.pool != nil {
		return view.pool
	}
	p := m.poolFor(view)
	shared := p.sceneInputs()
	starts := make([]neural.Pass, len(m.Guess))
	for i, net := range m.Guess {
		starts[i] = net.Start(shared)
	}
	var row []float32
	for i := range p.guesses {
		g := &p.guesses[i]
		row = p.guessInputs(row[:0], g)
		g.p, p.ranked = guessChance(m.Guess, starts, row), append(p.ranked, g)
	}
	slices.SortStableFunc(p.ranked, func(a, b *guess) int { return cmp.Compare(b.p, a.p) })
	view.pool = p
	return p
}

// worthShowing returns the likely guesses, and the stock answers as alternatives to them.
// While the occasion is on trial the stock answers are shown regardless, behind only what the person or the reply vouches for.
func (p *pool) worthShowing(bar bars) []*guess {
	var first, last []*guess
	onTrial := len(p.stock) > 0 && p.occasions < bar.trial
	for _, g := range p.ranked {
		switch {
		case g.p < bar.leastGuess:
		case !onTrial || g.sent > 1 || g.quoted:
			first = append(first, g)
		default:
			last = append(last, g)
		}
	}
	if len(first) > 0 || onTrial {
		for _, at := range p.stock {
			first = append(first, &p.guesses[at])
		}
	}
	return p.habitFirst(append(first, last...))
}

// habitFirst puts the person's usual prompt ahead of a best guess that is only its start. The start is always
// a little likelier to be right, but someone who always writes "yes, and run them" expects all of it.
func (p *pool) habitFirst(shown []*guess) []*guess {
	const fewestSent, usualShare = 3, 0.75
	if len(shown) == 0 || shown[0].sent > 0 {
		return shown
	}
	start := shown[0]
	for _, g := range p.ranked {
		if g.sent < max(fewestSent, usualShare*start.began) {
			continue
		}
		if rest, begins := cutFold(g.text, start.text); begins && !inWord(firstRune(rest)) {
			return slices.Insert(shown, 0, g)
		}
	}
	return shown
}

// guessChance averages several networks, each started on the scene's inputs, since there are few empty prompts to fit one on.
func guessChance(nets []neural.Net, starts []neural.Pass, row []float32) float32 {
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
const GuessInputs = 2*likenessCount + int(intentCount) + 19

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
		when(telling && mentions(p.asked, word)), when(telling && mentions(p.closing, word)), when(expected), when(g.stock),
		rate(alike[byAge], p.total[byAge]), rate(alike[bySituation], p.total[bySituation]), rate(alike[byKinds], p.total[byKinds]),
		share(g.hits[byAge], alike[byAge]+g.hits[byAge]*when(g.intent == otherIntent), 0.5),
	)
}
