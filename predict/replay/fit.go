package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/store"
)

type fit struct {
	Suggestions     int `json:"suggestions"`     // the local model's
	ModelCandidates int `json:"modelCandidates"` // a language model's
	// The errors are those of the newest third of the suggestions, without and with a curve fitted on the others.
	ErrorBefore float64 `json:"errorBefore"`
	ErrorAfter  float64 `json:"errorAfter"`
}

// SaveFit replaces the person's calibration with one fitted on the replay. A predictor that took no part keeps its own.
func (r *Report) SaveFit(ctx context.Context, config settings.Settings) error {
	trials := r.scores.localShown
	result := &fit{Suggestions: len(trials)}
	var replayed []store.Agreement
	for a, tally := range r.scores.proposals.Agreements {
		replayed = append(replayed, store.Agreement{Votes: a.Votes, Samples: a.Samples, Shown: tally.Shown, Right: tally.Right})
		result.ModelCandidates += tally.Shown
	}
	if len(trials) == 0 && len(replayed) == 0 {
		return errors.New("no calibration was saved: the replay made no suggestion to fit one on")
	}
	split := 2 * len(trials) / 3
	curve, held := rank.Fit(trials[:split]), slices.Clone(trials[split:])
	result.ErrorBefore = calibrationOf(held).Error
	for i := range held {
		held[i].P = curve.Apply(held[i].P)
	}
	result.ErrorAfter = calibrationOf(held).Error

	err := changeFit(ctx, config, func(saved *store.Fit) {
		if len(trials) > 0 {
			saved.Local = rank.Fit(trials)
		}
		if len(replayed) > 0 {
			saved.Replayed = replayed
		}
	})
	if err == nil {
		r.Fit = result
	}
	return err
}

func changeFit(ctx context.Context, config settings.Settings, change func(*store.Fit)) error {
	if config.Private() {
		return errors.New("nothing was saved, because predict-lsp is off or incognito")
	}
	err := store.Use(ctx, config, false, func(s *store.Store) error {
		saved, err := s.Calibration(ctx)
		if err == nil {
			change(&saved.Fit)
			s.SetFit(saved.Fit)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	return nil
}
