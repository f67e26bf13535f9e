package local

import (
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

// A sight sums up what the typing model can see from a cursor.
type sight struct {
	known float32 // the share of its paths through the cursor that it followed further
	best  float32 // the chance of its likeliest token
	words []*evidence
}

// leastKnown is how much the typing model must have seen past a cursor for its chances to count there.
const leastKnown = 0.3

func (g *gatherer) foreseen() bool { return g.sight.known >= leastKnown }

// expected is the typing model's chance that the token comes next.
func (e *evidence) expected() float32 { return e.closed + e.open }

// fromOutlook regroups the typing model's paths, which follow its own tokens, by the token of ours that each starts with.
func (g *gatherer) fromOutlook() {
	c := g.at
	g.sight = sight{words: g.sight.words[:0]}
	var known, unknown float32
	for _, path := range g.outlook.Starting(c.shown) {
		rest := path.Text[len(c.shown):]
		if rest == "" && path.Open && c.prefix == "" {
			unknown += path.P
			continue
		}
		if c.shown != "" && (rest == "" || joins(c.shown, rest)) {
			continue // the word before the cursor goes on
		}
		known += path.P
		if text := c.prefix + rest; text != "" && text != " " {
			g.expect(text, path)
		}
	}
	if g.sight.known = share(known, known+unknown, 1e-9); !g.foreseen() {
		known = 0
	}
	for _, e := range g.sight.words {
		e.closed, e.open = when(known > 0)*share(e.closed, known, 1e-9), when(known > 0)*share(e.open, known, 1e-9)
		g.sight.best = max(g.sight.best, e.expected())
	}
}

// joins reports whether after goes on with the word that before ends in.
func joins(before, after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	return text.InWord(text.LastRune(before)) && (text.InWord(next) || text.Lower(next) == '\'' && text.InWord(text.FirstRune(after[size:])))
}

// expect credits a path to the token that text starts with.
func (g *gatherer) expect(text string, path candidate.Path) {
	t := firstToken(text)
	if t.key == edge && !strings.HasPrefix(text, "\n") || !utf8.ValidString(t.text) {
		return
	}
	ends := len(t.text) < len(strings.TrimPrefix(text, " ")) || !isWord(t.text)
	if !ends && !path.Open {
		return
	}
	t.spaced = t.spaced || g.at.spaced
	e := g.entry(t, spellingSeen)
	if e == nil {
		return
	}
	if e.expected() == 0 {
		g.sight.words = append(g.sight.words, e)
	}
	if ends {
		e.closed += path.P
	} else {
		e.open += path.P
	}
	if path.P > e.likeliest && e.spelling%spellingAsTyped == spellingSeen {
		e.text, e.likeliest = t.text, path.P
	}
}

// neighbours returns the chance of the typing model's unfinished starts of a word, and of the longer words that it starts.
func (g *gatherer) neighbours(e *evidence) (begun, longer float32) {
	if !isWord(e.text) {
		return 0, 0
	}
	for _, other := range g.sight.words {
		if other == e || other.spaced != e.spaced || other.text == "" {
			continue
		}
		if _, ok := text.CutFold(e.text, other.text); ok {
			begun += other.open
		} else if _, ok := text.CutFold(other.text, e.text); ok {
			longer += other.expected()
		}
	}
	return begun, longer
}

// mayBeHalfAWord reports whether only the typing model knows a token, and it has not seen a word end there.
func (e *evidence) mayBeHalfAWord() bool {
	return e.open > e.closed && e.own+e.seen+e.inFile+e.typedUses+e.word.weight+e.leads == 0
}

// outlookInputs is what the typing model makes of a whole option.
type outlookInputs struct {
	whole, logWhole, closed float32 // it goes on with all of it, and ends a word there
	start, logStart, reach  float32 // it goes on with as much as was looked at, and that share of it
	longer                  float32 // its last word goes on
	begun                   float32
}

func outlookOn(outlook candidate.Outlook, ghost string) (in outlookInputs) {
	if len(outlook.Paths) == 0 {
		return in
	}
	for _, path := range outlook.Paths {
		rest, holds := strings.CutPrefix(path.Text, ghost)
		switch {
		case holds && joins(ghost, rest):
			in.longer += path.P
		case holds:
			in.whole, in.closed = in.whole+path.P, in.closed+path.P*when(rest != "")
		case path.Open && strings.HasPrefix(ghost, path.Text):
			in.start, in.reach = in.start+path.P, in.reach+path.P*float32(len(path.Text))/float32(len(ghost))
		}
	}
	in.start += in.whole
	in.reach, in.closed = share(in.reach+in.whole, in.start, 1e-6), share(in.closed, in.whole, 1e-6)
	in.logWhole, in.logStart, in.begun = logChance(in.whole), logChance(in.start), squash(1e6*outlook.Begun)/4
	return in
}
