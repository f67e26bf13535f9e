package memory

import (
	"strings"
	"time"

	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// recentlyLearnt bounds the prompts that this process checks for repeats by itself.
const recentlyLearnt = 1024

// Sent learns the prompts of a scene that the person has just sent. The next answer reflects them; the store gets them soon.
func (m *Memory) Sent(s *scene.Scene, sent []int) {
	unshared := len(s.Turns) - len(s.Shared)
	if s.Private || sent[0] < unshared {
		return
	}
	shared := s.Conversation
	shared.Turns = s.Turns[unshared : sent[len(sent)-1]+1]
	for _, prompt := range store.Live(shared, sent[0]-unshared, local.CueOf, time.Now()) {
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
		if m.Learn(prompt.Prompt); m.store == nil {
			m.meanwhile = append(m.meanwhile, prompt.Prompt)
		}
		m.WithStore(func(kept *store.Store) { kept.Add(prompt) })
	}
}

// Replied sums up the exchange that a scene ends with.
func (m *Memory) Replied(s *scene.Scene) {
	if s.Private {
		return
	}
	shared := s.Conversation
	shared.Turns = s.Shared
	m.WithStore(func(kept *store.Store) { kept.SaveDigests(shared) })
}

// Settle judges a screen's suggestions against the prompt that was sent, and learns from that. asked says that a model had answered.
func (m *Memory) Settle(s *scene.Scene, screen *session.Screen, asked bool, sent string) []session.Verdict {
	fromModel, used := screen.Offered(candidate.Model) || asked, false
	verdicts := screen.Settle(candidate.Asked(sent), m.Cut)
	if s.Private {
		return verdicts
	}
	for _, verdict := range verdicts {
		if s.Settings.Debug {
			m.Log.Debug("outcome", "outcome", verdict.Outcome, "suggested", redact.Text(verdict.Text), "sent", redact.Text(sent))
		}
		result := candidate.Result{
			Time: time.Now(), Project: s.Root, Outcome: verdict.Outcome, Source: verdict.Source, P: verdict.Raw,
			Empty: verdict.Empty, Agreement: verdict.Votes, Samples: verdict.Samples, Saved: verdict.Saved,
		}
		m.WithStore(func(kept *store.Store) { kept.Record(result) })
		if verdict.Source == candidate.Model {
			right := verdict.Outcome == candidate.Accepted || verdict.Outcome == candidate.Edited
			if used = used || right; verdict.Empty {
				m.Calibration.Count(verdict.Agreement, right)
			}
		}
	}
	if fromModel {
		m.backoff.Record(used)
		m.keepBackoff()
	}
	return verdicts
}

// WithinBackoff reports whether a model that is going unused may be asked about this turn. Call it once a turn.
func (m *Memory) WithinBackoff() bool {
	before := m.backoff
	allowed := m.backoff.Try()
	if m.backoff != before {
		m.keepBackoff()
	}
	return allowed
}

// keepBackoff matters most for terminal agents, whose editor starts anew for each prompt.
func (m *Memory) keepBackoff() {
	backoff := m.backoff
	m.WithStore(func(kept *store.Store) { kept.PutNote(backoffPlace, backoff, 1) })
}

// Spend counts a job's cost for stats.
func (m *Memory) Spend(purpose store.Purpose, usage candidate.Usage) {
	if usage.Requests > 0 {
		m.WithStore(func(kept *store.Store) { kept.Spend(purpose, usage) })
	}
}
