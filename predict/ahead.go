package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// Ahead says how far the work on a predicted prompt has come. Its JSON is the protocol's.
type Ahead struct {
	State string   `json:"state"`
	Label string   `json:"label"`
	Files []string `json:"files"`
	Note  string   `json:"note,omitempty"` // only in a status
}

// work is the job ahead for one of a turn's suggestions.
type work struct {
	ahead.Progress
	offer    *session.Offer
	cancel   context.CancelFunc
	applying bool // the editor has the draft's edits and has not answered yet
}

// workAhead starts the turn's one job, if a suggestion for the empty prompt is likely enough.
// Like the model's round, it waits until a reply is seen to end or a suggestion is asked for.
func (b *Box) workAhead() {
	e, t, s := b.engine, b.turn, &b.project.settings
	if s.Ahead == "off" || e.options.Memory != Remember || t == nil || t.work != nil || !t.asked ||
		b.typed != "" || b.silence("").reason != "" || b.screen.Hushed() {
		return
	}
	client, _ := b.aheadClient()
	if skipped, _ := budget.Skip(b.shared().Turns); client == nil || skipped != "" {
		return
	}
	entries, _ := b.choose("")
	if len(entries) == 0 {
		return
	}
	best := slices.MaxFunc(entries, func(a, b rank.Entry) int { return cmp.Compare(a.P, b.P) })
	drafts := s.Ahead == "draft" && reaches(best.P, s.AheadDraftFrom)
	outrankable := t.round != nil && !t.round.done && best.P < b.modelCeiling()
	// The cooldown keeps two windows on one conversation, or switching between two, from paying for a turn again and again.
	if (drafts || reaches(best.P, s.AheadReadFrom)) && !outrankable && e.cooldown.Try("ahead "+t.key, time.Now()) {
		b.startWork(client, b.screen.Offer(best, ""), drafts)
	}
}

func reaches(p, threshold float64) bool {
	const rounding = 1e-9
	return p >= threshold-rounding
}

// aheadClient returns the model that works ahead for this box, or a sentence on why none can.
func (b *Box) aheadClient() (*model.Client, string) {
	client, why := b.client()
	switch {
	case client == nil:
		return nil, why.message
	case b.project.settings.Provider == "editor":
		return nil, "Working ahead needs tools, which a model that the editor lends cannot use. Choose another provider."
	case b.folder == "":
		return nil, "Working ahead needs a project folder, and this chat has none."
	default:
		return client, ""
	}
}

// Draft drafts the current suggestion, however likely it is. The error is for the person to read.
func (b *Box) Draft() (err error) {
	b.engine.locked(func() {
		client, entry, why := b.draftable()
		if why != "" {
			err = errors.New(why)
			return
		}
		offer := b.takenOffer()
		if offer == nil {
			offer = b.screen.Offer(entry, b.typed)
		}
		if w := b.turn.work; w == nil || w.offer != offer || w.State != ahead.Drafting && w.State != ahead.Checking {
			b.startWork(client, offer, true)
		}
	})
	return err
}

// draftable returns the suggestion that Draft would work on, or a sentence on why there is none.
func (b *Box) draftable() (*model.Client, rank.Entry, string) {
	if b.project.settings.Ahead != "draft" {
		return nil, rank.Entry{}, "Drafting is off. Switch it on with `predict-lsp config set ahead draft`."
	}
	client, why := b.aheadClient()
	if client == nil {
		return nil, rank.Entry{}, why
	}
	if offer := b.takenOffer(); offer != nil && !b.conversation.Busy {
		return client, offer.Entry, ""
	}
	if silent := b.whySilent(); silent.reason != "" {
		return nil, rank.Entry{}, "There is no suggestion to draft. " + silent.message
	}
	entries, _ := b.choose(b.typed)
	return client, entries[0], ""
}

// takenOffer returns the suggestion that is the whole of the prompt, or nil.
func (b *Box) takenOffer() *session.Offer {
	for _, offer := range b.screen.Unsettled() {
		if offer.Text == strings.TrimSpace(b.typed) {
			return b.screen.Find(offer.ID)
		}
	}
	return nil
}

