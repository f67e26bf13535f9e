package predict

import (
	"errors"
	"time"

	"predict-lsp/internal/folder"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/session"
)

// A Plan is a draft fitted to the files as they are now.
type Plan = ahead.HandOver

// OpenText returns the editor's text of a file, if it is open.
type OpenText func(path string) (text string, open bool)

// Draft drafts the suggestion with that id, or with none the current one, however likely it is. The error is for the person to read.
func (b *Box) Draft(id string) (err error) {
	b.engine.loop.Do(func() {
		var offer *session.Offer
		if offer, err = b.draftable(id); err == nil {
			b.thread.turn.work.Draft(offer)
		}
	})
	return err
}

func (b *Box) draftable(id string) (*session.Offer, error) {
	const none = "There is no suggestion to draft. "
	if b.thread == nil {
		return nil, errors.New(none + b.absent().Message)
	}
	t, typed := b.thread.turn, b.document.typed
	if err := t.work.CannotDraft(); err != nil {
		return nil, err
	}
	switch named, whole := t.screen.Find(id), t.screen.Whole(); {
	case t.Scene.Busy:
	case named != nil:
		return named, nil
	case id != "":
		return nil, errors.New("that suggestion is no longer on offer")
	case whole != nil:
		return whole, nil
	}
	choice, why := t.chooseOrExplain(typed, false)
	if why.Holds() {
		return nil, errors.New(none + why.Message)
	}
	return t.screen.Offer(choice.Entries[0], typed), nil
}

// Drafts says what can be done with the box now: whether Draft would start work, and which draft has edits to apply, if any.
func (b *Box) Drafts() (canStart bool, ready *ahead.Report) {
	b.engine.loop.Do(func() {
		if _, err := b.draftable(""); b.thread != nil {
			work := b.thread.turn.work
			canStart, ready = err == nil && !work.Drafting(), work.Ready()
		}
	})
	return canStart, ready
}

// Plan fits the draft to the open documents and the disk. It fails if there is no draft, or if one file does not fit.
func (b *Box) Plan(open OpenText) (Plan, error) {
	var finished ahead.Finished
	err := ahead.ErrNoDraft
	b.withWork(func(w *ahead.Work) { finished, err = w.Preview(b.document.typed) })
	if err != nil {
		return Plan{}, err
	}
	return finished.Fit(open)
}

// HandOver is Plan for applying the draft with that id. It is held until done is called, which may be from any goroutine.
func (b *Box) HandOver(id string, open OpenText) (plan Plan, done func(applied bool), err error) {
	var finished ahead.Finished
	var release func(bool)
	err = ahead.ErrNoDraft
	if b.withWork(func(w *ahead.Work) { finished, release, err = w.Take(id, b.document.typed) }); err != nil {
		return Plan{}, nil, err
	}
	done = func(applied bool) { b.engine.loop.Do(func() { release(applied) }) }
	if plan, err = finished.Fit(open); err != nil {
		done(false)
	}
	return plan, done, err
}

// Sending tells the box the prompt that is about to be sent, and returns the id of a finished draft that answers it.
// If none does, the work ahead is discarded.
func (b *Box) Sending(prompt string) (id string) {
	b.withWork(func(w *ahead.Work) { id = w.Sending(prompt) })
	return id
}

func (b *Box) withWork(use func(*ahead.Work)) {
	b.engine.loop.Do(func() {
		if b.thread != nil {
			use(b.thread.turn.work)
		}
	})
}

// keepUnsaved holds on to the text of a file that is no chat, since a job ahead must read what the person sees.
func (b *Box) keepUnsaved() {
	d := &b.document
	if d.unsaved = nil; d.kind == notAChat && b.path != "" && b.place.settings.Ahead != "off" && len(d.text) <= folder.LargestFile {
		d.unsaved = &ahead.Buffer{Path: b.path, Text: string(d.text), Edited: time.Now()}
	}
}

func (e *Engine) openFiles() (buffers []ahead.Buffer, chats []string) {
	for b := range e.boxes {
		if d := b.document; d.kind != notAChat {
			chats = append(chats, b.chatFiles()...)
		} else if d.unsaved != nil {
			buffers = append(buffers, *d.unsaved)
		}
	}
	return buffers, chats
}
