package predict

import (
	"cmp"
	"context"
	"errors"

	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
	"predict-lsp/predict/internal/suggest"
)

var errNoConversation = errors.New("the box has no conversation")

// settled calls start on the loop once the store is open and the files are known, and waits until what that returns has a value.
func settled[T any](ctx context.Context, b *Box, start func(*turn, *store.Store) (try func() (T, bool))) (T, error) {
	wait := func(context.Context) (none T, _ error) { return none, errNoConversation }
	b.engine.loop.Do(func() {
		if b.thread == nil {
			return
		}
		t, try := b.thread.turn, func() (none T, _ bool) { return none, false }
		wait = session.Await(t.Ctx, &b.waits, func() (T, bool) { return try() })
		t.Grounded.Then(func() {
			b.engine.memory.WithStore(func(kept *store.Store) {
				if t.Ctx.Err() == nil {
					try = start(t, kept)
					b.waits.Retry()
				}
			})
		})
	})
	return wait(ctx)
}

// Forecast is Suggest with all the time in the world: it waits for the store, the files and the models.
// With typed text, the model is asked to continue it.
func (b *Box) Forecast(ctx context.Context, typed string) (Answer, error) {
	return settled(ctx, b, func(t *turn, _ *store.Store) func() (Answer, bool) {
		switch {
		case t.silence(typed).Holds():
		case typed == "":
			t.ask(false)
		case t.Scene.Settings.WhileTyping:
			t.guesses.Continue(t.Ctx, typed)
		}
		foreseen := b.foresee(t.Ctx, typed, true)
		return func() (Answer, bool) {
			if foreseen != nil && !foreseen() || t.guesses.Pending() || t.guesses.Continuing() || t.listing.Loading() {
				return Answer{}, false
			}
			return t.answer(typed, "", false), true
		}
	})
}

// A Preview is exactly what Forecast would send to a model.
type Preview struct {
	model.Preview
	NotSent string `json:"notSent,omitempty"` // why it would not be sent as things stand
	err     error
}

// Preview sends nothing.
func (b *Box) Preview(ctx context.Context, typed string) (Preview, error) {
	models := b.engine.models
	made, err := settled(ctx, b, func(t *turn, _ *store.Store) func() (Preview, bool) {
		client := models.Client(t.Scene.Settings)
		_, why := models.For(t.Scene)
		if why = cmp.Or(why, t.silence(typed)); typed == "" {
			why = cmp.Or(why, ask.Skipped(t.Scene))
		}
		var made Preview
		done := false
		ask.Go(ctx, models, t.Turn, "preview a request", func(in ask.Briefing) Preview {
			preview, err := client.Preview(in.Brief, typed)
			return Preview{preview, why.Message, err}
		}, func(preview Preview) {
			made, done = preview, true
			b.waits.Retry()
		})
		return func() (Preview, bool) { return made, done }
	})
	return made, cmp.Or(err, made.err)
}

// An Inspection is what lay behind the answer to an empty prompt. It is for scoring replays.
type Inspection struct {
	Ranked  []rank.Entry    // the guesses that pass the guards, however unlikely; those on screen come first
	Asked   bool            // a model was asked about this turn
	Failure string          // why it gave no answer
	Spent   candidate.Usage // on suggestions, by the whole engine
}

// Inspect follows Forecast on the empty prompt, and looks at up to depth of the local model's guesses.
func (b *Box) Inspect(ctx context.Context, depth int) (Inspection, error) {
	var kept *store.Store
	seen, err := settled(ctx, b, func(t *turn, opened *store.Store) func() (Inspection, bool) {
		var seen Inspection
		if kept = opened; !t.silence("").Holds() {
			rest := suggest.Rank(t.Scene, suggest.Query{ByHand: true}, b.thread.reader.Guesses(depth), t.guesses.Propose)
			seen.Ranked = rank.Merge(append(t.screen.Standing(""), rest.Entries...), nil, "")
			seen.Failure = t.guesses.Failure().Message
			if seen.Asked = t.guesses.Answered() || seen.Failure != ""; !seen.Asked && t.Scene.Settings.Model != "" {
				_, why := b.engine.models.For(t.Scene)
				seen.Failure = why.Message
			}
		}
		return func() (Inspection, bool) { return seen, true }
	})
	if err != nil || !seen.Asked {
		return seen, err
	}
	totals, err := kept.Totals(ctx)
	seen.Spent = totals.Spending[store.Suggestions].Usage
	return seen, err
}
