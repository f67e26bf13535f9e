// Package typing runs the typing model beside the person: it reads the conversation once a turn, follows the keys,
// looks a few tokens ahead, and publishes what it expects. It ranks nothing.
package typing

import (
	"context"
	"sync/atomic"
	"time"

	"predict-lsp/predict/internal/candidate"
)

// patience is the longest that a key waits, which leaves time to choose and answer within 30 ms.
const patience = 27 * time.Millisecond

// A Turn is one prompt's context. It is known by its address, and read again only if another was read meanwhile.
type Turn struct {
	Context func() Context // called on the Runner's goroutine
	Foreign bool           // most of the person's recent prompts are not in Latin script, so it is seldom worth reading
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

// Start runs the model in folder. Where that is impossible, failed is called and the turn's keys get no outlook.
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
	r.turnTo(turn)
	r.rouse()
}

func (r *Runner) turnTo(turn *Turn) {
	if r.turn.Swap(turn) != turn {
		if halt := r.halt.Load(); halt != nil {
			(*halt)()
		}
	}
}

func (r *Runner) rouse() {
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
	patient bool
	outlook atomic.Pointer[candidate.Outlook]
	settled context.Context // ends when nothing better will come in time
	settle  context.CancelFunc
}

// Press starts work on typed, in place of any earlier key. It returns nil while turn has not been read, as waiting would be in vain.
func (r *Runner) Press(turn *Turn, typed string, drafts []candidate.Candidate) *Key {
	if r.ready.Load() != turn {
		r.Read(turn)
		return nil
	}
	key := &Key{turn: turn, typed: typed, drafts: drafts, pressed: time.Now()}
	key.settled, key.settle = context.WithTimeout(context.Background(), patience)
	r.press(key)
	return key
}

// PressPatiently is Press for a script or a replay: the key waits for the turn and for its passes, however long they take.
func (r *Runner) PressPatiently(turn *Turn, typed string, drafts []candidate.Candidate) *Key {
	key := &Key{turn: turn, typed: typed, drafts: drafts, patient: true}
	key.settled, key.settle = context.WithCancel(context.Background())
	r.press(key)
	return key
}

func (r *Runner) press(key *Key) {
	r.turnTo(key.turn)
	if earlier := r.key.Swap(key); earlier != nil {
		earlier.settle()
	}
	r.rouse()
}

// Outlook waits until patience after the key at the latest, and returns the best there is by then, which may be empty.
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
