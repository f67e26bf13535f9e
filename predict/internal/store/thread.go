package store

import (
	"slices"
	"strconv"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/digest"
	"predict-lsp/predict/internal/privacy"
)

// A thread works out the keys of a conversation's prompts from a stream of turns, of which it keeps only the last few.
type thread struct {
	chat.Conversation // without turns
	pass              privacy.Pass
	cue               Cue
	named             bool
	clock             time.Time // for a prompt that states no time: that of the one before

	position int
	repeats  map[hash]int // by text, and by text and time
	previous *Sent        // nil at the start, and after a prompt that is not kept
	identity string       // of previous
	reply    string       // the opening of the last turn, if that is a reply

	prompts       []*Sent     // not yet taken
	recent        []chat.Turn // a withheld one is empty
	recentPrompts []*Sent     // one for each user turn in recent; nil for one that is not kept
}

func newThread(c chat.Conversation, pass privacy.Pass, cue Cue) *thread {
	c.Turns = nil
	return &thread{Conversation: c, pass: pass, cue: cue, named: true, repeats: map[hash]int{}}
}

// threadOf reads a conversation up to a turn. Its prompts before from only need counting.
func threadOf(shared privacy.Shared, from, to int, cue Cue) *thread {
	t := newThread(shared.About(), shared.Pass, cue)
	start := 0 // of the exchange before from, which the first prompt's key depends on
	for i, turn := range shared.Turns()[:from] {
		if turn.Role == chat.User {
			start = i
		}
	}
	for i, turn := range shared.Turns()[:to] {
		if t.Busy && i == len(shared.Turns())-1 {
			turn.Status = chat.Unfinished
		}
		switch {
		case i >= start:
			t.take(turn, shared.Withholds(i))
		case turn.Role == chat.User:
			t.count(privacy.Typed(turn.Content), turn.Time)
		}
		if i < from {
			t.prompts = nil
		}
	}
	return t
}

// count returns how often text has now been sent, in all and at that time.
func (t *thread) count(text string, at time.Time) (inAll, atOnce int) {
	t.position++
	byText := hashOf(text)
	t.repeats[byText]++
	// A coarse clock can give one time to several sends. A precise time that comes again is a turn written out twice.
	if atOnce = 1; !at.IsZero() && !isPrecise(at) {
		byTime := byText ^ hash(at.Unix()+1)
		t.repeats[byTime]++
		atOnce = t.repeats[byTime]
	}
	return t.repeats[byText], atOnce
}

func isPrecise(at time.Time) bool { return at.UnixMilli()%1000 != 0 }

func (t *thread) take(turn chat.Turn, withheld bool) {
	if turn.Role == chat.User {
		t.takePrompt(turn, withheld)
	}
	if withheld {
		turn = chat.Turn{Role: turn.Role}
	}
	if turn.Role != chat.User {
		t.takeReply(turn)
	}
	t.recent = append(t.recent, turn)
	if len(t.recentPrompts) > digest.Kept {
		t.recent = slices.Delete(t.recent, 0, lastPromptsStart(t.recent, digest.Kept))
		t.recentPrompts = slices.Delete(t.recentPrompts, 0, 1)
	}
}

func (t *thread) takeReply(turn chat.Turn) {
	t.reply = openingOf(turn.Content)
	whole := len(t.reply) == opening
	if p := t.previous; p != nil && p.key.Answer == 0 && t.reply != "" && (whole || turn.Status != chat.Unfinished) {
		p.key.Answer, p.key.Named = hashOf(t.reply), p.key.Named && !whole
		p.telling = len(t.reply) >= tellingReply
	}
}

func (t *thread) takePrompt(turn chat.Turn, withheld bool) {
	typed := privacy.Typed(turn.Content)
	inAll, atOnce := t.count(typed, turn.Time)
	if !turn.Time.IsZero() {
		t.clock = turn.Time
	}
	placed := func(text string) Key {
		key := Key{Slot: hashOf(t.ID, text, strconv.Itoa(inAll))}
		if !turn.Time.IsZero() {
			key.Moment = hashOf(text, strconv.FormatInt(turn.Time.UnixMilli(), 10), strconv.Itoa(atOnce))
			key.Precise = isPrecise(turn.Time)
		}
		return key
	}
	var p *Sent
	var identity string
	if typed != "" && !withheld {
		identity = privacy.Masked(typed)
		p = &Sent{
			text: t.pass.Prompt(typed), key: placed(identity), stated: turn.Time, dir: t.Dir,
			about: candidate.Prompt{Cue: t.cue(t.recent), Project: t.Root, Host: t.Host, Conversation: t.ID, Time: t.clock},
		}
		if identity != typed {
			p.plain = placed(typed)
		}
		if t.previous != nil {
			p.about.Previous, p.key.After, t.previous.key.Next = t.previous.text.String(), t.previous.key.Slot, hashOf(identity)
		}
		p.key.First, p.key.Named = t.position == 1, t.named && len(t.reply) < opening
		p.key.Script = hashOf(identity, strconv.Itoa(t.position), t.identity, t.reply)
		t.prompts = append(t.prompts, p)
	}
	t.previous, t.identity, t.reply, t.recentPrompts = p, identity, "", append(t.recentPrompts, p)
}

// takePrompts hands over the prompts read so far. Until the end, it keeps the newest, whose key is not complete.
func (t *thread) takePrompts(atEnd bool) []Sent {
	ready := len(t.prompts)
	if !atEnd {
		ready = max(0, ready-1)
	}
	var prompts []Sent
	for _, p := range t.prompts[:ready] {
		prompts = append(prompts, *p)
	}
	t.prompts = slices.Delete(t.prompts, 0, ready)
	return prompts
}

func (t *thread) lastExchanges(n int) []exchange {
	turns, prompts := slices.Clone(t.recent[lastPromptsStart(t.recent, n):]), t.recentPrompts[max(0, len(t.recentPrompts)-n):]
	for i, turn := range turns {
		if turns[i] = t.pass.Turn(turn); turn.Role == chat.User && privacy.Typed(turn.Content) == "" {
			turns[i].Content = ""
		}
	}
	var exchanges []exchange
	for i, d := range digest.Of(turns) {
		if p := prompts[i]; p != nil {
			exchanges = append(exchanges, exchangeOf(t.pass, *p, Digest{d.Goal, d.Result, d.Gaps}))
		}
	}
	return exchanges
}
