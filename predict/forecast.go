package predict

import (
	"context"
	"encoding/json"
	"errors"

	"predict-lsp/context/brief"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/model"
)

var errNoConversation = errors.New("the box has no conversation")

// Forecast is Suggest with all the time in the world: it waits for the store, the files and the model.
// With typed text, the model is asked to continue it.
func (b *Box) Forecast(ctx context.Context, typed string) (answer Answer, err error) {
	e := b.engine
	if _, err := b.settledBrief(ctx); err != nil {
		return answer, err
	}
	var continueTyped func(context.Context)
	e.locked(func() {
		switch {
		case b.silence(typed).reason != "":
		case typed == "":
			b.ask(false)
		default:
			continueTyped = b.continueLater(typed)
		}
	})
	if continueTyped != nil {
		continueTyped(ctx)
	}
	for {
		var changed chan struct{}
		e.locked(func() {
			if r := b.turn.round; r != nil && !r.done || b.turn.listing.poolLoading {
				changed = b.changed
			} else {
				answer = b.answer(typed, "", true)
			}
		})
		if changed == nil {
			return answer, ctx.Err()
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return answer, ctx.Err()
		}
	}
}

// A Preview is exactly what Forecast would send to a model.
type Preview struct {
	URL     string          `json:"url"`
	Times   int             `json:"times"`
	Body    json.RawMessage `json:"body"`
	NotSent string          `json:"notSent,omitempty"` // why it would not be sent as things stand
}

// Preview sends nothing.
func (b *Box) Preview(ctx context.Context, typed string) (Preview, error) {
	in, err := b.settledBrief(ctx)
	if err != nil {
		return Preview{}, err
	}
	var client *model.Client
	var why silence
	b.engine.locked(func() {
		client = b.engine.client(b.project.settings)
		if _, why = b.client(); why.reason == "" {
			why = b.silence(typed)
		}
	})
	if why.reason == "" && typed == "" {
		why.reason, why.message = budget.Skip(in.Turns)
	}
	preview, err := client.Preview(in, typed)
	return Preview{preview.URL, preview.Times, preview.Body, why.message}, err
}

func (b *Box) settledBrief(ctx context.Context) (brief.Input, error) {
	var input func(context.Context) (brief.Input, error)
	b.engine.locked(func() {
		if b.turn != nil {
			input = b.briefLater()
		}
	})
	if input == nil {
		return brief.Input{}, errNoConversation
	}
	return input(ctx)
}
