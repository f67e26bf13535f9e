package predict

import (
	"context"
	"errors"
	"fmt"
	"time"

	"predict-lsp/context/redact"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

// startGrace is how long after start-up a request still waits for the store, so that the first suggestion is personal.
const startGrace = 150 * time.Millisecond

// learntFirst is how many of a large store's newest prompts are ready ahead of the others.
const learntFirst = 1000

// memory is what the engine knows of the person.
type memory struct {
	model       *local.Model
	calibration rank.Calibration
	cut         float64
	backoff     budget.Backoff
	learnt      map[store.Key]bool // lately, in this process; the store knows the rest

	store    *store.Store  // nil while it is being opened
	opened   chan struct{} // closed once store is set
	since    time.Time
	readOnly bool
	state    string // for the status

	// These gather while the store is being opened.
	queued    []func(*store.Store)
	meanwhile []candidate.Prompt
}

func (e *Engine) startMemory(s settings.Settings) {
	e.memory = memory{model: local.New(), cut: similar.Cut, learnt: map[store.Key]bool{}, since: time.Now()}
	e.jobs.Go("warm", func() {
		local.Warm()
		redact.Warm()
	})
	e.locked(func() { e.openMemory(s) })
}

func (e *Engine) writes(s settings.Settings) bool {
	return !s.Private() && (e.options.Memory != Consult || s.Model != "")
}

// needMemory reopens a store that was opened read-only, once settings let something be kept.
func (e *Engine) needMemory(s settings.Settings) {
	if e.memory.readOnly && e.writes(s) {
		e.openMemory(s)
	}
}

func (e *Engine) openMemory(s settings.Settings) {
	m := &e.memory
	earlier, opened, readOnly := m.opened, make(chan struct{}), !e.writes(s)
	retired := m.store
	m.store, m.opened, m.readOnly, m.state = nil, opened, readOnly, "Loading."
	e.jobs.Go("open the store", func() {
		defer close(opened)
		if earlier != nil {
			<-earlier
			e.closeStore(retired)
		}
		kept, prompts, state := e.readStore(s, readOnly)
		e.recall(kept)
		if len(prompts) > 2*learntFirst {
			e.adoptNewest(prompts[len(prompts)-learntFirst:], opened)
		}
		model := local.New()
		model.Learn(prompts...)
		current := false
		e.locked(func() {
			if current = m.opened == opened; !current {
				return
			}
			m.store, m.state = kept, state
			for _, write := range m.queued {
				write(kept)
			}
			model.Learn(m.meanwhile...)
			m.queued, m.meanwhile = nil, nil
			e.adopt(model)
		})
		if !current {
			e.closeStore(kept)
		} else if err := kept.Watch(func(news store.Update) { e.update(kept, news) }); err != nil {
			e.log.Warn("other editors' prompts will come late", "cause", err)
		}
	})
}

// adoptNewest makes suggestions personal while the rest of a large store is being learnt.
func (e *Engine) adoptNewest(prompts []candidate.Prompt, opened chan struct{}) {
	model := local.New()
	model.Learn(prompts...)
	e.locked(func() {
		if m := &e.memory; m.opened == opened && m.model.Len() < model.Len() {
			model.Learn(m.meanwhile...)
			e.adopt(model)
		}
	})
}

// readStore falls back to a store in memory, which leaves a damaged, newer or locked one as it is.
func (e *Engine) readStore(s settings.Settings, readOnly bool) (*store.Store, []candidate.Prompt, string) {
	if e.options.Memory == Scratch {
		return store.InMemory(), nil, "Nothing is kept."
	}
	// Shutdown waits a little for this, or a prompt sent just after start-up would be lost.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(e.ctx, func() { time.AfterFunc(time.Second, cancel) })()
	var kept *store.Store
	var prompts []candidate.Prompt
	dir, err := settings.DataDir()
	if err == nil {
		kept, err = store.Open(ctx, store.Options{
			Dir: dir, KeyCommand: s.StoreKeyCommand, ReadOnly: readOnly, Log: e.log,
			OnFailure: func(err error) { e.problem("New prompts are not being saved: %v", err) },
		})
	}
	if err == nil {
		if prompts, err = kept.Load(ctx); err == nil {
			return kept, prompts, "Kept in " + dir + "."
		}
		e.closeStore(kept)
	}
	state := fmt.Sprintf("Carrying on in memory only: %v", err)
	if ctx.Err() == nil {
		e.problem("%s", state)
	}
	return store.InMemory(), nil, state
}

func (e *Engine) closeStore(kept *store.Store) {
	if kept == nil {
		return
	}
	if err := kept.Close(); err != nil {
		e.log.Warn("closing the store", "cause", err)
	}
}

// keep makes a queued write to the store, now or once it is open.
func (e *Engine) keep(write func(*store.Store)) {
	if m := &e.memory; m.store != nil {
		write(m.store)
	} else {
		m.queued = append(m.queued, write)
	}
}

// openStore waits for the store. Call it without the lock.
func (e *Engine) openStore(ctx context.Context) (*store.Store, error) {
	for {
		var kept *store.Store
		var opened chan struct{}
		if e.locked(func() { kept, opened = e.memory.store, e.memory.opened }); kept != nil {
			return kept, nil
		}
		select {
		case <-opened:
			// Either the store is set, or it is being opened anew. Only a panic while opening leaves it neither.
			var stuck bool
			if e.locked(func() { stuck = e.memory.store == nil && e.memory.opened == opened }); stuck {
				return nil, errors.New("the store could not be opened")
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// awaitStart gives the store the rest of startGrace.
func (e *Engine) awaitStart() {
	if left := startGrace - time.Since(e.memory.since); left > 0 {
		ctx, cancel := context.WithTimeout(e.ctx, left)
		defer cancel()
		_, _ = e.openStore(ctx) // a late store only means a less personal first answer
	}
}
