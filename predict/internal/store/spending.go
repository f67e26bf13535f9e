package store

import (
	"context"
	"database/sql"
	"time"

	"predict-lsp/predict/internal/candidate"
)

// A Purpose says what a language model was used for.
type Purpose string

// The purposes that stats tells apart.
const (
	Suggestions Purpose = "suggestions"
	FollowUps   Purpose = "follow-ups"
	ReadAhead   Purpose = "read-ahead"
	Draft       Purpose = "draft"
	HandOver    Purpose = "hand-over"
)

// Spent is how often something was done, and what it cost in all.
type Spent struct {
	Count int
	candidate.Usage
}

// An Allowance is an amount of what the daily caps limit.
type Allowance struct{ Requests, Tokens int }

func dayOf(now time.Time) string { return now.Format(time.DateOnly) }

func usedOn(from source, now time.Time) (used Allowance, err error) {
	err = each(from, "SELECT requests, tokens FROM days WHERE day = ?", []any{dayOf(now)}, []any{&used.Requests, &used.Tokens}, func() error { return nil })
	return used, err
}

// Used returns what all processes have used or reserved on the day of now.
func (s *Store) Used(ctx context.Context, now time.Time) (used Allowance, err error) {
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		used, err = usedOn(tx, now)
		return err
	})
	return used, err
}

// Reserve takes want from the day's limit, which all processes share, or reports that too little is left.
// A read-only store only looks.
func (s *Store) Reserve(ctx context.Context, now time.Time, want, limit Allowance) (granted bool, err error) {
	fits := func(used Allowance) bool {
		return used.Requests+want.Requests <= limit.Requests && used.Tokens+want.Tokens <= limit.Tokens
	}
	if s.options.ReadOnly {
		used, err := s.Used(ctx, now)
		return err == nil && fits(used), err
	}
	s.queue.settle(ctx)
	err = s.writeNow(ctx, func(w *writer) error {
		used, err := usedOn(w, now)
		if granted = fits(used); err != nil || !granted {
			return err
		}
		return w.use(now, want)
	})
	return granted && err == nil, s.explain(err)
}

// Settle replaces what was reserved at that time with what was really used.
func (s *Store) Settle(reservedAt time.Time, reserved Allowance, usage candidate.Usage) {
	s.enqueue(func(w *writer) error {
		return w.use(reservedAt, Allowance{usage.Requests - reserved.Requests, usage.InputTokens + usage.OutputTokens - reserved.Tokens})
	})
}

func (w *writer) use(now time.Time, amount Allowance) error {
	return w.exec(`INSERT INTO days VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET requests = requests + excluded.requests, tokens = tokens + excluded.tokens`,
		dayOf(now), amount.Requests, amount.Tokens)
}

// Spend counts one job and its usage, for stats. It does not touch the daily caps.
func (s *Store) Spend(purpose Purpose, usage candidate.Usage) {
	s.enqueue(func(w *writer) error {
		return w.exec(`INSERT INTO spending VALUES (?1, 1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET
			count = count + 1, requests = requests + ?2, input_tokens = input_tokens + ?3,
			cached_tokens = cached_tokens + ?4, output_tokens = output_tokens + ?5, cost = cost + ?6`,
			string(purpose), usage.Requests, usage.InputTokens, usage.CachedTokens, usage.OutputTokens, usage.Cost)
	})
}

func spendingOf(tx *sql.Tx) (map[Purpose]Spent, error) {
	spending := map[Purpose]Spent{}
	var purpose Purpose
	var spent Spent
	const query = "SELECT purpose, count, requests, input_tokens, cached_tokens, output_tokens, cost FROM spending"
	fields := []any{&purpose, &spent.Count, &spent.Requests, &spent.InputTokens, &spent.CachedTokens, &spent.OutputTokens, &spent.Cost}
	return spending, each(tx, query, nil, fields, func() error {
		spending[purpose] = spent
		return nil
	})
}
