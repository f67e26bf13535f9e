package predict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// recentlyLearnt bounds the prompts that this process checks for repeats by itself.
const recentlyLearnt = 1024

// An Action is what the person did with a suggestion.
type Action string

// The actions that a client can report.
const (
	Shown     Action = "shown"
	Partial   Action = "partial"
	Accepted  Action = "accepted"
	Dismissed Action = "dismissed"
)

// Feedback records an action. An id that is no longer known is not an error, as feedback can cross a new turn.
func (e *Engine) Feedback(id string, action Action) error {
	if !slices.Contains([]Action{Shown, Partial, Accepted, Dismissed}, action) {
		return fmt.Errorf("the action must be shown, partial or dismissed, not %.40q", action)
	}
	e.locked(func() {
		for b := range e.boxes {
			offer := b.screen.Find(id)
			switch {
			case offer == nil:
			case action == Shown:
				offer.Seen = true
			case action == Partial:
				offer.TakeWord()
			case action == Accepted:
				offer.Take()
			case action == Dismissed:
				b.screen.Dismiss(offer)
				b.stopUnwantedWork()
			}
		}
	})
	return nil
}

// learn trains the local model at once, so the next answer reflects it, and queues the prompts for the store.
func (b *Box) learn(sent []int) {
	b.sentAt = time.Now()
	if b.private() || b.kind == promptFile || sent[0] < b.unshared {
		return // a prompt file's are learnt from its log
	}
	m, shared := &b.engine.memory, b.shared()
	shared.Turns = shared.Turns[:sent[len(sent)-1]+1-b.unshared]
	for _, prompt := range store.Live(shared, sent[0]-b.unshared, local.CueOf, b.sentAt) {
		slot := store.Key{Slot: prompt.Key.Slot}
		if m.learnt[slot] {
			continue
		}
		if len(m.learnt) == recentlyLearnt {
			clear(m.learnt)
		}
		m.learnt[slot] = true
		// Copies, so that remembering a prompt does not keep its whole document alive.
		prompt.Text, prompt.Previous = strings.Clone(prompt.Text), strings.Clone(prompt.Previous)
		if m.model.Learn(prompt.Prompt); m.store == nil {
			m.meanwhile = append(m.meanwhile, prompt.Prompt)
		}
		b.engine.keep(func(s *store.Store) { s.Add(prompt) })
	}
}

func (b *Box) modelAnswered() bool { return b.turn != nil && b.turn.round.answered() }

// settle judges a screen's suggestions against the prompt that was sent in a conversation. asked says that a model had answered.
func (b *Box) settle(conversation string, screen *session.Screen, asked bool, sent string) {
	e, m := b.engine, &b.engine.memory
	fromModel, used := screen.Offered(candidate.Model) || asked, false
	for _, verdict := range screen.Settle(candidate.Asked(sent), m.cut) {
		b.emit(Event{Kind: "outcome", Conversation: conversation, ID: verdict.ID, Outcome: string(verdict.Outcome)})
		if b.private() {
			continue
		}
		if b.project.settings.Debug {
			e.log.Debug("outcome", "outcome", verdict.Outcome, "suggested", redact.Text(verdict.Text), "sent", redact.Text(sent))
		}
		result := candidate.Result{
			Time: time.Now(), Project: b.project.root, Outcome: verdict.Outcome, Source: verdict.Source, P: verdict.Raw,
			Empty: verdict.Empty, Agreement: verdict.Votes, Samples: verdict.Samples, Saved: verdict.Saved,
		}
		e.keep(func(s *store.Store) { s.Record(result) })
		if verdict.Source == candidate.Model {
			right := verdict.Outcome == candidate.Accepted || verdict.Outcome == candidate.Edited
			if used = used || right; verdict.Empty {
				m.calibration.Count(verdict.Agreement, right)
			}
		}
	}
	if fromModel && !b.private() {
		m.backoff.Record(used)
		e.keepBackoff()
	}
}
