package followup

import (
	"context"
	"slices"
	"time"

	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
	"predict-lsp/predict/internal/suggest"
)

const starterKind = "starter"

// A pooled starter is a note in the place of the conversation that it came from.
type pooled = store.Note[Item]

// notesOf returns a project's notes of one kind, newest first, or none if they cannot be read. It is for a job.
func notesOf[T any](ctx context.Context, d *Desk, kept *store.Store, kind, root string) []store.Note[T] {
	notes, err := store.Notes[T](ctx, kept, kind, root)
	if err != nil && ctx.Err() == nil {
		d.Memory.Log.Warn("reading notes", "kind", kind, "cause", err)
	}
	return notes
}

// withPool calls use once the store is open, and the starters sent so far have left it.
func (d *Desk) withPool(use func(*store.Store)) {
	if d.retired == nil {
		d.Memory.WithStore(use)
		return
	}
	d.retired.Then(func() { d.Memory.WithStore(use) })
}

// retire removes the starters that are gone from the pool and from the store.
func (d *Desk) retire(pool []pooled, gone func(text string) bool) []pooled {
	return slices.DeleteFunc(pool, func(note pooled) bool {
		if !gone(note.Value.Text) {
			return false
		}
		if d.Memory.Use == memory.Remember {
			d.Memory.WithStore(func(kept *store.Store) { kept.DeleteNote(note.Place) })
		}
		return true
	})
}

// Sent retires the starters that the person has just sent in a scene, as they were or reworded.
func (d *Desk) Sent(s *scene.Scene, sent []int) {
	if s.Settings.Model == "" || s.Shared.Private() {
		return
	}
	retired := &session.Signal{}
	d.withPool(func(kept *store.Store) {
		session.Go(d.Memory.Loop, "retire starters", func() []pooled {
			return notesOf[Item](context.Background(), d, kept, starterKind, s.Root)
		}, func(pool []pooled) {
			d.retire(pool, func(text string) bool {
				return slices.ContainsFunc(sent, func(i int) bool { return wasSent(text, s.Turns[i].Content, d.Memory.Cut) })
			})
			retired.Fire()
		})
	})
	d.retired = retired
}

// add puts a call's starters in the pool, in place of any that say the same.
func (d *Desk) add(kept *store.Store, s *scene.Scene, pool []pooled, starters []Item) {
	if len(starters) == 0 {
		return
	}
	d.retire(pool, func(text string) bool { return holds(starters, text) })
	for _, starter := range slices.Backward(starters) { // the best is then the newest
		kept.PutNote(store.Place{Kind: starterKind, Project: s.Root, Conversation: s.ID, Name: starter.Text}, s.Shared.Note(starter), poolSize)
	}
	d.Pooled(s.Root)
}

// Propose is the source of an empty chat's likeliest starter, if that is likely enough for ghost text.
func (l *Listing) Propose(s *scene.Scene, q suggest.Query) suggest.Proposal {
	if q.Typed != "" || len(l.shelf.pool) == 0 {
		return suggest.Proposal{}
	}
	changes, now := s.Changes(), time.Now()
	for _, starter := range ranked(l.shelf.pool, changes, now) {
		evidence := evidenceOf(starter, changes, now)
		p := l.desk.Memory.Calibration.Probability(evidence)
		entry := rank.Entry{Candidate: candidate.Candidate{Text: starter.Value.Text, P: p, Source: candidate.Model}, Agreement: evidence, Raw: p}
		// After a dismissal the next best is no better a guess, so the dismissed one is still what is proposed.
		if p >= ask.ShowFrom(s.Settings) && l.shelf.commands.has(starter.Value.Command) && s.Guard().Check(entry.Candidate, "") == "" {
			return suggest.Proposal{Entries: []rank.Entry{entry}}
		}
	}
	return suggest.Proposal{}
}
