package store

import (
	"slices"
	"strconv"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/digest"
)

// A thread works out the keys of a conversation's prompts from a stream of turns, of which it keeps only the last few.
type thread struct {
	chat.Conversation // without turns
	cue               Cue
	named             bool
	clock             time.Time // for a prompt that states no time: that of the one before

	position int
	repeats  map[hash]int // by text, and by text and time
	previous *Sent        // nil at the start and after a paste
	reply    string       // the opening of the last turn, if that is a reply

	prompts       []*Sent // not yet taken
	recent        []chat.Turn
	recentPrompts []*Sent // one for each user turn in recent; nil for a paste
}

func newThread(c chat.Conversation, cue Cue) *thread {
	c.Turns = nil
	return &thread{Conversation: c, cue: cue, named: true, repeats: map[hash]int{}}
}

// threadOf reads a conversation whose prompts before from only need counting.
func threadOf(c chat.Conversation, from int, cue Cue) *thread {
	t := newThread(c, cue)
	from = min(from, len(c.Turns))
	start := from // of the exchange before from, which the first prompt's key depends on
	for start > 0 {
		if start--; c.Turns[start].Role == chat.User {
			break
		}
	}
	for i, turn := range c.Turns {
		if c.Busy && i == len(c.Turns)-1 {
			turn.Status = chat.Unfinished
		}
		switch {
		case i >= start:
			t.take(turn)
		case turn.Role == chat.User:
			t.count(typedText(turn.Content), turn.Time)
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

func (t *thread) take(turn chat.Turn) {
	if turn.Role == chat.User {
		t.takePrompt(turn)
	} else {
		t.takeReply(turn)
	}
	t.recent = append(t.recent, turn)
	if len(t.recentPrompts) > digest.Kept {
		t.recent = slices.Delete(t.recent, 0, lastPromptsStart(t.recent))
		t.recentPrompts = slices.Delete(t.recentPrompts, 0, 1)
	}
}

func (t *thread) takeReply(turn chat.Turn) {
	t.reply = openingOf(turn.Content)
	whole := len(t.reply) == opening
	if p := t.previous; p != nil && p.Key.Answer == 0 && t.reply != "" && (whole || turn.Status != chat.Unfinished) {
		p.Key.Answer, p.Key.Named = hashOf(t.reply), p.Key.Named && !whole
	}
}

func (t *thread) takePrompt(turn chat.Turn) {
	text := typedText(turn.Content)
	inAll, atOnce := t.count(text, turn.Time)
	if !turn.Time.IsZero() {
		t.clock = turn.Time
	}
	var p *Sent
	if text != "" {
		text = redact.Text(text)
		p = &Sent{
			Prompt: candidate.Prompt{Text: text, Cue: t.cue(t.recent), Project: t.Root, Host: t.Host, Conversation: t.ID, Time: t.clock},
			Key:    Key{Slot: hashOf(t.ID, text, strconv.Itoa(inAll)), First: t.position == 1, Named: t.named && len(t.reply) < opening},
		}
		if t.previous != nil {
			p.Previous, p.Key.After, t.previous.Key.Next = t.previous.Text, t.previous.Key.Slot, hashOf(text)
		}
		if !turn.Time.IsZero() {
			p.Key.Moment = hashOf(text, strconv.FormatInt(turn.Time.UnixMilli(), 10), strconv.Itoa(atOnce))
			p.Key.Precise = isPrecise(turn.Time)
		}
		p.Key.Script = hashOf(text, strconv.Itoa(t.position), p.Previous, t.reply)
		t.prompts = append(t.prompts, p)
	}
	t.previous, t.reply, t.recentPrompts = p, "", append(t.recentPrompts, p)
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

func (t *thread) lastExchanges() []exchange {
	var exchanges []exchange
	for i, d := range digest.Of(t.recent) {
		if p := t.recentPrompts[i]; p != nil {
			exchanges = append(exchanges, exchangeOf(*p, d))
		}
	}
	return exchanges
}
