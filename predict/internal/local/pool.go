package local

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

// The ways in which an earlier prompt's moment can be like the present one.
const (
	byAge = iota
	byRecency
	byLastFew
	byConversation
	byKinds
	byEnding
	byPrevious
	byPreviousOpening
	bySituation
	likenessCount
)

type likenesses [likenessCount]float32

func (l *likenesses) add(other *likenesses) {
	for i, x := range other {
		l[i] += x
	}
}

// A guess is a whole prompt that could be offered on the empty box.
type guess struct {
	text     string
	key      key
	intent   intent
	hits     likenesses // earlier prompts that began with it
	began    float32    // their number
	capitals float32    // those of them that had a capital, weighed by recency
	sent     float32    // those that were nothing more
	recent   float32
	prior    float32
	quoted   bool // the reply tells the person to send it
	stock    bool
	p        float32
}

// A pool is the guesses for one turn, and how the person's earlier prompts bear on them.
type pool struct {
	view      *View
	guesses   []guess
	byKey     map[key]int
	stock     []int    // the guesses that are stock answers, best first
	ranked    []*guess // likeliest first
	occasions int      // the person's recent prompts that had the same occasion
	total     likenesses
	intents   [intentCount]likenesses
	repeats   likenesses // prompts that were sent more than once
	capitals  float32
	prompts   float32

	asked, closing string // of the reply, in lower case
}

const (
	poolPrompts   = 500
	longestOnce   = 40 // bytes; a longer prompt is a guess only once repeated, or just after it was sent
	justSent      = 3
	longestCommon = 24 // tokens compared between a guess and a prompt
)

func (m *Model) poolFor(view *View) *pool {
	p := &pool{view: view, byKey: map[key]int{}}
	m.eachRecent(view, func(h *history, s *sent, age int) {
		b := &h.habits[s.habit]
		if h == m.history && !m.knowsCommand(s.text, view.scene.Host) {
			return
		}
		if b.count > 1 || len(s.text) <= longestOnce || age < justSent {
			p.offer(s.text)
		}
		// A command or an answer is a whole prompt even if this person has always added to it.
		if s.intent == commanding && s.text[0] == '/' || s.intent == agreeing && view.cue.is(question|offer) {
			_, start := intentOf(s.text)
			p.offer(start)
		}
	})
	for _, whole := range m.Prior.wholes {
		if view.book == &english || stockWords()[firstToken(whole.Text).key] {
			if g := p.offer(whole.Text); g != nil {
				g.prior = whole.Weight
			}
		}
	}
	for _, text := range []string{view.book.yes, view.book.carryOn, view.book.commit} {
		p.offer(text)
	}
	p.readReply()
	for _, text := range view.stockAnswers() {
		if at := p.place(text); at >= 0 {
			p.guesses[at].stock, p.stock = true, append(p.stock, at)
		}
	}
	m.eachRecent(view, p.weigh)
	for i := range p.guesses {
		p.guesses[i].text = p.spell(&p.guesses[i])
	}
	return p
}

// eachRecent visits the newest prompts that may be offered in the view's project, newest first.
func (m *Model) eachRecent(view *View, visit func(h *history, s *sent, age int)) {
	age := 0
	for _, h := range []*history{view.unlearnt, m.history} {
		for i := len(h.prompts) - 1; i >= max(0, len(h.prompts)-8*poolPrompts) && age < poolPrompts; i-- {
			if s := &h.prompts[i]; m.fits(&h.habits[s.habit], view.project) {
				visit(h, s, age)
				age++
			}
		}
	}
}

// offer adds a prompt to the pool unless it may not be shown. The result lasts until the next call.
func (p *pool) offer(prompt string) *guess {
	if at := p.place(prompt); at >= 0 {
		return &p.guesses[at]
	}
	return nil
}

// place is offer with the guess's index, or -1.
func (p *pool) place(prompt string) int {
	text := bare(prompt)
	length := utf8.RuneCountInString(text)
	if length < ShortestGhost || length > candidate.LongestGhost || strings.ContainsFunc(text, breaksLine) {
		return -1
	}
	hash, tokens := key(hashStart), 0
	eachToken(text, func(t token, _ int) {
		if tokens++; tokens <= longestCommon {
			hash = mix(hash, t.key)
		}
	})
	at, known := p.byKey[hash]
	if !known {
		if endsConversation(text) || isOpener(text) {
			return -1
		}
		at, p.byKey[hash] = len(p.guesses), len(p.guesses)
		what, _ := intentOf(text)
		p.guesses = append(p.guesses, guess{text: text, key: keyOf(text), intent: what})
	}
	return at
}

