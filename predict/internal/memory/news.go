package memory

import (
	"cmp"
	"slices"

	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

// largeUpdate is the most prompts learnt between two keys.
const largeUpdate = 100

var backoffPlace = store.Place{Kind: "backoff"}

// lessons are what outcomes have taught so far.
type lessons struct {
	calibration rank.Calibration
	cut         float64
	backoff     budget.Backoff
}

// lessonsIn runs off the loop. What cannot be read is learnt afresh.
func (m *Memory) lessonsIn(kept *store.Store) lessons {
	stored, err := kept.Calibration(m.ctx)
	if err != nil {
		m.Log.Debug("reading the calibration", "cause", err)
	}
	calibration := rank.Calibration{Local: stored.Local, Agreements: map[rank.Agreement]rank.Tally{}}
	for _, a := range append(stored.Agreements, stored.Replayed...) {
		agreement := rank.Agreement{Votes: a.Votes, Samples: a.Samples}
		tally := calibration.Agreements[agreement]
		calibration.Agreements[agreement] = rank.Tally{Shown: tally.Shown + a.Shown, Right: tally.Right + a.Right}
	}
	backoff, _, _ := store.NoteAt[budget.Backoff](m.ctx, kept, backoffPlace)
	return lessons{calibration, stored.Cut, backoff}
}

func (m *Memory) adopt(l lessons) {
	m.Calibration, m.Cut, m.backoff = l.calibration, cmp.Or(l.cut, similar.Cut), l.backoff
}

// watch takes in what other editors, import and forget do to the store.
func (m *Memory) watch(kept *store.Store) {
	m.Loop.Spawn("watch the store", func() {
		if err := kept.Watch(func(news store.Update) { m.update(kept, news) }); err != nil {
			m.Log.Warn("other editors' prompts will come late", "cause", err)
		}
	})
}

// update runs on the store's goroutine.
func (m *Memory) update(kept *store.Store, news store.Update) {
	if !news.Forgot {
		for prompts := range slices.Chunk(news.Prompts, largeUpdate) {
			m.Loop.Do(func() { m.Learn(prompts...) })
		}
		m.Loop.Post(m.Learnt)
		return
	}
	model, lessons := modelOf(news.Prompts), m.lessonsIn(kept)
	m.Loop.Do(func() {
		kept.Relearnt()
		m.Model = model
		m.adopt(lessons)
		m.Forgot()
	})
}
