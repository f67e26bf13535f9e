package predict

import (
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

// largeUpdate is the most prompts learnt in one hold of the lock.
const largeUpdate = 100

var backoffPlace = store.Place{Kind: "backoff"}

// recall reads what outcomes have taught so far.
func (e *Engine) recall(kept *store.Store) {
	stored, err := kept.Calibration(e.ctx)
	if err != nil {
		e.log.Debug("reading the calibration", "cause", err)
		return
	}
	calibration := rank.Calibration{Local: stored.Local, Agreements: map[rank.Agreement]rank.Tally{}}
	for _, a := range append(stored.Agreements, stored.Replayed...) {
		agreement := rank.Agreement{Votes: a.Votes, Samples: a.Samples}
		tally := calibration.Agreements[agreement]
		calibration.Agreements[agreement] = rank.Tally{Shown: tally.Shown + a.Shown, Right: tally.Right + a.Right}
	}
	backoff, _, _ := store.NoteAt[budget.Backoff](e.ctx, kept, backoffPlace) // without it, counting starts afresh
	e.locked(func() {
		e.memory.calibration, e.memory.backoff, e.memory.cut = calibration, backoff, similar.Cut
		if stored.Cut > 0 {
			e.memory.cut = stored.Cut
		}
	})
}

// adopt replaces the local model with one built off the lock.
func (e *Engine) adopt(model *local.Model) {
	e.memory.model = model
	for b := range e.boxes {
		b.reconsider()
	}
}

// update takes in what other editors, import and forget did to the store.
func (e *Engine) update(kept *store.Store, news store.Update) {
	if !news.Forgot {
		for rest := news.Prompts; len(rest) > 0; rest = rest[min(largeUpdate, len(rest)):] {
			e.locked(func() { e.memory.model.Learn(rest[:min(largeUpdate, len(rest))]...) })
		}
		e.locked(func() {
			for b := range e.boxes {
				if b.kind == promptFile {
					b.reconsider() // its own log may be what was learnt
				}
			}
		})
		return
	}
	model := local.New()
	model.Learn(news.Prompts...)
	e.recall(kept)
	e.locked(func() {
		kept.Relearnt()
		e.forgetRounds()
		for b := range e.boxes {
			b.forgetSuggestions()
		}
		e.adopt(model)
	})
}
