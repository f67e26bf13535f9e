package predict

import (
	"context"
	"reflect"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/store"
)

// A Completion is a request for the editor's own model. Its JSON is the protocol's.
type Completion struct {
	Model     string    `json:"model"`
	Messages  []Message `json:"messages"`
	MaxTokens int       `json:"maxTokens"`
}

// A Message is one message for a language model.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A modelClient outlives its conversations, since it remembers a bad key or a rate limit.
type modelClient struct {
	*model.Client
	settings settings.Settings
}

// client returns the one model client for these settings.
func (e *Engine) client(s settings.Settings) *model.Client {
	// A change to how suggestions are shown must not end a pause or try a bad key again.
	s.Eagerness, s.OnEmpty, s.WhileTyping, s.Grounding, s.WaitMS, s.ShowFrom = "", false, false, false, 0, 0
	for _, c := range e.clients {
		if reflect.DeepEqual(c.settings, s) {
			return c.Client
		}
	}
	options := model.Options{
		Settings: s, Ledger: ledger{e}, Log: e.log, Transport: e.options.transport,
		Report: func(message string) { e.problem("%s", message) },
	}
	if e.options.Lender != nil {
		options.Lender = lender(e.options.Lender)
	}
	c := model.New(options)
	e.clients = append(e.clients, modelClient{c, s})
	return c
}

// client returns the box's model client, or why nothing may be sent for this box now.
func (b *Box) client() (*model.Client, silence) {
	if b.options.Incognito {
		return nil, silence{model.Private, "This conversation is incognito, so no model is asked."}
	}
	c := b.engine.client(b.project.settings)
	if reason, message := c.Unavailable(); reason != "" {
		return nil, silence{reason, message}
	}
	return c, silence{}
}

// spend counts a job's cost for stats.
func (e *Engine) spend(purpose store.Purpose, usage candidate.Usage) {
	if usage.Requests > 0 {
		e.keep(func(s *store.Store) { s.Spend(purpose, usage) })
	}
}

type lender func(context.Context, Completion) (string, error)

func (l lender) Complete(ctx context.Context, name string, messages []model.Message, maxTokens int) (string, error) {
	request := Completion{Model: name, MaxTokens: maxTokens}
	for _, m := range messages {
		request.Messages = append(request.Messages, Message{m.Role, m.Content})
	}
	return l(ctx, request)
}

// ledger counts the daily caps in the store, once that is open.
type ledger struct{ engine *Engine }

func (l ledger) Reserve(ctx context.Context, now time.Time, want, limit store.Allowance) (bool, error) {
	kept, err := l.engine.openStore(ctx)
	if err != nil {
		return false, err
	}
	return kept.Reserve(ctx, now, want, limit)
}

func (l ledger) Settle(reservedAt time.Time, reserved store.Allowance, used candidate.Usage) {
	l.engine.locked(func() { l.engine.keep(func(s *store.Store) { s.Settle(reservedAt, reserved, used) }) })
}
