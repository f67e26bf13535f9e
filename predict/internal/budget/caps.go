package budget

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/store"
)

// A Ledger counts each day's spending for all processes. The store is one.
type Ledger interface {
	Reserve(ctx context.Context, now time.Time, want, limit store.Allowance) (granted bool, err error)
	Settle(reservedAt time.Time, reserved store.Allowance, used candidate.Usage)
}

// Caps holds requests and tokens within the daily limits. It keeps its own count beside the ledger's,
// so that the limits still bind this process when the ledger is missing, read-only or broken.
type Caps struct {
	limit  store.Allowance
	ledger Ledger
	log    *slog.Logger

	mu   sync.Mutex // guards day and used; release it before calling the ledger
	day  time.Time  // its end
	used store.Allowance
}

// NewCaps returns the caps for a day. The ledger may be nil.
func NewCaps(requests, tokens int, ledger Ledger, log *slog.Logger) *Caps {
	return &Caps{limit: store.Allowance{Requests: requests, Tokens: tokens}, ledger: ledger, log: log}
}

// Reserve takes one request of at most that many tokens, if the caps allow it. Call settle with what it really used.
func (c *Caps) Reserve(ctx context.Context, now time.Time, tokens int) (settle func(candidate.Usage), granted bool) {
	want, day := store.Allowance{Requests: 1, Tokens: tokens}, Tomorrow(now)
	if !c.take(day, want) {
		return nil, false
	}
	shared := false
	if c.ledger != nil {
		var err error
		if shared, err = c.ledger.Reserve(ctx, now, want, c.limit); err != nil {
			c.log.Warn("cannot read today's usage, so the daily caps count this process alone", "cause", err)
		} else if !shared {
			c.correct(day, want, candidate.Usage{})
			return nil, false
		}
	}
	return func(used candidate.Usage) {
		c.correct(day, want, used)
		if shared {
			c.ledger.Settle(now, want, used)
		}
	}, true
}

func (c *Caps) take(day time.Time, want store.Allowance) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if day.After(c.day) {
		c.day, c.used = day, store.Allowance{}
	}
	after := store.Allowance{Requests: c.used.Requests + want.Requests, Tokens: c.used.Tokens + want.Tokens}
	if after.Requests > c.limit.Requests || after.Tokens > c.limit.Tokens {
		return false
	}
	c.used = after
	return true
}

func (c *Caps) correct(day time.Time, reserved store.Allowance, used candidate.Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if day.Equal(c.day) {
		c.used.Requests += used.Requests - reserved.Requests
		c.used.Tokens += used.InputTokens + used.OutputTokens - reserved.Tokens
	}
}

// Tomorrow returns when the caps start afresh: the next local midnight.
func Tomorrow(now time.Time) time.Time {
	year, month, day := now.Date()
	return time.Date(year, month, day+1, 0, 0, 0, 0, now.Location())
}

// RetryAt returns when a Retry-After header, in seconds or as a date, allows the next request.
// One that is missing or unreadable means a minute, and none means more than a day.
func RetryAt(header string, now time.Time) time.Time {
	const longest = 24 * time.Hour
	header = strings.TrimSpace(header)
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return now.Add(time.Duration(min(seconds, longest.Seconds()) * float64(time.Second)))
	}
	if date, err := http.ParseTime(header); err == nil {
		return now.Add(min(date.Sub(now), longest))
	}
	return now.Add(time.Minute)
}
