package predict

import (
	"context"
	"slices"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/store"
)

// An Inspection is what lay behind the answer to an empty prompt. It is for scoring replays.
type Inspection struct {
	Ranked  []rank.Entry    // the guesses that pass the guards, however unlikely; those on screen come first
	Asked   bool            // a model was asked about this turn
	Failure string          // why it gave no answer
	Spent   candidate.Usage // on suggestions, by the whole engine
}

// Inspect follows Forecast on the empty prompt, and looks at up to depth of the local model's guesses.
func (b *Box) Inspect(ctx context.Context, depth int) (seen Inspection, err error) {
	e := b.engine
	e.locked(func() {
		if b.silence("").reason != "" {
			return
		}
		m, guards := &e.memory, b.guards()
		passing := func(all []rank.Entry) []rank.Entry {
			return slices.DeleteFunc(all, func(entry rank.Entry) bool { return guards.Check(entry.Candidate, "") != "" })
		}
		var proposed []rank.Entry
		if r := b.turn.round; r != nil {
			seen.Asked, seen.Failure, proposed = true, r.failure.message, passing(m.calibration.Proposals(r.proposals, ""))
		} else if b.project.settings.Model != "" {
			_, why := b.client()
			seen.Failure = why.message
		}
		rest := rank.Merge(passing(m.calibration.Locals(m.model.Guesses(b.localView(), depth))), proposed, "")
		seen.Ranked = rank.Merge(append(b.screen.Standing(""), rest...), nil, "")
	})
	if !seen.Asked {
		return seen, nil
	}
	kept, err := e.openStore(ctx)
	if err != nil {
		return seen, err
	}
	totals, err := kept.Totals(ctx)
	seen.Spent = totals.Spending[store.Suggestions].Usage
	return seen, err
}
