package predict

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Request asks what follows the cursor.
type Request struct {
	Text      []byte // the document, as last given to SetText; only borrowed
	Cursor    int    // a byte offset
	Invoked   bool   // the person asked by hand
	WhileBusy bool   // an empty prompt may be held until the reply ends
}

// A Suggestion is a candidate that is shown.
type Suggestion struct {
	ID     string  `json:"-"`
	Text   string  `json:"text"` // the whole prompt, typed part included
	Ghost  string  `json:"-"`    // what accepting it inserts at the cursor
	P      float64 `json:"p"`
	Source string  `json:"source"`
}

// Dropped is a candidate that was kept back.
type Dropped struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// An Answer is up to three suggestions, best first, or why there are none. Its JSON is that of predict --json.
type Answer struct {
	AtPrompt    bool         `json:"-"` // the cursor is at the end of the prompt
	Typed       string       `json:"-"`
	Gap         string       `json:"-"` // the space that must come before a prompt begun at the cursor
	Suggestions []Suggestion `json:"candidates"`
	Dropped     []Dropped    `json:"dropped"`
	Reason      string       `json:"reason"`
	Message     string       `json:"message,omitempty"`
}

// A Wait gives the answer to a request that is held. It fails with context.Canceled if a newer request, an edit,
// a close or a change of conversation comes first.
type Wait func(context.Context) (Answer, error)

// Suggest answers at once, or else returns a Wait, which must be called, and an answer with only AtPrompt and Typed.
func (b *Box) Suggest(request Request) (answer Answer, wait Wait) {
	b.engine.awaitStart()
	b.engine.locked(func() {
		b.endWait()
		typed, atPrompt := b.typedAt(request.Text, request.Cursor)
		why := b.silence(typed)
		switch {
		case !atPrompt:
			answer = silent(silence{"not-at-prompt", "The cursor is not at the end of a prompt."})
			return
		case why.reason == "busy" && typed == "" && request.WhileBusy:
			wait = b.hold(request.Invoked, b.gap(request, typed))
		case why.reason != "":
			answer = silent(why)
		case typed != "" && request.Invoked:
			if wait = b.holdForContinuation(typed); wait == nil {
				answer = b.answer(typed, "", true)
			}
		default:
			if b.ask(request.Invoked); typed == "" && b.worthWaiting() {
				wait = b.hold(request.Invoked, b.gap(request, typed))
			} else {
				answer = b.answer(typed, b.gap(request, typed), request.Invoked)
			}
		}
		answer.AtPrompt, answer.Typed, answer.Gap = true, typed, b.gap(request, typed)
	})
	return answer, wait
}

// gap returns the space that must come between a marker such as "User:" and a prompt begun right after it.
func (b *Box) gap(request Request, typed string) string {
	before, size := utf8.DecodeLastRune(request.Text[:request.Cursor])
	if typed == "" && b.kind == chatDocument && size > 0 && !unicode.IsSpace(before) {
		return " "
	}
	return ""
}

func silent(why silence) Answer {
	return Answer{Suggestions: []Suggestion{}, Dropped: []Dropped{}, Reason: why.reason, Message: why.message}
}

// answer chooses, and records the choice as being on screen.
func (b *Box) answer(typed, gap string, invoked bool) Answer {
	if why := b.silence(typed); why.reason != "" {
		return silent(why)
	}
	if b.screen.Hushed() && !invoked {
		return silent(wasDismissed)
	}
	entries, dropped := b.choose(typed)
	answer := silent(silence{})
	if len(entries) == 0 {
		answer = silent(b.whyNone(dropped))
	}
	answer.AtPrompt, answer.Typed = true, typed
	for i, offer := range b.screen.Show(entries, typed) {
		answer.Suggestions = append(answer.Suggestions, Suggestion{
			ID: offer.ID, Text: offer.Text, Ghost: gap + strings.TrimPrefix(offer.Text, typed), P: entries[i].P, Source: string(entries[i].Source),
		})
	}
	if len(entries) > 0 {
		b.turn.offered = answer.Suggestions[0].ID
	}
	for _, d := range dropped {
		answer.Dropped = append(answer.Dropped, Dropped(d))
	}
	b.workAhead()
	return answer
}

// worthWaiting reports whether a model is at work that could outrank what the empty prompt would get now.
func (b *Box) worthWaiting() bool {
	s, r := &b.project.settings, b.turn.round
	if b.turn.listing.poolLoading && s.WaitMS > 0 {
		return true
	}
	if r == nil || r.done || s.WaitMS == 0 || b.silence("").reason != "" || b.screen.Hushed() || len(b.screen.Standing("")) > 0 {
		return false
	}
	ceiling := b.modelCeiling()
	entries, _ := b.choose("")
	return ceiling >= b.showFrom() && (len(entries) == 0 || entries[0].P < ceiling)
}

// modelCeiling is the highest probability that the model's guess at an empty prompt can have.
func (b *Box) modelCeiling() float64 {
	voices := b.project.settings.Samples
	if b.project.settings.JudgeModel != "" {
		voices++
	}
	return b.engine.memory.calibration.Ceiling(voices)
}

// held makes run the box's one waiting request. Its context ends with the caller's, or when endWait is called.
func (b *Box) held(parent context.Context, run Wait) Wait {
	ctx, cancel := context.WithCancel(parent)
	b.endWait = cancel
	return func(caller context.Context) (Answer, error) {
		defer cancel()
		defer context.AfterFunc(caller, cancel)()
		return run(ctx)
	}
}

// hold keeps a request on the empty prompt while a reply is coming, and then for wait_ms while the model is worth it.
func (b *Box) hold(invoked bool, gap string) Wait {
	return b.held(b.engine.ctx, func(ctx context.Context) (answer Answer, err error) {
		var patience <-chan time.Time
		for expired := false; ; {
			var changed chan struct{}
			b.engine.locked(func() {
				if err = ctx.Err(); err != nil {
					return
				}
				if b.silence("").reason == "busy" {
					changed, patience, expired = b.changed, nil, false
					return
				}
				if b.ask(false); expired || !b.worthWaiting() {
					answer = b.answer("", gap, invoked)
				} else if changed = b.changed; patience == nil {
					patience = time.After(time.Duration(b.project.settings.WaitMS) * time.Millisecond)
				}
			})
			if changed == nil {
				return answer, err
			}
			select {
			case <-ctx.Done():
			case <-changed:
			case <-patience:
				expired = true
			}
		}
	})
}

func (b *Box) holdForContinuation(typed string) Wait {
	ask := b.continueLater(typed)
	if ask == nil {
		return nil
	}
	return b.held(b.turn.ctx, func(ctx context.Context) (answer Answer, err error) {
		ask(ctx)
		b.engine.locked(func() {
			if err = ctx.Err(); err == nil {
				if len(b.turn.continued.proposals) > 0 {
					b.screen.Release() // the person asked for something else than what was on screen
				}
				answer = b.answer(typed, "", true)
			}
		})
		return answer, err
	})
}
