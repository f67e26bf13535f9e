package memory

import (
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/suggest"
)

var eagerness = map[string]local.Eagerness{"quiet": local.Quiet, "normal": local.Normal, "eager": local.Eager}

// A Reader applies the person's model to one conversation, so that only its new turns are read.
type Reader struct {
	memory *Memory
	scene  *scene.Scene
	view   *local.View // of scene
}

// Reader returns one for a new conversation.
func (m *Memory) Reader() *Reader { return &Reader{memory: m} }

// Propose is the source of what the person's history suggests. Beside ghost text on screen it has nothing to add.
func (r *Reader) Propose(s *scene.Scene, q suggest.Query) suggest.Proposal {
	if len(q.Standing) > 0 {
		return suggest.Proposal{}
	}
	found := r.memory.Predict(r.viewOf(s), q.Typed, eagerness[s.Settings.Eagerness])
	return suggest.Proposal{Entries: r.memory.Calibration.Locals(found)}
}

// Guesses returns a source of the n likeliest whole prompts, however unlikely.
func (r *Reader) Guesses(n int) suggest.Source {
	return func(s *scene.Scene, _ suggest.Query) suggest.Proposal {
		return suggest.Proposal{Entries: r.memory.Calibration.Locals(r.memory.Guesses(r.viewOf(s), n))}
	}
}

func (r *Reader) viewOf(s *scene.Scene) *local.View {
	if r.scene == s {
		return r.view
	}
	seen := local.Scene{Conversation: s.ID, Project: s.Root, Host: s.Host, Turns: s.Turns, Ungrounded: !s.Settings.Grounding}
	for _, change := range s.Changes() {
		switch change.Status {
		case "deleted":
			seen.Deleted = append(seen.Deleted, change.Path)
		case "mentioned":
			seen.Mentioned = append(seen.Mentioned, change.Path)
		default:
			seen.Paths, seen.Names = append(seen.Paths, change.Path), append(seen.Names, change.Functions...)
		}
	}
	r.scene, r.view = s, local.NewView(r.view, seen)
	return r.view
}
