package predict

import (
	"cmp"
	"context"
	"time"

	"predict-lsp/context/brief"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/store"
)

const (
	// promptsForACall is the length from which a conversation has its one call that nobody asked for.
	promptsForACall = 4
	keptAnswers     = 32
)

// A followUpCall is the model's work on one turn's list. Read its results only once done is closed.
type followUpCall struct {
	done    chan struct{}
	answer  followup.Answer
	failure silence
	retry   bool // it is over, and gave no follow-ups
}

// A keptAnswer spares a second call when a conversation is come back to, or a prompt file is opened again.
type keptAnswer struct {
	Turn   string
	Answer followup.Answer
}

func (c *followUpCall) whyUnused() silence {
	return cmp.Or(c.failure, silence{"model-unusable", "The model's answer held no usable follow-up."})
}

func notCalled(why silence) *followUpCall {
	call := &followUpCall{done: make(chan struct{}), failure: why}
	close(call.done)
	return call
}

// followUpClient returns the client for this turn's call, or why there is to be none.
func (b *Box) followUpClient() (*model.Client, silence) {
	if reason, message := budget.Skip(b.shared().Turns); reason != "" {
		return nil, silence{reason, message}
	}
	return b.client()
}

// cooled reports whether the turn's last call is a minute old, and if so starts another minute.
func (b *Box) cooled() bool { return b.engine.cooldown.Try("follow-ups "+b.turn.key, time.Now()) }

// callByHand returns the turn's call, and starts it if there was none or it failed a while ago.
func (b *Box) callByHand() *followUpCall {
	t := b.turn
	earlier := t.listing.call
	if earlier != nil && !earlier.retry {
		return earlier
	}
	client, why := b.followUpClient()
	if client == nil {
		return cmp.Or(earlier, notCalled(why))
	}
	if cooled := b.cooled(); earlier != nil && !cooled {
		return earlier
	}
	return b.startCall(t.ctx, client)
}

// callUnasked makes the call after a reply if that is the setting, and otherwise once in a conversation of some length.
func (b *Box) callUnasked() {
	e, t, s := b.engine, b.turn, &b.project.settings
	everyTurn, turns := s.FollowUps == "every-turn", b.shared().Turns
	if s.Model == "" || e.options.Memory != Remember || t.listing.call != nil || b.noList().reason != "" {
		return
	}
	client, _ := b.followUpClient()
	switch {
	case client == nil:
	case everyTurn:
		if b.cooled() {
			b.startCall(t.ctx, client)
		}
	case countPrompts(turns) < promptsForACall:
		b.calledOnce = false // a document that was cleared holds a new conversation
	case !b.calledOnce:
		place := b.summaryPlace()
		e.jobs.Go("look for a summary", func() {
			_, _, called := e.summaryOf(t.ctx, place, turns)
			_ = e.whileCurrent(t.ctx, func() { // if the turn is over, the next reply tries again
				if b.calledOnce = b.calledOnce || called; b.calledOnce || t.listing.call != nil || !b.cooled() {
					return
				}
				// Its starters are wanted most when the person moves on to a new chat, so it outlives the turn.
				b.endLastingCall()
				ctx, cancel := context.WithCancel(e.ctx)
				b.calledOnce, b.lastingCall = true, cancel
				b.startCall(ctx, client)
			})
		})
	}
}

// endLastingCall cancels the call that the end of its turn did not.
func (b *Box) endLastingCall() {
	if b.lastingCall != nil {
		b.lastingCall()
	}
}

func (b *Box) startCall(ctx context.Context, client *model.Client) *followUpCall {
	e, t, turns := b.engine, b.turn, b.shared().Turns
	call := &followUpCall{done: make(chan struct{}), failure: silence{model.Failed, "The request for follow-ups failed."}}
	t.listing.call, t.listing.made = call, nil
	question := followup.Question{Locale: e.options.Locale, RequestBytes: b.project.settings.RequestBytes}
	input, findCommands, summaryPlace := b.briefLater(), b.commandsLater(), b.summaryPlace()
	place := store.Place{Kind: "follow-ups", Project: b.project.root, Conversation: b.conversation.ID}
	e.jobs.Go("ask for follow-ups", func() {
		defer e.locked(func() {
			call.retry = len(call.answer.FollowUps) == 0
			close(call.done)
		})
		kept, err := e.openStore(ctx)
		if err != nil {
			return
		}
		if last, found, _ := store.NoteAt[keptAnswer](ctx, kept, place); found && last.Turn == t.key { // if unreadable, ask again
			call.answer, call.failure = last.Answer, silence{}
			return
		}
		var in brief.Input
		if in, err = input(ctx); err != nil {
			return
		}
		question.Brief, question.Commands = in, findCommands(ctx)
		answer, usage, err := followup.Ask(ctx, client, question)
		if call.answer, call.failure = answer, (silence{}); err != nil {
			call.failure.reason, call.failure.message = model.Explain(err)
		}
		e.locked(func() { e.spend(store.FollowUps, usage) })
		if e.options.Memory != Remember || usage.Requests == 0 {
			return
		}
		summary, _, _ := e.summaryOf(ctx, summaryPlace, turns)
		pool := e.readPool(ctx, place.Project)
		_ = e.whileCurrent(ctx, func() { // a call that was cancelled keeps nothing
			if len(answer.FollowUps) > 0 {
				kept.PutNote(place, keptAnswer{t.key, answer}, keptAnswers)
			}
			kept.PutNote(summaryPlace, summary.updated(answer, turns), keptSummaries)
			vetter := followup.Vetter{Guard: e.starterGuard(t, place.Project), Commands: question.Commands}
			e.addStarters(kept, place, pool, vetter.Starters(answer.Starters))
		})
	})
	return call
}
