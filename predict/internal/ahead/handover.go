package ahead

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

// ErrNoDraft is the error when there is nothing to preview or apply.
var ErrNoDraft = errors.New("there is no draft")

// A Finished is a draft that can be fitted to the files, on any goroutine.
type Finished struct {
	ID    string
	draft *Draft
	typed string
}

// A HandOver is a draft fitted to the files as they are now. Making one writes nothing.
type HandOver struct {
	Plan
	ID, Prompt, Label string
	Note              string    // takes the prompt's place; it ends with anything else that the person has typed there
	Reply             chat.Turn // the prepared answer
}

// Ready returns the report of a draft that has edits to apply, or nil.
func (w *Work) Ready() *Report {
	if _, err := w.finished(""); err != nil || len(w.job.files) == 0 {
		return nil
	}
	return w.On(w.job.offer)
}

func (w *Work) finished(typed string) (Finished, error) {
	switch j := w.job; {
	case j == nil:
		return Finished{}, ErrNoDraft
	case j.applying:
		return Finished{}, errors.New("the draft is being applied")
	case j.state == Drafted:
		return Finished{j.id, j.draft, strings.TrimSpace(typed)}, nil
	case w.Drafting():
		return Finished{}, errors.New("the draft is not ready yet")
	default:
		return Finished{}, errors.New(strings.TrimSpace("there is no draft. " + j.note))
	}
}

// Preview returns the draft, to be shown to the person.
func (w *Work) Preview(typed string) (Finished, error) {
	finished, err := w.finished(typed)
	w.previewed = cmp.Or(finished.ID, w.previewed)
	return finished, err
}

// Take returns the draft with that id, or with no id the one last previewed, and holds it until done is called on the loop.
// One that was not applied is offered again.
func (w *Work) Take(id, typed string) (finished Finished, done func(applied bool), err error) {
	if id = cmp.Or(id, w.previewed); id != "" && w.job != nil && w.job.id != id {
		return finished, nil, errors.New("that draft has been replaced by a newer one, so nothing was written")
	}
	if finished, err = w.finished(typed); err != nil {
		return finished, nil, err
	}
	j := w.job
	j.applying = true
	return finished, func(applied bool) {
		if j.applying = false; !applied {
			return
		}
		w.Crew.Memory.WithStore(func(kept *store.Store) { kept.Spend(store.HandOver, candidate.Usage{}) })
		if w.Turn.Ctx.Err() == nil && w.job == j {
			w.discard("The draft was applied.")
		}
	}, nil
}

// Sending returns the id of the finished draft that answers a prompt about to be sent. If none does, the work is discarded.
func (w *Work) Sending(prompt string) (id string) {
	switch j := w.job; {
	case j == nil || j.state == Idle:
	case j.state == Drafted && similar.Score(prompt, j.draft.Prompt) >= similar.HandOver:
		return j.id
	default:
		w.discard("A prompt was sent that no finished draft answers.")
	}
	return ""
}

// Fit reads the open documents and the disk. It fails if one file does not fit.
func (f Finished) Fit(open func(path string) (text string, open bool)) (HandOver, error) {
	d := f.draft
	plan, err := d.Fit(open)
	if err != nil {
		return HandOver{}, fmt.Errorf("%w, so nothing was written", err)
	}
	h := HandOver{Plan: plan, ID: f.ID, Prompt: d.Prompt, Label: d.Label(), Note: candidate.Note(d.Prompt, plan.Changes)}
	if added, extends := strings.CutPrefix(f.typed, d.Prompt+" "); extends {
		h.Note += " " + added
	} else if !stillMeans(f.typed, d.Prompt) {
		h.Note += " " + f.typed
	}
	h.Reply = chat.Turn{Role: chat.Assistant, Content: cmp.Or(d.Reply, "Edited "+plan.Changes+"."), Files: d.Paths()}
	if d.Reply != "" && d.Check.Verdict == Failed {
		h.Reply.Content += "\n\nThe project's checks fail with these edits."
	}
	return h, nil
}

// stillMeans reports whether typed is the start of prompt, or prompt in other words.
func stillMeans(typed, prompt string) bool {
	_, starts := rank.Continue(strings.TrimSpace(typed), prompt)
	return starts || similar.Score(typed, prompt) >= similar.HandOver
}
