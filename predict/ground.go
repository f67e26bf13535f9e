package predict

import (
	"context"
	"io/fs"
	"os"
	"slices"

	"predict-lsp/context/chat"
	"predict-lsp/files"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/vocabulary"
)

const editedTurns = 20 // how far back a transcript's edits count as recent

// A look is how far a turn has come in looking at the files.
type look struct {
	running  bool
	again    bool // files changed during this one
	settled  bool // the first one is over, or has had its grace
	outdated bool // a later one came after the last answer
}

// ground looks at the workspace in the background, and gives the turn a scene with what it finds.
func (b *Box) ground(see func(*files.Workspace, context.Context, files.Hints) files.Snapshot) {
	e, p, t := b.engine, b.place.project, b.thread.turn
	if t.look.running {
		t.look.again = true
		return
	}
	t.look.running = true
	workspace, hints := e.workspaceOf(p), b.hints()
	s, words := t.Scene, p.words
	session.Go(e.loop, "look at the files", func() files.Snapshot {
		snapshot := see(workspace, t.Ctx, hints)
		words = e.vocabulary(s, words, snapshot)
		return snapshot
	}, func(snapshot files.Snapshot) {
		again := t.look.again
		if t.look = (look{settled: true, outdated: t.Grounded.Fired()}); t.Ctx.Err() == nil {
			t.Scene, p.snapshot, p.words = t.Scene.Grounded(snapshot, words.Vocabulary), snapshot, words
			if again {
				b.ground((*files.Workspace).Latest)
			}
		}
		t.Grounded.Fire()
		t.Changed()
	})
	if !t.look.settled {
		e.loop.After(t.Ctx, startGrace, func() {
			if !t.look.settled {
				t.look.settled = true
				t.Changed()
			}
		})
	}
}

// vocabulary is for a job.
func (e *Engine) vocabulary(s *scene.Scene, previous vocabulary.Words, snapshot files.Snapshot) (words vocabulary.Words) {
	var project fs.FS
	if s.Tree != "" && e.options.Replay == nil {
		if project = os.DirFS(s.Tree); s.Settings.Grounding {
			words = vocabulary.Read(previous, s.Tree, snapshot)
		}
	}
	words.Commands = followup.FindCommands(s.Commands, project, s.Host).Names()
	return words
}

func (e *Engine) workspaceOf(p *project) *files.Workspace {
	if p.workspace != nil {
		return p.workspace
	}
	folders := p.folders
	if e.options.Replay != nil {
		folders = nil // today's files would give away what came later
	}
	if p.workspace = files.Open(folders, e.options.Log); e.options.Memory == Remember {
		p.workspace.Watch(func() { e.loop.Post(func() { e.filesChanged(p) }) })
	}
	return p.workspace
}

func (e *Engine) filesChanged(p *project) {
	for b := range e.boxes {
		if b.place.project == p && !b.absent().Holds() {
			b.ground((*files.Workspace).Latest)
		}
	}
}

func (b *Box) hints() files.Hints {
	turns := b.thread.turn.Scene.Shared.Open()
	hints := files.Hints{Since: b.thread.sentAt, Except: b.chatFiles()}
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

// chatFiles returns the files that hold the box's conversation, which are no part of the work.
func (b *Box) chatFiles() (paths []string) {
	if b.path != "" {
		paths = append(paths, b.path)
	}
	if b.log != nil && b.log.Path != "" {
		paths = append(paths, b.log.Path)
	}
	return paths
}
