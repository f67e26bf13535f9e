// Package typing runs the typing model beside the person: it reads the conversation once a turn, follows the keys,
// looks a few tokens ahead, and publishes what it expects. It ranks nothing.
package typing

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/smollm"
)

const (
	// Patience is the longest that a key waits, which leaves time to choose and answer within 30 ms.
	Patience = 27 * time.Millisecond
	// MostPasses is how many passes over the weights one key gets on a fast processor.
	MostPasses = 3

	perKey      = 45 * time.Millisecond // of work on average: under a quarter of a core at five keys a second
	mostSaved   = 10 * perKey
	perTurn     = 2 * time.Second // of reading; a slow processor reads less
	idleTimeout = 5 * time.Minute
)

// A Turn is one prompt's context. It is known by its address, and read again only if another was read meanwhile.
type Turn struct {
	Context func() Context // called on the Runner's goroutine
}

// A Runner owns the model and the one goroutine that runs it. It opens the model when first needed,
// and lets go of it when idle. Its methods may be called from any goroutine.
type Runner struct {
	folder string
	failed func(error)

	turn  atomic.Pointer[Turn] // the one to be read
	ready atomic.Pointer[Turn] // the one that has been
	key   atomic.Pointer[Key]  // the newest, until it is taken up
	wake  chan struct{}
	halt  atomic.Pointer[context.CancelFunc] // ends the reading in progress

	stop context.CancelFunc
	done chan struct{}
}

// Start runs the model in folder. If that turns out to be impossible, failed is called once and no key gets an outlook.
func Start(folder string, failed func(error)) *Runner {
	ctx, stop := context.WithCancel(context.Background())
	r := &Runner{folder: folder, failed: failed, wake: make(chan struct{}, 1), stop: stop, done: make(chan struct{})}
	go r.run(ctx)
	return r
}

// Close waits for the pass in progress.
func (r *Runner) Close() {
	r.stop()
	<-r.done
}

// Read has turn read in the background, in place of any other.
func (r *Runner) Read(turn *Turn) {
	if r.turn.Swap(turn) != turn {
		if halt := r.halt.Load(); halt != nil {
			(*halt)()
		}
	}
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// A Key is the work on one typed text.
type Key struct {
	turn    *Turn
	typed   string
	drafts  []candidate.Candidate
	pressed time.Time
	outlook atomic.Pointer[candidate.Outlook]
	settled context.Context // ends when nothing better will come in time
	settle  context.CancelFunc
}

// Press starts work on typed, in place of any earlier key. It returns nil while turn has not been read, as waiting would be in vain.
func (r *Runner) Press(turn *Turn, typed string, drafts []candidate.Candidate) (key *Key) {
	if r.ready.Load() == turn {
		key = &Key{turn: turn, typed: typed, drafts: drafts, pressed: time.Now()}
		key.settled, key.settle = context.WithTimeout(context.Background(), Patience)
		r.key.Store(key)
	}
	r.Read(turn)
	return key
}

// Outlook waits until Patience after the key at the latest, and returns the best there is by then, which may be empty.
func (k *Key) Outlook(ctx context.Context) candidate.Outlook {
	select {
	case <-k.settled.Done():
	case <-ctx.Done():
	}
	if outlook := k.outlook.Load(); outlook != nil {
		return *outlook
	}
	return candidate.Outlook{}
}

// A worker is the state of the Runner's goroutine.
type worker struct {
	*Runner
	model     *smollm.Model
	reader    *Reader
	perPass   time.Duration // lately
	perToken  time.Duration // in the last reading
	allowance time.Duration // of work, earned by keys
}

func (r *Runner) run(ctx context.Context) {
	defer close(r.done)
	w := &worker{Runner: r}
	defer w.release()
	idle := time.NewTimer(idleTimeout)
	defer idle.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-idle.C:
			w.release()
			debug.FreeOSMemory()
		case <-r.wake:
			if err := w.work(ctx); err != nil {
				r.failed(err)
				return
			}
			idle.Reset(idleTimeout)
		}
	}
}

func (w *worker) release() {
	w.ready.Store(nil)
	if w.model != nil {
		w.model.Close()
	}
	w.model, w.reader = nil, nil
}

func (w *worker) work(ctx context.Context) (err error) {
	debug.SetPanicOnFault(true) // the weights are mapped from a file that may be cut short or unplugged
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the typing model in %s stopped: %v", w.folder, cause)
		}
	}()
	if w.model == nil {
		if w.model, err = smollm.Open(w.folder); err != nil {
			return err
		}
	}
	if err := w.read(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	if key := w.key.Swap(nil); key != nil {
		w.follow(ctx, key)
	}
	return nil
}

func (w *worker) read(ctx context.Context) error {
	ctx, halt := context.WithCancel(ctx)
	defer halt()
	w.halt.Store(&halt)
	turn := w.turn.Load()
	if turn == w.ready.Load() {
		return nil
	}
	w.ready.Store(nil)
	size := int(max(leastContext, min(fullContext, perTurn/max(w.perToken, 1))))
	tokens := turn.Context().tokens(w.model, size)
	start := time.Now()
	reader, err := newReader(ctx, w.model, tokens)
	if err != nil {
		return err
	}
	w.reader, w.perToken = reader, time.Since(start)/time.Duration(max(len(tokens), leastContext))
	w.ready.Store(turn)
	return nil
}

// follow looks ahead while the key can wait. After that it only reads what was typed, for the sake of the next keys.
func (w *worker) follow(ctx context.Context, key *Key) {
	defer key.settle()
	if key.turn != w.ready.Load() {
		return
	}
	w.allowance = min(w.allowance+perKey, mostSaved)
	passes, last := 0, time.Now()
	for outlook := range w.reader.Outlooks(key.typed, key.drafts) {
		key.outlook.Store(&outlook)
		now := time.Now()
		w.allowance -= now.Sub(last)
		if passes > 0 {
			w.perPass += (now.Sub(last) - w.perPass) / 4
		}
		late := now.Sub(key.pressed)+w.perPass > Patience
		if late {
			key.settle()
		}
		caughtUp := len(outlook.Paths) > 0
		if caughtUp && (late || passes >= MostPasses) || w.allowance < 0 || w.key.Load() != nil || w.turn.Load() != key.turn || ctx.Err() != nil {
			return
		}
		passes, last = passes+1, now
	}
}