func (b *Box) startWork(client *model.Client, offer *session.Offer, drafts bool) {
	e, t := b.engine, b.turn
	if t.work != nil {
		t.work.cancel()
	}
	ctx, cancel := context.WithCancel(t.ctx)
	w, purpose := &work{offer: offer, cancel: cancel}, store.ReadAhead
	if drafts {
		purpose = store.Draft
	}
	order := ahead.Order{
		Job:   ahead.Job{Root: b.folder, Prompt: offer.Text, Turns: b.shared().Turns, Settings: b.project.settings},
		Model: client, Drafts: drafts,
		Spent: func(usage candidate.Usage) { e.locked(func() { e.spend(purpose, usage) }) },
		Progress: func(progress ahead.Progress) {
			e.locked(func() {
				if ctx.Err() == nil {
					b.report(progress)
				}
			})
		},
	}
	order.Buffers, order.Chats = e.openFiles()
	t.work, t.offered = w, cmp.Or(t.offered, offer.ID)
	b.report(order.First())
	e.runner.Start(ctx, order)
}

// report tells the client that the turn's work has moved on.
func (b *Box) report(progress ahead.Progress) {
	w := b.turn.work
	w.Progress = progress
	b.emit(b.prediction(w.offer))
}

// aheadOf returns the work on the suggestion with that id, or nil.
func (b *Box) aheadOf(id string) *Ahead {
	w := b.turn.work
	if w == nil || w.offer.ID != id || w.State == ahead.Idle {
		return nil
	}
	return &Ahead{State: string(w.State), Label: w.Label, Files: append([]string{}, w.Files...)}
}

// stopUnwantedWork ends a running job once its suggestion is dismissed, or a word of another prompt is typed.
// What is already finished costs nothing more, so it stays until a prompt is sent.
func (b *Box) stopUnwantedWork() {
	if b.turn == nil || b.turn.work == nil || !b.turn.work.Running() {
		return
	}
	w := b.turn.work
	words := strings.TrimRightFunc(b.typed, inSpacedWord) // the word being typed may hold a slip
	_, extends := rank.Continue(w.offer.Text, b.typed)
	switch {
	case b.screen.Dismissed(w.offer.Text):
		b.discardWork("Working ahead stopped, as the suggestion was dismissed.")
	case !extends && !stillMeans(words, w.offer.Text) && !stillMeans(b.typed, w.offer.Text):
		w.cancel()
		b.report(ahead.Progress{State: ahead.Stopped, Note: "Working ahead stopped, as another prompt is being written."})
	}
}

// inSpacedWord is false for scripts that put no space between words, where every character is a deliberate choice.
func inSpacedWord(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// discardWork ends the turn's work and takes back its suggestion. No other job starts by itself in this turn.
func (b *Box) discardWork(note string) {
	w := b.turn.work
	w.cancel()
	w.Progress = ahead.Progress{State: ahead.Idle, Note: note}
	b.emit(Event{Kind: "clear", ID: w.offer.ID})
}

// aheadStatus is nil while working ahead is off.
func (b *Box) aheadStatus() *Ahead {
	s := &b.project.settings
	if s.Ahead == "off" || b.turn == nil {
		return nil
	}
	status := &Ahead{State: string(ahead.Idle), Files: []string{}}
	var notes []string
	if w := b.turn.work; w != nil {
		status, notes = cmp.Or(b.aheadOf(w.offer.ID), status), append(notes, w.Note)
	}
	_, unable := b.aheadClient()
	status.Note = strings.TrimSpace(strings.Join(append(notes, cmp.Or(unable, b.outOfReach())), " "))
	return status
}

// outOfReach says which thresholds no prediction by the model can reach, if any.
func (b *Box) outOfReach() string {
	s, ceiling := &b.project.settings, b.modelCeiling()
	var missed []string
	if !reaches(ceiling, s.AheadReadFrom) {
		missed = append(missed, fmt.Sprintf("ahead_read_from (%g)", s.AheadReadFrom))
	}
	if s.Ahead == "draft" && !reaches(ceiling, s.AheadDraftFrom) {
		missed = append(missed, fmt.Sprintf("ahead_draft_from (%g)", s.AheadDraftFrom))
	}
	if missed == nil {
		return ""
	}
	note := fmt.Sprintf("With the present calibration a model's prediction is at most %.2f, so it cannot reach %s.", ceiling, strings.Join(missed, " or "))
	if s.Ahead == "draft" {
		note += " The draft command works at any probability."
	}
	return note
}
