// Package memory is what is known of the person: the store's life, and the model that learns from it. It belongs to the loop.
package memory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

// A Use says what is done with the person's store.
type Use int

// The ways to use the store.
const (
	Remember Use = iota // read it, and keep what is learnt
	Consult             // read it, and keep only what a model costs
	Scratch             // start from nothing, and keep nothing
)

// learntFirst is how many of a large store's newest prompts are ready ahead of the others.
const learntFirst = 1000

// Options configure a Memory.
type Options struct {
	Use     Use
	Folders []string // the workspace at the start
	Loop    *session.Loop
	Log     *slog.Logger
	Problem func(format string, args ...any) // may be called from any goroutine
	Learnt  func()                           // the model took in prompts from the store
	Forgot  func()                           // the model was rebuilt without something
}

// Memory is the person's model and what their outcomes have taught.
type Memory struct {
	*local.Model
	Options
	Gate        *privacy.Gate
	Calibration rank.Calibration
	Cut         float64 // see similar.Cut

	ctx     context.Context
	steps   *nextstep.Predictor
	backoff budget.Backoff
	learnt  map[store.Key]bool // lately, in this process; the store knows the rest

	store     *store.Store // nil while it is being opened
	opened    *session.Signal
	writable  bool               // it is, or will be once reopened
	meanwhile []candidate.Prompt // learnt while it is being opened
	state     string
	stranded  bool // the store was still being opened when the server stopped
}

// Open starts reading the store in the background, until ctx ends.
func Open(ctx context.Context, options Options, s *settings.Settings) *Memory {
	m := &Memory{Model: local.New(), Options: options, Cut: similar.Cut, ctx: ctx, steps: nextstep.New(), learnt: map[store.Key]bool{}}
	report := func(err error) { m.Problem("%v", err) }
	switch m.Use {
	case Remember:
		m.Gate = privacy.Open(report)
	case Consult:
		m.Gate = privacy.Consult(report)
	case Scratch:
		m.Gate = privacy.Blank()
	}
	m.open(s)
	return m
}

func (m *Memory) writes(s *settings.Settings) bool {
	return !s.Private() && (m.Use != Consult || s.Model != "")
}

// Need reopens a store that was opened read-only, once settings let something be kept.
func (m *Memory) Need(s *settings.Settings) {
	if !m.writable && m.writes(s) {
		m.open(s)
	}
}

// A loading is a store that has just been read.
type loading struct {
	store    *store.Store
	model    *local.Model
	state    string
	stranded bool
	lessons
}

func (m *Memory) open(s *settings.Settings) {
	retired, opened := m.store, m.opened
	if retired != nil || opened == nil {
		opened = &session.Signal{}
	}
	writable := m.writes(s)
	m.store, m.opened, m.writable, m.state = nil, opened, writable, "Loading."
	session.Go(m.Loop, "open the store", func() loading {
		m.close(retired)
		return m.load(s, writable)
	}, func(loaded loading) {
		if loaded.store == nil {
			loaded = loading{store: store.InMemory(), model: local.New(), state: "Carrying on in memory only: internal error."}
		}
		if writable != m.writable { // it is being opened anew
			m.Loop.Spawn("close the store", func() { m.close(loaded.store) })
			return
		}
		m.store, m.state, m.stranded = loaded.store, loaded.state, loaded.stranded && len(m.meanwhile) > 0
		loaded.model.Learn(m.meanwhile...)
		m.Model, m.meanwhile = loaded.model, nil
		m.adopt(loaded.lessons)
		m.watch(loaded.store)
		opened.Fire()
		m.Learnt()
	})
}

// load runs off the loop.
func (m *Memory) load(s *settings.Settings, writable bool) loading {
	kept, prompts, state := m.read(s, writable)
	if len(prompts) > 2*learntFirst {
		newest := modelOf(prompts[len(prompts)-learntFirst:])
		m.Loop.Post(func() {
			if m.store == nil && m.Len() < newest.Len() {
				newest.Learn(m.meanwhile...)
				m.Model = newest
				m.Learnt()
			}
		})
	}
	return loading{store: kept, state: state, stranded: m.Use == Remember && kept.Path() == "" && m.ctx.Err() != nil, lessons: m.lessonsIn(kept), model: modelOf(prompts)}
}

func modelOf(prompts []candidate.Prompt) *local.Model {
	model := local.New()
	model.Learn(prompts...)
	return model
}

// read falls back to a store in memory, which leaves a damaged, newer or locked one as it is.
func (m *Memory) read(s *settings.Settings, writable bool) (*store.Store, []candidate.Prompt, string) {
	if m.Use == Scratch {
		return store.InMemory(), nil, "Nothing is kept."
	}
	// Shutdown waits a little for this, or a prompt sent just after start-up would be lost.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(m.ctx, func() { time.AfterFunc(time.Second, cancel) })()
	var kept *store.Store
	var prompts []candidate.Prompt
	dir, err := settings.DataDir()
	if err == nil {
		kept, err = store.Open(ctx, store.Options{
			Dir: dir, KeyCommand: s.StoreKeyCommand, ReadOnly: !writable, Folders: m.Folders, Log: m.Log,
			OnLoss:    func(err error) { m.Problem("%v", err) },
			OnFailure: func(err error) { m.Problem("New prompts are not being saved: %v", err) },
		})
	}
	if err == nil {
		if prompts, err = kept.Load(ctx); err == nil {
			return kept, prompts, "Kept in " + dir + "."
		}
		m.close(kept)
	}
	state := fmt.Sprintf("Carrying on in memory only: %v", err)
	if ctx.Err() == nil {
		m.Problem("%s", state)
	}
	return store.InMemory(), nil, state
}

// Close saves what is still queued. Call it once the loop has ended.
func (m *Memory) Close() {
	if m.close(m.store); m.stranded {
		m.Problem("The prompts of this session could not be saved: the store was still being opened when the server stopped.")
	}
	m.Gate.Close()
}

func (m *Memory) close(kept *store.Store) {
	if kept == nil {
		return
	}
	err := kept.Close()
	if unsaved, ok := errors.AsType[*store.Unsaved](err); ok {
		m.Problem("%v", unsaved)
	} else if err != nil {
		m.Log.Warn("closing the store", "cause", err)
	}
}

// WithStore calls use on the loop, now or once the store is open. use may queue a write; reading is for a job.
func (m *Memory) WithStore(use func(*store.Store)) {
	m.opened.Then(func() { use(m.store) })
}

// String says how much is remembered, and where.
func (m *Memory) String() string { return fmt.Sprintf("%d prompts. %s", m.Len(), m.state) }
