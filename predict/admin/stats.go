package admin

import (
	"context"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/store"
)

// Stats sums up what is remembered, what became of suggestions, and what they cost.
type Stats struct {
	Prompts     int     `json:"prompts"`
	Settled             // in all: the sum of the next two
	EmptyPrompt Settled `json:"emptyPrompt"`
	Typing      Settled `json:"typing"`
	Usage               // in all
	Today       Today   `json:"today"`
	ReadAheads  Jobs    `json:"readAheads"`
	Drafts      Jobs    `json:"drafts"`
	HandOvers   int     `json:"handOvers"`
	Store       string  `json:"store,omitempty"` // the file; empty until something is stored
	Encrypted   bool    `json:"encrypted"`
}

// Settled is what became of suggestions. A prompt has at most one outcome before its first key, and one after it.
type Settled struct {
	Outcomes        Outcomes `json:"outcomes"`
	KeystrokesSaved int      `json:"keystrokesSaved"`
}

func sumOf(parts ...store.Settled) (sum Settled) {
	for _, part := range parts {
		sum.Outcomes.Accepted += part.Outcomes[candidate.Accepted]
		sum.Outcomes.Edited += part.Outcomes[candidate.Edited]
		sum.Outcomes.ChangedCourse += part.Outcomes[candidate.ChangedCourse]
		sum.Outcomes.Ignored += part.Outcomes[candidate.Ignored]
		sum.KeystrokesSaved += part.Saved
	}
	return sum
}

// Outcomes counts suggestions by what was sent.
type Outcomes struct {
	Accepted      int `json:"accepted"`
	Edited        int `json:"edited"`
	ChangedCourse int `json:"changedCourse"`
	Ignored       int `json:"ignored"`
}

// Usage is what was spent on a language model.
type Usage struct {
	Requests     int     `json:"requests"`
	InputTokens  int     `json:"inputTokens"`
	CachedTokens int     `json:"cachedTokens"`
	OutputTokens int     `json:"outputTokens"`
	Cost         float64 `json:"cost"` // US dollars
}

// Jobs counts one kind of work ahead.
type Jobs struct {
	Count int `json:"count"`
	Usage
}

// Today is what counts against the daily caps.
type Today struct {
	Requests int `json:"requests"`
	Tokens   int `json:"tokens"`
}

// ReadStats creates no store.
func ReadStats(ctx context.Context, config settings.Settings) (Stats, error) {
	return inStore(ctx, config, true, func(s *store.Store) (Stats, error) {
		totals, err := s.Totals(ctx)
		if err != nil {
			return Stats{}, err
		}
		var all candidate.Usage
		for _, spent := range totals.Spending {
			all = all.Plus(spent.Usage)
		}
		jobs := func(purpose store.Purpose) Jobs {
			return Jobs{totals.Spending[purpose].Count, Usage(totals.Spending[purpose].Usage)}
		}
		today, err := s.Used(ctx, time.Now())
		return Stats{
			Prompts: totals.Prompts, Usage: Usage(all), Today: Today(today),
			Settled: sumOf(totals.Empty, totals.Typing), EmptyPrompt: sumOf(totals.Empty), Typing: sumOf(totals.Typing),
			ReadAheads: jobs(store.ReadAhead), Drafts: jobs(store.Draft), HandOvers: jobs(store.HandOver).Count,
			Store: s.Path(), Encrypted: s.Encrypted(),
		}, err
	})
}
