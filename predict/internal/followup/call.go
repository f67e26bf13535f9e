package followup

import (
	"cmp"
	"context"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

const (
	// promptsForACall is the length from which a conversation has its one call that nobody asked for.
	promptsForACall = 4
	keptAnswers     = 32
)

// A call is the model's work on one turn's list.
type call struct {
	done    bool
	answer  Answer
	failure candidate.Silence
	usage   candidate.Usage

	summary ask.Summary // as they were before the call
	pool    []pooled
	found   Commands
}

// A keptAnswer spares a second call when a conversation is come back to, or a prompt file is opened again.
type keptAnswer struct {
	Turn   string `privacy:"id"`
	Answer Answer
}

// client returns the one for this turn's call, or why there is to be none.
func (l *Listing) client() (*model.Client, candidate.Silence) {
	if why := ask.Skipped(l.turn.Scene); why.Holds() {
		return nil, why
	}
	return l.desk.Models.For(l.turn.Scene)
}

func (l *Listing) cooled() bool { return l.desk.Models.Cooled(store.FollowUps, l.turn.Scene) }

// callByHand returns the turn's call, and starts it if there was none or it failed a while ago.
func (l *Listing) callByHand() *call {
	earlier := l.call
	if earlier != nil && (!earlier.done || len(earlier.answer.FollowUps) > 0) {
		return earlier
	}
	client, why := l.client()
	if client == nil {
		return cmp.Or(earlier, &call{done: true, failure: why})
	}
	if cooled := l.cooled(); earlier == nil || cooled {
		l.start(l.turn.Ctx, client)
	}
	return l.call
}

// CallUnasked makes the call after a reply if that is the setting, and otherwise once in a conversation of some length.
// called belongs to the conversation, and says that it has had that one call.
func (l *Listing) CallUnasked(called *bool) {
	m, t, s := l.desk.Memory, l.turn, l.turn.Scene
	if s.Settings.Model == "" || m.Use != memory.Remember || l.call != nil || s.Busy {
		return
	}
	client, _ := l.client()
	switch {
	case client == nil:
	case s.Settings.FollowUps == "every-turn":
		if l.cooled() {
			l.start(t.Ctx, client)
		}
	case countPrompts(s.Shared.Open()) < promptsForACall:
		*called = false // a document that was cleared holds a new conversation
	case !*called:
		m.WithStore(func(kept *store.Store) {
			session.Go(m.Loop, "look for a summary", func() bool {
				_, _, found := ask.SummaryOf(t.Ctx, kept, s)
				return found
			}, func(found bool) {
				// If the turn is over, the next reply tries again.
				if *called = *called || found; !*called && t.Ctx.Err() == nil && l.call == nil && l.cooled() {
					*called = true
					l.start(t.Lasting, client) // its starters are wanted most when the person moves on to a new chat
				}
			})
		})
	}
}

func countPrompts(turns []chat.Turn) (n int) {
	for _, turn := range turns {
		if turn.Role == chat.User {
			n++
		}
	}
	return n
}

func (l *Listing) start(ctx context.Context, client *model.Client) {
	d, t, s := l.desk, l.turn, l.turn.Scene
	started := &call{}
	l.call = started
	place := store.Place{Kind: "follow-ups", Project: s.Root, Conversation: s.ID}
	d.withPool(func(*store.Store) {
		findCommands := d.commandFinder(s)
		ask.Go(ctx, d.Models, t, "ask for follow-ups", func(b ask.Briefing) (c call) {
			if last, found, _ := store.NoteAt[keptAnswer](ctx, b.Store, place); found && last.Turn == s.Key { // if unreadable, ask again
				return call{answer: last.Answer}
			}
			var err error
			c.found = findCommands()
			c.answer, c.usage, err = d.request(ctx, client, s, b.Brief, c.found)
			c.failure = model.Explain(err)
			c.summary, _, _ = ask.SummaryOf(ctx, b.Store, s)
			c.pool = notesOf[Item](ctx, d, b.Store, starterKind, s.Root)
			return c
		}, func(c call) {
			*started = c
			started.done = true
			d.Memory.Spend(store.FollowUps, c.usage)
			if d.Memory.Use == memory.Remember && c.usage.Requests > 0 && ctx.Err() == nil { // a call that was cancelled keeps nothing
				d.Memory.WithStore(func(kept *store.Store) {
					if len(c.answer.FollowUps) > 0 {
						kept.PutNote(place, s.Shared.Note(keptAnswer{s.Key, c.answer}), keptAnswers)
					}
					c.summary.Keep(kept, s, c.answer.Summary, c.answer.Topics)
					d.add(kept, s, c.pool, starterVetter(t.Scene, c.found).starters(c.answer.Starters))
				})
			}
			t.Changed()
		})
	})
}
