package predict

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

// A Plan is a draft fitted to the files as they are now. Making one writes nothing.
type Plan struct {
	Label string
	Diff  string // unified
	Files []FileEdit
	Note  string    // takes the prompt's place; it ends with anything else that the person has typed there
	Reply chat.Turn // the prepared answer
}

// A FileEdit is the change to one file. Its texts have the file's own line endings and no byte order mark.
type FileEdit struct {
	Path          string // absolute
	Create        bool
	Before, After string
	Edits         []Edit // of Before, in order
}

// An Edit replaces the bytes from Start to End.
type Edit struct {
	Start, End int
	New        string
}

// OpenText returns the editor's text of a file, if it is open.
type OpenText func(path string) (text string, open bool)

// Drafts says what can be done with the box now: whether Draft would start work, and the label of a draft with edits to apply.
func (b *Box) Drafts() (canStart bool, ready string) {
	b.engine.locked(func() {
		if w, err := b.drafted(); err == nil && len(w.Files) > 0 {
			ready = w.Label
		}
		_, _, why := b.draftable()
		canStart = why == "" && (b.turn.work == nil || b.turn.work.State != ahead.Drafting && b.turn.work.State != ahead.Checking)
	})
	return canStart, ready
}

func (b *Box) drafted() (*work, error) {
	if b.turn == nil || b.turn.work == nil {
		return nil, errors.New("there is no draft")
	}
	switch w := b.turn.work; {
	case w.applying:
		return nil, errors.New("the draft is being applied")
	case w.State == ahead.Drafted:
		return w, nil
	case w.State == ahead.Drafting || w.State == ahead.Checking:
		return nil, errors.New("the draft is not ready yet")
	default:
		return nil, errors.New(strings.TrimSpace("there is no draft. " + w.Note))
	}
}

// Plan fits the draft to the open documents and the disk. It fails if there is no draft, or if one file does not fit.
func (b *Box) Plan(open OpenText) (Plan, error) {
	plan, _, err := b.plan(open)
	return plan, err
}

func (b *Box) plan(open OpenText) (plan Plan, w *work, err error) {
	var draft *ahead.Draft
	var typed string
	b.engine.locked(func() {
		if w, err = b.drafted(); err == nil {
			draft, typed = w.Draft, strings.TrimSpace(b.typed)
		}
	})
	if err != nil {
		return Plan{}, nil, err
	}
	fitted, err := draft.Fit(open)
	if err != nil {
		return Plan{}, nil, fmt.Errorf("%w, so nothing was written", err)
	}
	plan = Plan{Label: draft.Label(), Diff: fitted.Diff, Note: candidate.Note(draft.Prompt, fitted.Changes)}
	if added, extends := strings.CutPrefix(typed, draft.Prompt+" "); extends {
		plan.Note += " " + added
	} else if !stillMeans(typed, draft.Prompt) {
		plan.Note += " " + typed
	}
	plan.Reply = chat.Turn{Role: chat.Assistant, Content: cmp.Or(draft.Reply, "Edited "+fitted.Changes+"."), Files: draft.Paths()}
	if draft.Reply != "" && draft.Check.Verdict == ahead.Failed {
		plan.Reply.Content += "\n\nThe project's checks fail with these edits."
	}
	for _, file := range fitted.Files {
		edit := FileEdit{Path: file.Path, Create: file.Create, Before: file.Before, After: file.After}
		for _, e := range file.Edits {
			edit.Edits = append(edit.Edits, Edit(e))
		}
		plan.Files = append(plan.Files, edit)
	}
	return plan, w, nil
}

// HandOver is Plan for applying. The draft is held until done is called, which may be from any goroutine.
// A draft that was not applied is offered again.
func (b *Box) HandOver(open OpenText) (plan Plan, done func(applied bool), err error) {
	plan, w, err := b.plan(open)
	if err != nil {
		return Plan{}, nil, err
	}
	e := b.engine
	e.locked(func() { w.applying = true })
	return plan, func(applied bool) {
		e.locked(func() {
			if w.applying = false; !applied || e.ctx.Err() != nil {
				return
			}
			e.keep(func(s *store.Store) { s.Spend(store.HandOver, candidate.Usage{}) })
			if b.turn != nil && b.turn.work == w {
				b.discardWork("The draft was applied.")
			}
		})
	}, nil
}

// Sending tells the box the prompt that is about to be sent, and reports whether a finished draft answers it.
// If none does, the work ahead is discarded.
func (b *Box) Sending(prompt string) (answered bool) {
	b.engine.locked(func() {
		if b.turn == nil || b.turn.work == nil || b.turn.work.State == ahead.Idle {
			return
		}
		w := b.turn.work
		if answered = w.State == ahead.Drafted && similar.Score(prompt, w.Draft.Prompt) >= similar.HandOver; !answered {
			b.discardWork("A prompt was sent that no finished draft answers.")
		}
	})
	return answered
}

// stillMeans reports whether typed is the start of prompt, or prompt in other words.
func stillMeans(typed, prompt string) bool {
	_, starts := rank.Continue(strings.TrimSpace(typed), prompt)
	return starts || similar.Score(typed, prompt) >= similar.HandOver
}
