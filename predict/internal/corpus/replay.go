package corpus

import (
	"fmt"
	"iter"
	"slices"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/nextstep"
)

// A Prompt is one that a person is about to send.
type Prompt struct {
	At     string // PERSON/CONVERSATION:TURN, as labels name it
	Text   string
	Moment func() nextstep.Moment // what is known before it; valid until the next prompt
}

// Replay yields a person's prompts as a fresh install would meet them, and learns each afterwards.
func (p *Person) Replay() iter.Seq[Prompt] {
	return func(yield func(Prompt) bool) {
		history := local.New()
		var view *local.View
		for n, turns := range p.Conversations {
			id, previous := fmt.Sprint(n), ""
			for i, sent := range turns {
				if sent.Role != chat.User {
					continue
				}
				before := slices.Clip(turns[:i])
				moment := func() nextstep.Moment {
					view = local.NewView(view, local.Scene{Conversation: id, Turns: before})
					return nextstep.Moment{Turns: before, Reading: reply.Last(before), Past: history.Past(view)}
				}
				if !yield(Prompt{fmt.Sprintf("%s/%s:%d", p.ID, p.names[n], i), sent.Content, moment}) {
					return
				}
				history.Learn(candidate.Prompt{Text: sent.Content, Previous: previous, Cue: cue.Stored(before), Conversation: id})
				if previous = sent.Content; utf8.RuneCountInString(previous) > candidate.LongestTyped {
					previous = ""
				}
			}
		}
	}
}
