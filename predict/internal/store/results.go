package store

import (
	"context"
	"database/sql"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

// Record keeps the outcome of one suggestion.
func (s *Store) Record(r candidate.Result) {
	s.enqueue(func(w *writer) error {
		return w.exec("INSERT INTO results VALUES (?, ?, ?, ?, coalesce(?, 0), ?, ?, ?, ?)", r.Time.UnixMilli(), w.vault.blindText(r.Project),
			string(r.Outcome), string(r.Source), r.P, r.Empty, r.Agreement, r.Samples, r.Saved)
	})
}

// Totals sums up the store.
type Totals struct {
	Prompts       int
	Empty, Typing Settled // suggestions shown before the first key, and after it
	Spending      map[Purpose]Spent
}

// Settled counts outcomes, and the keystrokes that they saved.
type Settled struct {
	Outcomes map[candidate.Outcome]int
	Saved    int
}

// Totals counts what is remembered, what became of suggestions, and what was spent.
func (s *Store) Totals(ctx context.Context) (Totals, error) {
	var totals Totals
	err := s.read(ctx, func(tx *sql.Tx) (err error) {
		totals = Totals{Empty: Settled{Outcomes: map[candidate.Outcome]int{}}, Typing: Settled{Outcomes: map[candidate.Outcome]int{}}}
		if err := tx.QueryRow("SELECT count(*) FROM prompts").Scan(&totals.Prompts); err != nil {
			return err
		}
		if totals.Spending, err = spendingOf(tx); err != nil {
			return err
		}
		var outcome candidate.Outcome
		var count, saved int
		var empty bool
		const query = "SELECT empty, outcome, count(*), sum(saved) FROM results GROUP BY empty, outcome"
		return each(tx, query, nil, []any{&empty, &outcome, &count, &saved}, func() error {
			settled := &totals.Typing
			if empty {
				settled = &totals.Empty
			}
			settled.Outcomes[outcome] = count
			settled.Saved += saved
			return nil
		})
	})
	return totals, err
}

// A Fit is what eval fitted to this person. Its zero value means the defaults.
type Fit struct {
	Local []float64 `json:"local,omitempty"` // the curve that corrects the local model's probabilities
	Cut   float64   `json:"cut,omitempty"`   // the similarity from which two prompts mean the same

	Replayed []Agreement `json:"replayed,omitempty"` // how a model's candidates fared in a replay
}

// An Agreement counts the model's suggestions on which so many of so many samples agreed.
type Agreement struct {
	Votes, Samples int
	Shown, Right   int // right means accepted, or accepted and edited
}

// A Calibration is all that the store knows about how far to trust a probability.
type Calibration struct {
	Fit
	Agreements []Agreement // from outcomes; the same votes and samples may also be in Replayed
}

var fitPlace = Place{Kind: "fit"}

// SetFit replaces the fit.
func (s *Store) SetFit(fit Fit) { s.PutNote(fitPlace, privacy.Figures(fit), 1) }

// Calibration returns the fit, and the record of the model's latest suggestions.
func (s *Store) Calibration(ctx context.Context) (Calibration, error) {
	fit, _, err := NoteAt[Fit](ctx, s, fitPlace)
	if err != nil {
		return Calibration{}, err
	}
	calibration := Calibration{Fit: fit}
	err = s.read(ctx, func(tx *sql.Tx) error {
		const query = `SELECT agreement, samples, count(*), sum(outcome IN (?, ?))
			FROM (SELECT * FROM results WHERE source = ? AND samples > 0 ORDER BY rowid DESC LIMIT 1000) GROUP BY agreement, samples`
		var a Agreement
		calibration.Agreements = nil
		args := []any{string(candidate.Accepted), string(candidate.Edited), string(candidate.Model)}
		return each(tx, query, args, []any{&a.Votes, &a.Samples, &a.Shown, &a.Right}, func() error {
			calibration.Agreements = append(calibration.Agreements, a)
			return nil
		})
	})
	return calibration, err
}
