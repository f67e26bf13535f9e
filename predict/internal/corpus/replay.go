package corpus

import (
	"iter"

	"predict-lsp/context/reply"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/nextstep"
)

// A Prompt is one that a person is about to send.
type Prompt struct {
	At     string // see Sent
	Text   string
	Moment func() nextstep.Moment // what is known before it; valid until the next prompt
}

// Replay yields a person's prompts as a fresh install would meet them, and learns each afterwards.
func (p *Person) Replay() iter.Seq[Prompt] {
	return func(yield func(Prompt) bool) {
		history := local.New()
		var view *local.View
		for _, sent := range p.Sent {
			moment := func() nextstep.Moment {
				view = local.NewView(view, local.Scene{Conversation: sent.Conversation, Turns: sent.Before})
				return nextstep.Moment{Turns: sent.Before, Reading: reply.Last(sent.Before), Past: history.Past(view)}
			}
			if !yield(Prompt{sent.At, sent.Text, moment}) {
				return
			}
			history.Learn(sent.Prompt)
		}
	}
}
