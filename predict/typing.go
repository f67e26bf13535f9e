package predict

import (
	"context"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/typing"
)

// A foresight is the typing model's part in one turn.
type foresight struct {
	turn    *typing.Turn // nil until the model is first needed
	typed   string
	outlook candidate.Outlook // on typed
}

func (f *foresight) on(typed string) candidate.Outlook {
	if typed != f.typed {
		return candidate.Outlook{}
	}
	return f.outlook
}

// typingModel returns the one for the box's turn, or nil if it has no part in it.
func (b *Box) typingModel() *typing.Runner {
	e, th, t := b.engine, b.thread, b.thread.turn
	s := t.Scene.Settings
	if s.TypingModel == "" || !s.WhileTyping || !s.Enabled || t.Scene.Busy {
		return nil
	}
	if e.typing[s.TypingModel] == nil {
		e.typing[s.TypingModel] = typing.Start(s.TypingModel, func(err error) { e.problem("Suggestions go on without it, but %v.", err) })
	}
	if t.foresight.turn == nil {
		t.foresight.turn = typing.TurnOf(t.Scene.Shared, th.reader.Recent(t.Scene, typing.RecentPrompts))
	}
	return e.typing[s.TypingModel]
}

// readForTyping has the typing model read the turn while the person does.
func (b *Box) readForTyping() {
	if model := b.typingModel(); model != nil && !b.thread.turn.foresight.turn.Foreign {
		model.Read(b.thread.turn.foresight.turn)
	}
}

// foresee has the typing model follow typed, and returns a function that says whether the wait for it is over.
// It returns nil if there is nothing to wait for. What is on screen would stay whatever the model said, so then it rests.
func (b *Box) foresee(ctx context.Context, typed string, patient bool) (over func() bool) {
	th, t := b.thread, b.thread.turn
	if typed == "" || t.silence(typed).Holds() || len(t.screen.Standing(typed)) > 0 {
		return nil
	}
	model := b.typingModel()
	if model == nil || !t.foresight.turn.Follows(typed) {
		return nil
	}
	press := model.Press
	if patient {
		press = model.PressPatiently
	}
	key := press(t.foresight.turn, typed, th.reader.Drafts(t.Scene, typed))
	if key == nil {
		return nil
	}
	done := false
	session.Go(b.engine.loop, "wait for the typing model", func() candidate.Outlook { return key.Outlook(ctx) }, func(outlook candidate.Outlook) {
		if done = true; ctx.Err() == nil {
			t.foresight.typed, t.foresight.outlook = typed, outlook
		}
		b.waits.Retry()
	})
	return func() bool { return done }
}

// holdForTypingModel returns nil unless the typing model is at work on typed.
func (b *Box) holdForTypingModel(typed string, byHand bool) Wait {
	t := b.thread.turn
	if t.Scene.Settings.TypingModel == "" {
		return nil
	}
	b.endHold()
	ctx, cancel := context.WithCancel(t.Ctx)
	b.endHold = cancel
	over := b.foresee(ctx, typed, b.engine.options.Replay != nil)
	if over == nil {
		return nil
	}
	return session.Await(ctx, &b.waits, func() (Answer, bool) {
		if !over() {
			return Answer{}, false
		}
		return t.answer(typed, "", byHand), true
	})
}
