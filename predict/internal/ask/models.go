// Package ask decides when a language model is asked and what it is told, and holds its answers. It belongs to the loop.
package ask

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/store"
)

// Models are an engine's language models.
type Models struct {
	Memory    *memory.Memory
	Lender    model.Lender
	Transport http.RoundTripper
	Replaying bool // the model is asked however seldom it is right

	clients  []client
	rounds   []*round // oldest first
	cooldown budget.Cooldown
}

// A client outlives its conversations, since it remembers a bad key or a rate limit.
type client struct {
	*model.Client
	settings settings.Settings
}

// Client returns the one client for these settings, whether or not it may be used.
func (m *Models) Client(given *settings.Settings) *model.Client {
	// A change to how suggestions are shown must not end a pause or try a bad key again.
	s := *given
	s.Eagerness, s.OnEmpty, s.WhileTyping, s.Grounding, s.WaitMS, s.ShowFrom = "", false, false, false, 0, 0
	for _, c := range m.clients {
		if reflect.DeepEqual(c.settings, s) {
			return c.Client
		}
	}
	c := model.New(model.Options{
		Settings: s, Ledger: ledger{m.Memory}, Log: m.Memory.Log, Lender: m.Lender, Transport: m.Transport,
		Report: func(message string) { m.Memory.Problem("%s", message) },
	})
	m.clients = append(m.clients, client{c, s})
	return c
}

// For returns the scene's client, or why nothing may be sent for it now.
func (m *Models) For(s *scene.Scene) (*model.Client, candidate.Silence) {
	if s.Shared.Private() && !s.Settings.Private() {
		return nil, candidate.Silence{Reason: model.Private, Message: "This conversation is incognito, so no model is asked."}
	}
	c := m.Client(s.Settings)
	if reason, message := c.Unavailable(); reason != "" {
		return nil, candidate.Silence{Reason: reason, Message: message}
	}
	return c, candidate.Silence{}
}

// Skipped returns why the prompt after a scene is not worth a request.
func Skipped(s *scene.Scene) candidate.Silence { return budget.Skip(s.Shared.Open()) }

// Cooled reports whether the same thing was not asked within the last minute, and if so starts another minute.
func (m *Models) Cooled(purpose store.Purpose, s *scene.Scene) bool {
	return m.cooldown.Try(string(purpose)+s.Key, time.Now())
}

// Forget drops the answers that were kept for a conversation that is come back to.
func (m *Models) Forget() { m.rounds = nil }

// Close cancels the calls in flight.
func (m *Models) Close() {
	for _, c := range m.clients {
		c.Close()
	}
}

// ledger counts the daily caps in the store. It is called off the loop.
type ledger struct{ memory *memory.Memory }

func (l ledger) Reserve(ctx context.Context, now time.Time, want, limit store.Allowance) (bool, error) {
	opened := make(chan *store.Store, 1)
	l.withStore(func(kept *store.Store) { opened <- kept })
	select {
	case kept := <-opened:
		return kept.Reserve(ctx, now, want, limit)
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (l ledger) Settle(reservedAt time.Time, reserved store.Allowance, used candidate.Usage) {
	l.withStore(func(kept *store.Store) { kept.Settle(reservedAt, reserved, used) })
}

func (l ledger) withStore(use func(*store.Store)) {
	l.memory.Loop.Post(func() { l.memory.WithStore(use) })
}
