package local

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

// A cursor is a place in a prompt where the next token is to be predicted.
type cursor struct {
	tokens []token // the finished ones
	keys   []key   // theirs, after contextSize edges
	prefix string  // the start of the next token, if that is a word
	spaced bool    // a space was typed before it
	leads  []lead
	shown  string // the ghost text that leads here from what is typed
}

// fresh reports whether nothing of the next token is known.
func (c *cursor) fresh() bool { return c.prefix == "" && !c.spaced }

// The texts in which a context is looked up.
const (
	inOwn = iota
	inReplies
	inTyped
	inFiles
	sourceCount
)

// A tally sums the places in one source that follow the cursor's context.
type tally struct {
	counts  [3]float32 // matching at least 1, 2 and 4 tokens
	longest float32
	weight  float32 // long and recent matches count for more
	near    float32 // in this conversation's prompts, or in the last reply
	recent  float32 // 1 for the newest text, falling with age
}

func (t *tally) add(matched int, recent, near float32) {
	t.counts[0]++
	if matched >= 2 {
		t.counts[1]++
	}
	if matched >= 4 {
		t.counts[2]++
	}
	m := float32(matched)
	t.longest, t.recent = max(t.longest, m), max(t.recent, recent)
	t.weight += m * m * (0.3 + recent)
	t.near += near
}

// evidence is everything that speaks for one next token, or the sum over all of them.
type evidence struct {
	token
	spelling int // how trustworthy the letter case of its text is
	tallies  [sourceCount]tally

	leads, leadRecent float32
	alike             float32 // prompts that began this way, weighed by how alike the reply before them was

	own, ownTexts, ownRecent       float32
	seen, seenTexts, seenRecent    float32
	inLastReply, inFile, typedUses float32
	word, pair, triple             *priorRun

	closed, open float32 // the typing model's chance of it, where that saw the word end and where it did not look
	likeliest    float32 // of the path that spelt it

	rough, p float32
}

// A gatherer collects the evidence at a cursor. It is reused from key to key.
type gatherer struct {
	*Model
	view  *View
	at    *cursor
	found []evidence
	slots [1024]uint16 // by hashed token, one more than its index in found
	sum   evidence
	ranks []*evidence

	priorMass [3]float32 // of the words, pairs and triples found
	tokens    []token
	keys      []key
	outlook   candidate.Outlook
	sight     sight
}

// How far each origin's letter case is trusted. Each matching token adds spellingPerMatch.
const (
	spellingSeen     = 1
	spellingPrior    = 14
	spellingOwn      = 15
	spellingLead     = 100
	spellingPerMatch = 6
	spellingAsTyped  = 1000
	mostFound        = 400
)

// entry returns the evidence for t, or nil if t cannot come next.
func (g *gatherer) entry(t token, spelling int) *evidence {
	switch c := g.at; {
	case c.prefix != "":
		if _, ok := text.CutFold(t.text, c.prefix); !ok {
			return nil
		}
		if agrees(t.text, c.prefix) {
			spelling += spellingAsTyped
		}
		t.spaced = c.spaced
	case c.spaced && !t.spaced:
		return nil
	}
	slot := int(mix(t.key, 0)) & (len(g.slots) - 1)
	for ; g.slots[slot] != 0; slot = (slot + 1) % len(g.slots) {
		if e := &g.found[g.slots[slot]-1]; e.key == t.key && e.spaced == t.spaced {
			if spelling > e.spelling {
				e.text, e.spelling = t.text, spelling
			}
			return e
		}
	}
	if len(g.found) == mostFound {
		return nil
	}
	g.found = append(g.found, evidence{token: t, spelling: spelling})
	g.slots[slot] = uint16(len(g.found))
	return &g.found[len(g.found)-1]
}

// agrees reports whether text starts with prefix in the same case, but for a capital that may start a sentence.
func agrees(text, prefix string) bool {
	typed, size := utf8.DecodeRuneInString(prefix)
	known, knownSize := utf8.DecodeRuneInString(text)
	return (typed == known || unicode.IsUpper(typed)) && strings.HasPrefix(text[knownSize:], prefix[size:])
}

func (g *gatherer) count(source int, t token, spelling, matched int, recent, near float32) *evidence {
	e := g.entry(t, spelling+spellingPerMatch*matched)
	if e != nil {
		e.tallies[source].add(matched, recent, near)
		g.sum.tallies[source].add(matched, recent, near)
	}
	return e
}

func (g *gatherer) gather(at *cursor) {
	g.at, g.found, g.sum = at, slices.Grow(g.found[:0], mostFound), evidence{} // entries never move
	clear(g.slots[:])
	var initial rune
	if at.prefix != "" {
		initial = text.FirstRune(at.prefix)
	}
	g.fromLeads()
	for _, h := range g.histories(g.view) {
		g.fromHistory(h, initial)
	}
	g.fromReading(inReplies, g.view.replies, initial)
	g.fromReading(inFiles, g.view.files, initial)
	g.fromTyped()
	g.fromPrior(initial)
	if at.prefix != "" {
		g.fromLexicons()
	}
	g.fromOutlook()
}

