// Package predict is the engine: it follows the prompts being written and says what is likely to come next.
package predict

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
	"predict-lsp/predict/internal/typing"
)

// The ways in which an engine can use the person's store.
const (
	Remember = memory.Remember
	Consult  = memory.Consult
	Scratch  = memory.Scratch
)

// startGrace is how long an answer waits for the store, a log or the files, so that the first suggestion is the right one.
const startGrace = 150 * time.Millisecond

// headStart leaves a processor free to answer the editor's first message.
const headStart = 3 * time.Millisecond

// A Lender answers with the editor's own model.
type Lender = model.Lender

// A Message is one message for a Lender.
type Message = model.Message

// Options configure an engine. All may be left out.
type Options struct {
	Log     *slog.Logger
	Locale  string         // of the editor's UI
	Folders []string       // the workspace
	Editor  map[string]any // the editor's settings
	Memory  memory.Use
	// Replay, if set, says that the conversations are past ones, and gives the settings in place of the person's.
	// No file of the workspace is looked at then, and a model is asked only by Forecast, however seldom it is right.
	Replay *settings.Settings

	// OnEvent and OnProblem must not block or call the engine. A problem is for the person to read, and is told once.
	OnEvent   func(Event)
	OnProblem func(message string)
	Lender    Lender
	OnLoaded  func() // is called in the background once the store has been read

	transport http.RoundTripper // replaces the network in tests
}

// An Engine serves one editor. Call it and its boxes from one goroutine at a time;
// only the functions that they return to wait with may run beside those calls.
//
// Its exported methods, and those of its boxes, enter the loop. All the others run on it.
type Engine struct {
	options Options
	loop    *session.Loop
	ctx     context.Context // ends at Close
	stop    context.CancelFunc
	started context.Context // ends when the store is open, or has had its grace
	told    sync.Map        // the problems already reported

	memory *memory.Memory
	models *ask.Models
	desk   *followup.Desk
	crew   *ahead.Crew
	typing map[string]*typing.Runner // by folder

	projects map[string]*project
	boxes    map[*Box]struct{}
}

// New starts an engine. The store is read in the background.
func New(options Options) *Engine {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	e := &Engine{options: options, loop: session.NewLoop(options.Log), projects: map[string]*project{}, boxes: map[*Box]struct{}{}}
	e.typing = map[string]*typing.Runner{}
	e.ctx, e.stop = context.WithCancel(context.Background())
	e.loop.Do(e.start)
	return e
}

func (e *Engine) start() {
	e.loop.Spawn("warm", func() {
		time.Sleep(headStart)
		guard.Warm()
		local.Warm()
	})
	if e.options.Memory == Remember {
		e.loop.Spawn("remove crashed servers' worktrees", ahead.Sweep)
	}
	e.memory = memory.Open(e.ctx, memory.Options{
		Use: e.options.Memory, Folders: e.options.Folders, Loop: e.loop, Log: e.options.Log, Problem: e.problem, Learnt: e.learnt, Forgot: e.forgot,
	}, e.loadSettings(""))
	e.notePrivacy()
	e.models = &ask.Models{Memory: e.memory, Lender: e.options.Lender, Transport: e.options.transport, Replaying: e.options.Replay != nil}
	e.desk = &followup.Desk{Memory: e.memory, Models: e.models, Locale: e.options.Locale, Pooled: e.pooled}
	e.crew = &ahead.Crew{Memory: e.memory, Models: e.models, OpenFiles: e.openFiles}

	started, markStarted := context.WithTimeout(e.ctx, startGrace)
	e.started = started
	e.memory.WithStore(func(*store.Store) {
		if markStarted(); e.options.OnLoaded != nil {
			e.loop.Spawn("finish starting", e.options.OnLoaded)
		}
	})
}

// Close cancels all work, waits for it, and saves what is still queued.
func (e *Engine) Close() {
	e.loop.Do(func() {
		for b := range e.boxes {
			b.close()
		}
		e.stop()
		e.models.Close()
	})
	e.loop.Close()
	for _, model := range e.typing {
		model.Close()
	}
	e.memory.Close()
}

// SetEditorSettings replaces the editor's layer of settings.
func (e *Engine) SetEditorSettings(values map[string]any) {
	e.reconfigure(func() {
		e.options.Editor = values
		e.loadSettings("") // reports mistakes even with no document open
	})
}

// SetFolders replaces the workspace's folders.
func (e *Engine) SetFolders(folders []string) {
	e.reconfigure(func() { e.options.Folders = folders })
}

// reconfigure makes a change that can alter what any document is.
func (e *Engine) reconfigure(change func()) {
	e.loop.Do(func() {
		change()
		e.notePrivacy()
		for b := range e.boxes {
			b.bind()
			b.read()
		}
	})
}

// notePrivacy records when this server is off or incognito, since a chat that it never sees may be imported later.
func (e *Engine) notePrivacy() {
	if e.options.Memory == Remember {
		e.memory.Gate.NoteEditor(e.options.Folders, settings.PrivateHere(e.options.Editor))
		for _, folder := range append([]string{""}, e.options.Folders...) {
			e.memory.Gate.NoteSettings(folder)
		}
	}
}

// turns visits the current turn of every box that has one.
func (e *Engine) turns(visit func(*turn) bool) {
	for b := range e.boxes {
		if b.thread != nil && !visit(b.thread.turn) {
			return
		}
	}
}

func (e *Engine) learnt() {
	for t := range e.turns {
		t.Scene = t.Scene.With(t.Scene.Files)
		t.Changed()
	}
}

// forgot drops everything that may have been made from a forgotten prompt.
func (e *Engine) forgot() {
	e.models.Forget()
	for b := range e.boxes {
		if b.thread != nil {
			b.thread.screen, b.thread.reader = session.Screen{}, e.memory.Reader()
		}
		b.restart()
	}
}

func (e *Engine) pooled(root string) {
	for t := range e.turns {
		if t.Scene.Root == root {
			t.listing.Reload()
		}
	}
}

// problem tells the person, the first time only. It may be called from any goroutine.
func (e *Engine) problem(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if _, told := e.told.LoadOrStore(message, true); told {
		return
	}
	if e.options.OnProblem != nil {
		e.options.OnProblem(message)
	}
	e.options.Log.Warn(message)
}
