package predict

import (
	"context"
	"fmt"
	"slices"
	"time"

	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/session"
)

// A Request asks what follows the cursor.
type Request struct {
	Cursor    int    // a byte offset
	Picked    string // what the editor's own menu is about to insert there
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

func silent(why silence) Answer {
	return Answer{Suggestions: []Suggestion{}, Dropped: []Dropped{}, Reason: why.Reason, Message: why.Message}
}

// A Wait gives the answer to a request that is held. It fails with context.Canceled if a newer request, an edit,
// a close or a change of conversation comes first.
type Wait func(context.Context) (Answer, error)

// Suggest answers at once, or else returns a Wait, which must be called, and an answer with only AtPrompt, Typed and Gap.
func (b *Box) Suggest(request Request) (answer Answer, wait Wait) {
	<-b.engine.started.Done()
	b.engine.loop.Do(func() {
		b.endHold()
		typed, atPrompt := b.document.typedAt(request.Cursor)
		if !atPrompt {
			answer = silent(notAtPrompt)
			return
		}
		gap := b.document.gap(request.Cursor, typed)
		answer, wait = b.suggest(request, typed+request.Picked, gap)
		answer.AtPrompt, answer.Typed, answer.Gap = true, typed, gap
	})
	return answer, wait
}

func (b *Box) suggest(request Request, typed, gap string) (Answer, Wait) {
	if why := b.absent(); why == busy && typed == "" && request.WhileBusy {
		return Answer{}, b.hold(request.Invoked, gap)
	} else if why.Holds() {
		return silent(why), nil
	}
	t := b.thread.turn
	if typed == "" && b.engine.options.Replay == nil {
		defer b.readForTyping()
	}
	switch {
	case t.silence(typed).Holds():
	case typed != "" && request.Invoked:
		if wait := b.holdForContinuation(typed); wait != nil {
			return Answer{}, wait
		}
	default:
		if t.ask(request.Invoked); typed == "" && t.worthWaiting(true) {
			return Answer{}, b.hold(request.Invoked, gap)
		}
	}
	if wait := b.holdForTypingModel(typed, request.Invoked); wait != nil {
		return Answer{}, wait
	}
	return t.answer(typed, gap, request.Invoked), nil
}

// worthWaiting reports whether the files, or with patience a model, could change what the empty prompt would get now.
func (t *turn) worthWaiting(patient bool) bool {
	s := t.Scene.Settings
	switch {
	case t.silence("").Holds() || t.screen.Hushed() || len(t.screen.Standing("")) > 0:
		return false
	case !t.look.settled:
		return true
	case !patient || s.WaitMS == 0:
		return false
	case t.listing.Loading():
		return true
	case !t.guesses.Pending():
		return false
	}
	ceiling, entries := t.guesses.Ceiling(), t.choose("", false).Entries
	return ceiling >= ask.ShowFrom(s) && (len(entries) == 0 || entries[0].P < ceiling)
}

// hold keeps a request on the empty prompt while a reply is coming, and then for wait_ms while that is worth it.
func (b *Box) hold(invoked bool, gap string) Wait {
	ctx, cancel := context.WithCancel(b.engine.ctx)
	b.endHold = cancel
	var deadline time.Time
	return session.Await(ctx, &b.waits, func() (Answer, bool) {
		if why := b.absent(); why.Holds() {
			deadline = time.Time{}
			return silent(why), why != busy
		}
		t := b.thread.turn
		if deadline.IsZero() {
			patience := time.Duration(t.Scene.Settings.WaitMS) * time.Millisecond
			deadline = time.Now().Add(patience)
			b.engine.loop.After(ctx, patience, b.waits.Retry)
		}
		if !t.silence("").Holds() {
			t.ask(false)
		}
		if t.worthWaiting(time.Now().Before(deadline)) {
			return Answer{}, false
		}
		defer b.engine.loop.Post(cancel) // which stops the timer
		return t.answer("", gap, invoked), true
	})
}

// holdForContinuation returns nil unless the model is asked to go on from typed.
func (b *Box) holdForContinuation(typed string) Wait {
	t := b.thread.turn
	ctx, cancel := context.WithCancel(t.Ctx)
	if b.endHold = cancel; !t.Scene.Settings.WhileTyping || !t.guesses.Continue(ctx, typed) {
		return nil
	}
	wait := session.Await(ctx, &b.waits, func() (Answer, bool) {
		if t.guesses.Continuing() {
			return Answer{}, false
		}
		if t.guesses.Continued() {
			t.screen.Release() // the person asked for something else than what was on screen
		}
		return t.answer(typed, "", true), true
	})
	return func(caller context.Context) (Answer, error) {
		defer cancel()
		return wait(caller)
	}
}

// FollowUps is the list of next steps for one reply, or the starters for an empty chat.
type FollowUps = followup.List

// A FollowUp is one item of that list.
type FollowUp = followup.Item

// A Want says which list is asked for.
type Want = followup.Want

// FollowUps returns a function that waits for the list, which may take a model call.
// It fails with context.Canceled if the conversation moves on first.
func (b *Box) FollowUps(want Want) (wait func(context.Context) (FollowUps, error)) {
	b.engine.loop.Do(func() {
		why := b.absent()
		if !why.Holds() && b.thread.turn.Scene.Shared.Private() {
			why = silence{Reason: model.Private, Message: "An incognito conversation has no follow-ups or starters."}
		}
		if why.Holds() {
			wait = func(context.Context) (FollowUps, error) { return followup.None(why), nil }
			return
		}
		t := b.thread.turn
		wait = session.Await(t.Ctx, &b.waits, t.listing.Prepare(want))
	})
	return wait
}

// An Action is what the person did with a suggestion.
type Action string

// The actions that a client can report.
const (
	Shown     Action = "shown"
	Partial   Action = "partial"
	Accepted  Action = "accepted"
	Dismissed Action = "dismissed"
)

// Feedback records an action. An id that is no longer known is not an error, as feedback can cross a new turn.
func (e *Engine) Feedback(id string, action Action) error {
	if !slices.Contains([]Action{Shown, Partial, Accepted, Dismissed}, action) {
		return fmt.Errorf("the action must be shown, partial or dismissed, not %.40q", action)
	}
	e.loop.Do(func() {
		for t := range e.turns {
			switch offer := t.screen.Find(id); {
			case offer == nil:
			case action == Shown:
				offer.Seen = true
			case action == Partial:
				offer.TakeWord()
			case action == Accepted:
				offer.Take()
			case action == Dismissed:
				t.screen.Dismiss(offer)
				t.work.StopIfUnwanted(t.screen.Typed())
			}
		}
	})
	return nil
}
