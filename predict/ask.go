package predict

import (
	"context"
	"slices"
	"time"

	"predict-lsp/context/brief"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/store"
)

// keptRounds is how many turns' answers are held for when a conversation is come back to.
const keptRounds = 32

// A round is the model's work on one turn. Boxes that show the same turn share it.
type round struct {
	key    string
	users  int
	cancel context.CancelFunc

	done bool
	yield
}

// A yield is what came of asking the model.
type yield struct {
	proposals []rank.Proposal
	dropped   []candidate.Dropped
	failure   silence
}

func (r *round) answered() bool { return r != nil && r.done && r.failure.reason == "" }

// ask starts the turn's one round, unless there is a reason not to. A request by hand may retry, and skips the back-off.
func (b *Box) ask(byHand bool) {
	e, t, s := b.engine, b.turn, &b.project.settings
	failed := t.round != nil && t.round.failure.reason != ""
	if t.asked && (!byHand || t.round != nil && !failed) || b.conversation.Busy || !s.OnEmpty && !s.WhileTyping {
		return
	}
	t.asked = true
	client, why := b.client()
	if t.notAsked = why; client == nil {
		return
	}
	known := slices.IndexFunc(e.rounds, func(r *round) bool { return r.key == t.key })
	switch reason, message := budget.Skip(b.shared().Turns); {
	case reason != "":
		t.notAsked = silence{reason, message}
	case known >= 0:
		t.round = e.rounds[known]
		t.round.users++
	case !byHand && e.options.Replay == nil && !e.withinBackoff():
		t.notAsked = silence{"backed-off", "The model's last 20 predictions went unused, so it is asked only every tenth turn."}
	case !e.cooldown.Try(t.key, time.Now()):
		t.notAsked = silence{"cooldown", "The model was asked about this turn less than a minute ago."}
	default:
		b.startRound(client)
	}
}

func (e *Engine) withinBackoff() bool {
	before := e.memory.backoff
	allowed := e.memory.backoff.Try()
	if e.memory.backoff != before {
		e.keepBackoff()
	}
	return allowed
}

// keepBackoff matters most for terminal agents, whose editor starts anew for each prompt.
func (e *Engine) keepBackoff() {
	backoff := e.memory.backoff
	e.keep(func(s *store.Store) { s.PutNote(backoffPlace, backoff, 1) })
}

func (b *Box) startRound(client *model.Client) {
	e, t := b.engine, b.turn
	ctx, cancel := context.WithCancel(e.ctx)
	r := &round{key: t.key, users: 1, cancel: cancel}
	t.round, e.rounds = r, append(e.rounds[max(len(e.rounds)+1-keptRounds, 0):], r)
	// A prompt file's editor may be reopened on the same turn, by a new process.
	place, stored := store.Place{Kind: "round", Project: b.project.root, Conversation: b.conversation.ID, Name: t.key}, b.kind == promptFile
	if b.kind == promptFile { // its reply ended before the editor started
		b.callUnasked()
	}
	input := b.briefLater()
	e.jobs.Go("ask the model", func() {
		result := yield{failure: silence{model.Failed, "The request for a prediction failed."}}
		defer e.locked(func() { e.finish(r, result) })
		defer cancel()
		in, err := input(ctx)
		if err != nil {
			return
		}
		if proposals, found := e.storedProposals(ctx, place, stored); found {
			result = yield{proposals: proposals}
			return
		}
		answer, err := client.Predict(ctx, in)
		result = yieldOf(answer, err, "")
		e.locked(func() {
			if e.spend(store.Suggestions, answer.Usage); stored && err == nil && ctx.Err() == nil {
				e.keep(func(s *store.Store) { s.PutNote(place, result.proposals, keptRounds) })
			}
		})
	})
}

func (e *Engine) storedProposals(ctx context.Context, place store.Place, stored bool) ([]rank.Proposal, bool) {
	if !stored {
		return nil, false
	}
	kept, err := e.openStore(ctx)
	if err != nil {
		return nil, false
	}
	proposals, found, err := store.NoteAt[[]rank.Proposal](ctx, kept, place)
	return proposals, found && err == nil
}

func (e *Engine) finish(r *round, result yield) {
	r.done, r.yield = true, result
	if r.failure.reason != "" {
		e.drop(r)
	}
	for b := range e.boxes {
		if b.turn != nil && b.turn.round == r {
			b.wake()
			b.announce()
		}
	}
}

// release cancels a round that no box is waiting for any more.
func (e *Engine) release(r *round) {
	if r == nil {
		return
	}
	if r.users--; r.users == 0 && !r.done {
		r.cancel()
		e.drop(r)
	}
}

func (e *Engine) drop(r *round) {
	e.rounds = slices.DeleteFunc(e.rounds, func(other *round) bool { return other == r })
}

func (e *Engine) forgetRounds() { e.rounds = nil }

// briefLater returns a function that waits for the store and the turn's files, and then gives what a model may be told.
// Call that function without the lock.
func (b *Box) briefLater() func(context.Context) (brief.Input, error) {
	e, t, root, grounding := b.engine, b.turn, b.project.root, b.project.settings.Grounding
	turns, summarise := b.shared().Turns, b.summariseLater()
	return func(ctx context.Context) (brief.Input, error) {
		in := brief.Input{Turns: turns}
		if _, err := e.openStore(ctx); err != nil {
			return in, err
		}
		select {
		case <-t.grounded:
		case <-ctx.Done():
			return in, ctx.Err()
		}
		e.locked(func() {
			if in.Voice = e.memory.model.Voice(root, voiceLines); grounding {
				in.Changes = t.snapshot.Changes
			}
		})
		summarise(ctx, &in)
		return in, ctx.Err()
	}
}

// continueLater returns a function that has the model go on from typed, or nil if it may not or already did.
func (b *Box) continueLater(typed string) func(context.Context) {
	e, t := b.engine, b.turn
	client, why := b.client()
	if client == nil {
		t.notAsked = why
		return nil
	}
	if made := t.continued.proposals; len(made) > 0 && made[0].Typed == typed {
		return nil
	}
	input := b.briefLater()
	return func(ctx context.Context) {
		in, err := input(ctx)
		if err != nil {
			return
		}
		answer, err := client.Continue(ctx, in, typed)
		e.locked(func() {
			if e.spend(store.Suggestions, answer.Usage); ctx.Err() == nil {
				t.continued = yieldOf(answer, err, typed)
			}
		})
	}
}

func yieldOf(answer model.Round, err error, typed string) yield {
	y := yield{dropped: answer.Dropped}
	if err != nil {
		y.failure.reason, y.failure.message = model.Explain(err)
	}
	for _, c := range answer.Clusters {
		agreement := rank.Agreement{Votes: c.Votes, Samples: answer.Samples}
		y.proposals = append(y.proposals, rank.Proposal{Text: c.Text, Typed: typed, Agreement: agreement, Confirmed: c.Confirmed})
	}
	return y
}
