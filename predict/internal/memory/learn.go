package memory

import (
	"strings"
	"sync"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// recentlyLearnt bounds the prompts that this process checks for repeats by itself.
const recentlyLearnt = 1024

// Sent learns the prompts of a scene that the person sent at some time. The next answer reflects them; the store gets them soon.
func (m *Memory) Sent(s *scene.Scene, sent []int, at time.Time) {
	for _, sent := range store.Live(s.Shared, sent[0], sent[len(sent)-1]+1, cue.Stored, at) {
		slot, prompt := sent.Slot(), sent.Prompt()
		if m.learnt[slot] {
			continue
		}
		if len(m.learnt) == recentlyLearnt {
			clear(m.learnt)
		}
		if m.learnt[slot] = true; s.Settings.Debug {
			m.Log.Debug("learnt", "sent", prompt.Text)
		}
		// Copies, so that remembering a prompt does not keep its whole document alive.
		prompt.Text, prompt.Previous = strings.Clone(prompt.Text), strings.Clone(prompt.Previous)
		if m.Learn(prompt); m.store == nil {
			m.meanwhile = append(m.meanwhile, prompt)
		}
		m.WithStore(func(kept *store.Store) { kept.Add(sent) })
	}
}

// Replied sums up the exchanges of the last prompts that were sent, or the last one if its reply was retried.
func (m *Memory) Replied(s *scene.Scene, sent int) {
	m.WithStore(func(kept *store.Store) { kept.SaveDigests(s.Shared, max(sent, 1)) })
}

// Saw takes a secret that a scene gives away out of what was stored before.
func (m *Memory) Saw(s *scene.Scene) {
	if m.Use == Remember {
		m.WithStore(func(kept *store.Store) { kept.Purge(s.Shared) })
	}
}

// Entered gives a project the prompts that an export brought for it from another machine.
func (m *Memory) Entered(root string) {
	m.WithStore(func(kept *store.Store) {
		if m.Use == Remember && root != "" {
			m.Loop.Spawn("look for imported prompts", func() { kept.Recognise(m.ctx, root) })
		}
	})
}

// Settle judges a screen's suggestions against the prompt that ends upTo, and learns from that.
// asked says that a model had answered.
func (m *Memory) Settle(s *scene.Scene, screen *session.Screen, asked bool, upTo []chat.Turn) []session.Verdict {
	sent, before := upTo[len(upTo)-1].Content, upTo[:len(upTo)-1]
	answered := sync.OnceValue(func() reply.Reading { return reply.Last(before) })
	fromModel, used := screen.Offered(candidate.Model) || asked, false
	verdicts := screen.Settle(candidate.Asked(sent), m.Cut, func(suggested string) bool {
		return nextstep.SameEffect(answered(), suggested, candidate.Asked(sent))
	})
	if s.Shared.Private() {
		return verdicts
	}
	for _, verdict := range verdicts {
		if s.Settings.Debug {
			m.Log.Debug("outcome", "outcome", verdict.Outcome, "suggested", s.Shared.Derived(verdict.Text).String())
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
	m.WithStore(func(kept *store.Store) { kept.PutNote(backoffPlace, privacy.Figures(backoff), 1) })
}

// Spend counts a job's cost for stats.
func (m *Memory) Spend(purpose store.Purpose, usage candidate.Usage) {
	if usage.Requests > 0 {
		m.WithStore(func(kept *store.Store) { kept.Spend(purpose, usage) })
	}
}