var openers = phrases("can you|could you|can we|please|the|and|but|also|now|let's|lets|i want|i think|what|how|why|can|for|this|that")

// isOpener reports whether text only starts a prompt, though someone once sent it by itself.
func isOpener(text string) bool { return slices.Contains(openers, Fold(text)) }

var (
	quotedCommand = regexp.MustCompile("`(/[a-z][a-z0-9:_-]+(?: [\\w.-]+)?)`")
	quotedAnswer  = regexp.MustCompile("(?i)\\b(?:say|type|reply|respond)(?: with)? \\**[\"“'`]([\\pL ]{3,30})[\"”'`]")
)

func (p *pool) readReply() {
	reply, _ := chat.Reply(p.view.scene.Turns)
	summary := tail(strings.TrimSpace(reply.Content), summaryBytes)
	p.closing = Fold(tail(summary, closingBytes))
	p.asked = lastQuestion(p.closing)
	for _, match := range slices.Concat(quotedCommand.FindAllStringSubmatch(summary, 2), quotedAnswer.FindAllStringSubmatch(summary, 2)) {
		if g := p.offer(match[1]); g != nil {
			g.quoted = true
		}
	}
}

// situation is the one kind that matters most.
func (c cue) situation() kind {
	return c.first(firstPrompt, noReply, cutShort, asksCommit, offer, question, committed, edit)
}

func (p *pool) weigh(h *history, s *sent, age int) {
	v := p.view
	slow, ending := fade(age, 100), v.cue.likeness(s.cue)
	like := likenesses{
		byAge:             slow,
		byRecency:         fade(age*age, 200),
		byLastFew:         fade(age*age*age, 20),
		byConversation:    when(s.conversation == v.conversation) * fade(age, 20),
		byKinds:           slow * v.cue.resemblance(s.cue),
		byEnding:          ending * ending * ending,
		byPrevious:        slow * when(s.previous.whole == v.previous.whole),
		byPreviousOpening: slow * when(s.previous.opening == v.previous.opening),
		bySituation:       slow * when(s.cue.situation() == v.cue.situation()),
	}
	p.prompts++
	if h != v.unlearnt && s.cue.occasion() == v.cue.occasion() {
		p.occasions++
	}
	p.total.add(&like)
	p.intents[s.intent].add(&like)
	if h.habits[s.habit].count > 1 && !s.ends {
		p.repeats.add(&like)
	}
	capital := when(unicode.IsUpper(firstRune(s.text))) * like[byRecency]
	p.capitals += capital

	hash, length := key(hashStart), len(bare(s.text))
	for at := int(s.start); at < int(s.start)+longestCommon && h.stream.keys[at] != edge; at++ {
		hash = mix(hash, h.stream.keys[at])
		i, ok := p.byKey[hash]
		if !ok {
			continue
		}
		g := &p.guesses[i]
		g.hits.add(&like)
		g.began, g.capitals, g.recent = g.began+1, g.capitals+capital, max(g.recent, fade(age, 5))
		g.sent += when(length == len(g.text))
	}
}

// capitalChance is how likely the person is to start g with a capital.
func (p *pool) capitalChance(g *guess) float32 {
	const general = 0.3 // the weight of their habit across all prompts
	return (g.capitals + general*share(p.capitals, p.total[byRecency], 0.01)) / (g.hits[byRecency] + general)
}

func (p *pool) spell(g *guess) string {
	r, size := utf8.DecodeRuneInString(g.text)
	switch {
	case g.intent == otherIntent && g.sent > 0, unicode.IsUpper(firstRune(g.text[size:])):
		return g.text
	case len(p.view.changed) > 0 && strings.HasPrefix(g.text, shortName(p.view.changed[0])):
		return g.text
	case p.capitalChance(g) > 0.5:
		return string(unicode.ToUpper(r)) + g.text[size:]
	}
	return string(unicode.ToLower(r)) + g.text[size:]
}
