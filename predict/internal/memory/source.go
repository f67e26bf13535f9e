package memory

import (
	"strings"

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
	next   guessed
}

// Reader returns one for a new conversation.
func (m *Memory) Reader() *Reader {
	return &Reader{memory: m}
}

// Propose is the source of what the person's history suggests. Beside ghost text on screen it has nothing to add.
func (r *Reader) Propose(s *scene.Scene, q suggest.Query) suggest.Proposal {
	switch blank := strings.TrimSpace(q.Typed) == ""; {
	case blank && (q.ByHand || len(q.Standing) == 0):
		return r.proposeWhole(s, q)
	case len(q.Standing) > 0:
		return suggest.Proposal{}
	}
	if offered := r.proposeOffered(s, q.Typed); len(offered.Entries) > 0 {
		return offered
	}
	found := r.memory.Continue(r.viewOf(s), q.Typed, eagerness[s.Settings.Eagerness], q.Outlook)
	return suggest.Proposal{Entries: r.memory.Calibration.Locals(found)}
}

func (r *Reader) viewOf(s *scene.Scene) *local.View {
	if r.scene == s {
		return r.view
	}
	seen := local.Scene{Conversation: s.ID, Project: s.Root, Host: s.Host, Turns: s.Turns, Vocabulary: s.Vocabulary, Ungrounded: !s.Settings.Grounding}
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
