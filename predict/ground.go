package predict

import (
	"slices"

	"predict-lsp/context/chat"
	"predict-lsp/files"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/local"
)

const (
	editedTurns = 20 // how far back a transcript's edits count as recent
	voiceLines  = 5
)

// ground looks at the workspace in the background. No answer waits for it.
func (b *Box) ground() {
	e, p, t := b.engine, b.project, b.turn
	if t.grounding {
		t.regrounds = true
		return
	}
	if p.workspace == nil {
		folders := p.folders
		if e.options.Replay != nil {
			folders = nil // today's files would give away what came later
		}
		p.workspace = files.Open(folders, e.log)
		if e.options.Memory == Remember {
			p.workspace.Watch(func() { e.locked(func() { e.filesChanged(p) }) })
		}
	}
	t.grounding = true
	workspace, hints := p.workspace, b.hints()
	e.jobs.Go("look at the files", func() {
		defer e.locked(func() { t.markGrounded() })
		snapshot := workspace.Snapshot(t.ctx, hints)
		e.locked(func() {
			if t.grounding = false; t.ctx.Err() == nil {
				b.adoptSnapshot(snapshot)
			}
		})
	})
}

func (t *turn) markGrounded() {
	select {
	case <-t.grounded:
	default:
		close(t.grounded)
	}
}

func (e *Engine) filesChanged(p *project) {
	for b := range e.boxes {
		if b.project == p && b.turn != nil && p.settings.Enabled {
			b.ground()
		}
	}
}

func (b *Box) adoptSnapshot(snapshot files.Snapshot) {
	t := b.turn
	if !slices.EqualFunc(t.snapshot.Changes, snapshot.Changes, sameChange) {
		t.viewed = false
		if t.round == nil {
			b.screen.Release() // other files call for another guess; a model's stays, as it is not asked again
		}
	}
	t.snapshot, b.project.snapshot = snapshot, snapshot
	if t.regrounds {
		t.regrounds = false
		b.ground()
	}
	b.announce()
}

func sameChange(a, b files.Change) bool {
	return a.Path == b.Path && a.Status == b.Status && slices.Equal(a.Functions, b.Functions)
}

func (b *Box) hints() files.Hints {
	turns := b.shared().Turns
	hints := files.Hints{Since: b.sentAt}
	if b.path != "" {
		hints.Except = []string{b.path}
	}
	if b.log != nil && b.log.path != "" {
		hints.Except = append(hints.Except, b.log.path)
	}
	if prompt, ok := chat.Last(turns, chat.User); ok && !prompt.Time.IsZero() {
		hints.Since = prompt.Time
	}
	if reply, ok := chat.Last(turns, chat.Assistant); ok {
		hints.Reply = reply.Content
	}
	for _, turn := range slices.Backward(turns[max(len(turns)-editedTurns, 0):]) {
		hints.Edited = append(hints.Edited, turn.Files...)
	}
	return hints
}

// changes returns the modified files that predictors may use.
func (b *Box) changes() []files.Change {
	if !b.project.settings.Grounding {
		return nil
	}
	return b.turn.snapshot.Changes
}

// localView returns the local model's view of this turn, which is made only when first needed.
func (b *Box) localView() *local.View {
	if !b.turn.viewed {
		c := b.conversation
		scene := local.Scene{Conversation: c.ID, Project: c.Root, Host: c.Host, Turns: c.Turns, Ungrounded: !b.project.settings.Grounding}
		for _, change := range b.changes() {
			switch change.Status {
			case "deleted":
				scene.Deleted = append(scene.Deleted, change.Path)
			case "mentioned":
				scene.Mentioned = append(scene.Mentioned, change.Path)
			default:
				scene.Paths, scene.Names = append(scene.Paths, change.Path), append(scene.Names, change.Functions...)
			}
		}
		b.view, b.turn.viewed = local.NewView(b.view, scene), true
	}
	return b.view
}

// guards returns this turn's guard. Use it only under the lock.
func (b *Box) guards() *guard.Guard {
	if t, m, root := b.turn, &b.engine.memory, b.project.root; t.guard == nil {
		t.guard = guard.New(guard.Scene{
			Turns: b.conversation.Turns, MaxChars: b.project.settings.MaxChars, Voice: m.model.Voice(root, voiceLines),
			Habit: func(text string) int { return m.model.Habit(text, root) },
			Known: func(path string) bool {
				return t.snapshot.Has(path) || m.model.TypedPath(path, root) && !t.snapshot.Deleted(path)
			},
		})
	}
	return b.turn.guard
}
