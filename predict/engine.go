// Package predict is the engine: it follows the prompts being written and says what is likely to come next.
package predict

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/session"
)

// Memory says how an engine uses the person's store.
type Memory int

// The ways to use the store.
const (
	Remember Memory = iota // read it, and keep what is learnt
	Consult                // read it, and keep only what a model costs
	Scratch                // start from nothing, and keep nothing
)

// Options configure an engine. All may be left out.
type Options struct {
	Log     *slog.Logger
	Locale  string         // of the editor's UI
	Folders []string       // the workspace
	Editor  map[string]any // the editor's settings
	Memory  Memory
	// Replay, if set, says that the conversations are past ones, and gives the settings in place of the person's.
	// No file of the workspace is looked at then, and a model is asked only by Forecast, however seldom it is right.
	Replay *settings.Settings

	// OnEvent and OnProblem must not block or call the engine. A problem is for the person to read, and is told once.
	OnEvent   func(Event)
	OnProblem func(message string)
	// Lender answers with the editor's own model.
	Lender func(context.Context, Completion) (string, error)

	transport http.RoundTripper // replaces the network in tests
}

// An Engine serves one editor. Call it and its boxes from one goroutine at a time;
// only the functions that they return to wait with may run beside those calls.
type Engine struct {
	options Options
	log     *slog.Logger
	ctx     context.Context // ends at Close
	stop    context.CancelFunc
	jobs    session.Jobs
	runner  ahead.Runner
	told    sync.Map // the problems already reported

	// mu guards the fields below and every box, project, turn and round. Release it before any I/O.
	mu       sync.Mutex
	memory   memory
	projects map[string]*project
	boxes    map[*Box]struct{}
	clients  []modelClient
	rounds   []*round // oldest first
	cooldown budget.Cooldown[string]
	retiring chan struct{} // closed once the starters sent so far have left the pool; may be nil
}

// New starts an engine. The store is read in the background.
func New(options Options) *Engine {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	e := &Engine{options: options, log: options.Log, projects: map[string]*project{}, boxes: map[*Box]struct{}{}}
	e.ctx, e.stop = context.WithCancel(context.Background())
	e.jobs.Log = e.log
	e.startMemory(e.loadSettings(""))
	if options.Memory == Remember {
		e.jobs.Go("remove crashed servers' worktrees", ahead.Sweep)
	}
	return e
}

// Close cancels all work, waits for it, and saves what is still queued.
func (e *Engine) Close() {
	for _, b := range e.openBoxes() {
		b.Close()
	}
	e.locked(e.stop)
	e.runner.Close()
	for _, c := range e.clients {
		c.Close()
	}
	e.jobs.Wait()
	e.closeStore(e.memory.store)
}

// SetEditorSettings replaces the editor's layer of settings.
func (e *Engine) SetEditorSettings(values map[string]any) {
	e.options.Editor = values
	e.loadSettings("") // reports mistakes even with no document open
	e.rebind()
}

// SetFolders replaces the workspace's folders.
func (e *Engine) SetFolders(folders []string) {
	e.options.Folders = folders
	e.rebind()
}

func (e *Engine) rebind() {
	for _, b := range e.openBoxes() {
		b.bind()
	}
}

func (e *Engine) openBoxes() (boxes []*Box) {
	e.locked(func() { boxes = slices.Collect(maps.Keys(e.boxes)) })
	return boxes
}

// locked runs f under mu, which a panic in f does not leave held.
func (e *Engine) locked(f func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	f()
}

// problem tells the person, the first time only.
func (e *Engine) problem(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if _, told := e.told.LoadOrStore(message, true); told {
		return
	}
	e.log.Warn(message)
	if e.options.OnProblem != nil {
		e.options.OnProblem(message)
	}
}
