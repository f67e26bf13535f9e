package ahead

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/session"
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

// progress is how far a job has come.
type progress struct {
	state State
	label string // for the person to read
	note  string // why it stopped, or more about its checks
	files []string
	draft *Draft
}

// An order is a job, and what to tell about it. Its functions are called from the job's own goroutine.
type order struct {
	Job
	model  Model
	store  *store.Store // if set, what it has forgotten is left out
	drafts bool         // or else it only reads
	moved  func(progress)
	spent  func(candidate.Usage) // once, if anything was; also after a cancellation
}

var errDisplaced = errors.New("a newer job took its place")

// A runner runs one job at a time. It belongs to the loop, and its zero value is ready.
type runner struct {
	cancel context.CancelCauseFunc // of the newest job
	done   chan struct{}           // closed when it and all before it have ended
}

// start stops the job under way, and runs o once that has ended. The job ends with ctx.
// Closing the loop waits until its processes and worktree are gone.
func (r *runner) start(ctx context.Context, on *session.Loop, o order) {
	if r.cancel != nil {
		r.cancel(errDisplaced)
	}
	ctx, end := context.WithCancelCause(ctx)
	previous, done := r.done, make(chan struct{})
	r.cancel, r.done = end, done
	on.Spawn("work ahead", func() {
		defer close(done)
		defer end(nil)
		if previous != nil {
			<-previous
		}
		o.run(ctx)
	})
}

func (o order) run(ctx context.Context) {
	o.checking = func() { o.moved(progress{state: Checking, label: "draft: running tests"}) }
	result, err := o.work(ctx)
	if result.Usage.Requests > 0 {
		o.spent(result.Usage)
	}
	switch d := result.Draft; {
	case errors.Is(err, context.Canceled): // whoever cancelled it knows
	case err != nil && o.drafts:
		o.moved(progress{state: Stopped, label: "no draft", note: sentence("Drafting stopped", err.Error())})
	case err != nil:
		o.moved(progress{state: Stopped, label: "no files found", note: sentence("Reading ahead stopped", err.Error())})
	case o.drafts:
		o.moved(progress{state: Drafted, label: d.Label(), note: sentence("Checks", d.Check.Detail), files: d.Paths(), draft: d})
	case len(result.Files) == 0:
		o.moved(progress{state: Stopped, label: "no files found"})
	default:
		o.moved(progress{state: Ready, label: "files ready", files: result.Files})
	}
}

func sentence(subject, detail string) string {
	if detail == "" {
		return ""
	}
	return subject + ": " + strings.TrimSuffix(detail, ".") + "."
}

func (o order) work(ctx context.Context) (result Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	if o.store != nil {
		if o.Shared, err = o.store.Unforgotten(ctx, o.Shared, toldTurns); err != nil {
			return Result{}, err
		}
	}
	if o.drafts {
		return Prepare(ctx, o.model, o.Job)
	}
	return Read(ctx, o.model, o.Job)
}
