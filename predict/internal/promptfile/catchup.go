package promptfile

import (
	"context"
	"path/filepath"

	"predict-lsp/internal/git"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/store"
)

// CatchUp learns what was sent to the agent in the conversation of a scene.
func (l *Log) CatchUp(s *scene.Scene) {
	if s.Shared.Private() {
		return
	}
	path := l.Path
	l.memory.WithStore(func(kept *store.Store) {
		l.memory.Loop.Spawn("catch up on a log", func() { l.learn(kept, path, s.ID, l.Mapped != "") })
	})
}

// learn is for a job.
func (l *Log) learn(kept *store.Store, path, conversation string, mapped bool) {
	if mapped && tracked(l.ctx, path) {
		return
	}
	if err := logs.CatchUp(l.ctx, kept, l.memory.Gate, path, conversation, l.markers); err != nil && l.ctx.Err() == nil {
		l.memory.Log.Warn("catching up on the agent's log", "cause", err)
	}
}

// tracked reports whether a transcript is in git. It may then have come with a clone, and hold someone else's prompts.
func tracked(ctx context.Context, path string) bool {
	folder, name := filepath.Split(path)
	if _, versioned := git.Top(filepath.Clean(folder)); !versioned {
		return false
	}
	repo, err := git.Open(ctx, folder)
	if err != nil {
		return false
	}
	_, err = repo.Output(ctx, "ls-files", "--error-unmatch", "--", name)
	return err == nil
}
