package session

import (
	"context"

	"predict-lsp/predict/internal/scene"
)

// A Signal is something that happens once, on the loop. The zero value has not happened.
type Signal struct {
	fired   bool
	waiting []func()
}

// Then calls f when the signal fires, or now if it has.
func (s *Signal) Then(f func()) {
	if s.fired {
		f()
	} else {
		s.waiting = append(s.waiting, f)
	}
}

// Fire makes it happen.
func (s *Signal) Fire() {
	waiting := s.waiting
	s.fired, s.waiting = true, nil
	for _, f := range waiting {
		f()
	}
}

// Fired reports whether it has happened.
func (s *Signal) Fired() bool { return s.fired }

// A Turn is the life of one state of a conversation. Keys typed at the prompt never end it.
type Turn struct {
	Scene    *scene.Scene    // replaced when the files change; a job keeps the one that it was given
	Ctx      context.Context // ends with the turn
	Lasting  context.Context // for work that outlives it: ends when the box closes or its settings change
	Grounded Signal          // the first look at the files is over, even if the turn is
	Ended    Signal

	cancel  context.CancelFunc
	changed func()
}

// NewTurn begins a turn. changed is told whenever a result is published for it.
func NewTurn(lasting context.Context, first *scene.Scene, changed func()) *Turn {
	t := &Turn{Scene: first, Lasting: lasting, changed: changed}
	t.Ctx, t.cancel = context.WithCancel(lasting)
	return t
}

// Changed says that a result has come. It is dropped if the turn is over.
func (t *Turn) Changed() {
	if t.Ctx.Err() == nil {
		t.changed()
	}
}

// End cancels the turn's work.
func (t *Turn) End() {
	t.cancel()
	t.Ended.Fire()
}