func firstToken(written string) token {
	rest := strings.TrimPrefix(written, " ")
	if rest == "" || unicode.IsSpace(text.FirstRune(rest)) || breaksLine(text.FirstRune(rest)) {
		return token{key: edge}
	}
	word := rest[:text.TokenLength(rest)]
	return token{word, keyOf(word), len(rest) < len(written)}
}

func (g *gatherer) fromLeads() {
	for _, l := range g.at.leads {
		if e := g.entry(firstToken(l.rest), spellingLead); e != nil {
			e.leads, e.leadRecent = e.leads+l.count, max(e.leadRecent, l.recent)
			g.sum.leads += l.count
		}
	}
}

func fade(age, halfway int) float32 { return float32(halfway) / float32(halfway+age) }

func when(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

func (g *gatherer) fromHistory(h *history, initial rune) {
	v := g.view
	h.stream.search(g.at.keys, initial, 1, func(at, matched int) {
		prompt := h.stream.place(at).text.at()
		s := &h.prompts[prompt]
		t := h.stream.token(at, s.text)
		if !belongs(s.project, v.project) && !g.isCommon(t.key) && !g.fits(&h.habits[s.habit], v.project) {
			return
		}
		if s.isCommand && h == g.history && !g.knowsCommand(s.text, v.scene.Host) {
			return
		}
		e := g.count(inOwn, t, spellingOwn, matched, fade(len(h.prompts)-1-prompt, 12), when(s.conversation == v.conversation))
		if e != nil && matched > len(g.at.tokens) && at-int(s.start) == len(g.at.tokens) {
			alike := v.cue.Resemblance(s.cue) + when(s.previous.whole == v.previous.whole)
			e.alike, g.sum.alike = e.alike+alike, g.sum.alike+alike
		}
	})
}

func (g *gatherer) fromReading(source int, r *reading, initial rune) {
	r.stream.search(g.at.keys, initial, 1, func(at, matched int) {
		read := r.stream.place(at).text.at()
		t, age := r.stream.token(at, r.texts[read]), len(r.texts)-1-read
		g.count(source, t, spellingSeen, matched, fade(age, 2), when(age == 0))
	})
}

func (g *gatherer) fromTyped() {
	c := g.at
	last := len(c.keys) - 1
	for i, t := range c.tokens {
		before, matched := i+contextSize-1, 0
		for matched < min(before, longestMatch) && c.keys[before-matched] == c.keys[last-matched] {
			matched++
		}
		if matched > 0 {
			g.count(inTyped, t, spellingOwn, matched, fade(len(c.tokens)-i, 20), 0)
		}
		if c.prefix != "" {
			if e := g.entry(t, spellingOwn+1); e != nil {
				e.typedUses++
			}
		}
	}
}

const (
	priorSuccessors = 5
	wordsFromShelf  = 8
)

func (g *gatherer) fromPrior(initial rune) {
	keys := g.at.keys
	for n := 1; n <= 2; n++ {
		room := priorSuccessors
		for at := g.Prior.run(keys[len(keys)-n:]...).longer; at != 0 && room > 0; at = g.Prior.runs[at].rival {
			if mayStart(g.Prior.runs[at].initial, initial) && g.entry(g.Prior.last(at), spellingPrior+n) != nil {
				room--
			}
		}
	}
}

func mayStart(first byte, initial rune) bool {
	return initial == 0 || initial >= utf8.RuneSelf || first|0x20 == byte(initial)|0x20
}

// fromLexicons offers the words that start with the prefix, whatever came before.
func (g *gatherer) fromLexicons() {
	prefix := g.at.prefix
	for _, at := range g.Prior.starting(prefix) {
		g.entry(g.Prior.last(at), spellingPrior)
	}
	for _, h := range g.histories(g.view) {
		g.fromLexicon(&h.lexicon, spellingOwn)
	}
	g.fromLexicon(&g.view.replies.lexicon, spellingSeen)
	g.fromLexicon(&g.view.files.lexicon, spellingSeen)
}

// fromLexicon takes the most recent words, and older ones that were used more than those were on average.
func (g *gatherer) fromLexicon(l *lexicon, spelling int) {
	var taken, uses int32
	for _, at := range slices.Backward(l.byPrefix.near(g.at.prefix)) {
		w := &l.words[at]
		if taken >= wordsFromShelf && w.count*taken <= uses || !g.isAtHome(w, g.view) {
			continue
		}
		if g.entry(token{text: w.text, key: w.key}, spelling) != nil {
			taken, uses = taken+1, uses+w.count
		}
	}
}
