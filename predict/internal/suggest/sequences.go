package suggest

import (
	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
)

// Sequences is the source of what the person's settings say should follow their last prompt.
func Sequences(s *scene.Scene, q Query) Proposal {
	if len(s.Settings.Sequences) == 0 {
		return Proposal{}
	}
	previous, _ := chat.Last(s.Turns, chat.User)
	return Proposal{Entries: rank.Sequence(s.Settings.Sequences, previous.Content, q.Typed)}
}
