package ahead

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/store"
)

// A State is a step in a job's life.
type State string

// The states. A job ends as Ready, Drafted or Stopped.
const (
	Idle     State = "idle" // there is no job
	Reading  State = "reading"
	Ready    State = "ready"
	Drafting State = "drafting"
	Checking State = "checking"
	Drafted  State = "drafted"
	Stopped  State = "failed"
)

// Progress is how far a job has come.
type Progress struct {
	State State
	Label string // for the person to read
	Note  string // why it stopped, or more about its checks
	Files []string
	Draft *Draft
}

// Running reports whether more progress is to come.
func (p Progress) Running() bool {
	return p.State == Reading || p.State == Drafting || p.State == Checking
}

// An Order is a job, and what to tell about it. Its functions are called from the job's own goroutine.
type Order struct {
	Job
	Model    Model
	Store    *store.Store // if set, what it has forgotten is left out
	Drafts   bool         // or else it only reads
	Progress func(Progress)
	Spent    func(candidate.Usage) // once, if anything was; also after a cancellation
}

// First returns the progress that a job starts with, which is not reported.
func (o Order) First() Progress {
	if o.Drafts {
		return Progress{State: Drafting, Label: "drafting"}
	}
	return Progress{State: Reading, Label: "reading ahead"}
}

var errDisplaced = errors.New("a newer job took its place")

// A Runner runs one job at a time. Its zero value is ready.
type Runner struct {
	mu     sync.Mutex
	cancel context.CancelCauseFunc // of the newest job
	done   chan struct{}           // closed when it and all before it have ended
	closed bool
}

// Start stops the job under way, runs order once that has ended, and returns at once. The job ends with ctx.
func (r *Runner) Start(ctx context.Context, order Order) {
	ctx, end := context.WithCancelCause(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cancel != nil {
		r.cancel(errDisplaced)
	}
	if r.closed {
		end(nil)
		return
	}
	previous, done := r.done, make(chan struct{})
	r.cancel, r.done = end, done
	go func() {
		defer close(done)
		defer end(nil)
		if previous != nil {
			<-previous
		}
		order.run(ctx)
	}()
}

// Close ends the job under way, and waits until its processes and worktree are gone.
func (r *Runner) Close() {
	r.mu.Lock()
	cancel, done := r.cancel, r.done
	r.closed = true
	r.mu.Unlock()
	if cancel != nil {
		cancel(nil)
		<-done
	}
}

func (o Order) run(ctx context.Context) {
	o.Checking = func() { o.Progress(Progress{State: Checking, Label: "draft: running tests"}) }
	result, err := o.work(ctx)
	if result.Usage.Requests > 0 {
		o.Spent(result.Usage)
	}
	switch {
	case errors.Is(err, context.Canceled): // whoever cancelled it knows
	case err != nil && o.Drafts:
		o.Progress(Progress{State: Stopped, Label: "no draft", Note: sentence("Drafting stopped", err.Error())})
	case err != nil:
		o.Progress(Progress{State: Stopped, Label: "no files found", Note: sentence("Reading ahead stopped", err.Error())})
	case o.Drafts:
		o.Progress(Progress{State: Drafted, Label: result.Draft.Label(), Note: sentence("Checks", result.Draft.Check.Detail), Files: result.Draft.Paths(), Draft: result.Draft})
	case len(result.Files) == 0:
		o.Progress(Progress{State: Stopped, Label: "no files found"})
	default:
		o.Progress(Progress{State: Ready, Label: "files ready", Files: result.Files})
	}
}

func sentence(subject, detail string) string {
	if detail == "" {
		return ""
	}
	return subject + ": " + strings.TrimSuffix(detail, ".") + "."
}

func (o Order) work(ctx context.Context) (result Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	if o.Store != nil {
		if o.Shared, err = o.Store.Unforgotten(ctx, o.Shared, toldTurns); err != nil {
			return Result{}, err
		}
	}
	if o.Drafts {
		return Prepare(ctx, o.Model, o.Job)
	}
	return Read(ctx, o.Model, o.Job)
}
