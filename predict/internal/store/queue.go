package store

import (
	"context"
	"fmt"
	"sync"
	"time"

	"predict-lsp/predict/internal/privacy"
)

const (
	longestQueue = 10_000          // changes kept while the store cannot be written
	closingTime  = 2 * time.Second // how long Close waits for a lock
)

// A change is a queued write.
type change struct {
	prepare func(*change) // if set, it is called once, outside any transaction, to do the slow part and fill in the rest
	write   func(*writer) error

	// These are for when it cannot be saved before the end.
	prompts []Sent
	purge   *privacy.Purge
}

type queue struct {
	wake chan struct{}

	// Only its goroutine uses these.
	purged  map[hash]bool // the secrets that a change has been made for
	secrets privacy.Purge // the same, for what is made later from a conversation that does not know them

	mu      sync.Mutex
	waiting []change
	settled chan struct{} // non-nil while changes wait; closed once they have had their first try
	failure error         // why earlier changes are still unsaved
}

func (s *Store) push(c change) {
	if s.options.ReadOnly || s.closed.Err() != nil {
		return
	}
	q := &s.queue
	q.mu.Lock()
	q.waiting = append(q.waiting, c)
	if q.settled == nil {
		q.settled = make(chan struct{})
	}
	q.mu.Unlock()
	nudge(q.wake)
}

func (s *Store) enqueue(write func(*writer) error) { s.push(change{write: write}) }

// settle waits until all that is queued has been tried.
func (q *queue) settle(ctx context.Context) {
	q.mu.Lock()
	settled := q.settled
	q.mu.Unlock()
	if settled != nil {
		select {
		case <-settled:
		case <-ctx.Done():
		}
	}
}

func (q *queue) take() []change {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.waiting
	q.waiting = nil
	return taken
}

func (q *queue) tried(failure error, last bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.failure = failure
	if q.settled != nil && (last || len(q.waiting) == 0) {
		close(q.settled)
		q.settled = nil
	}
}

func (q *queue) lastFailure() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.failure
}

// drainQueue saves changes as they come. A lock is waited out; after any other failure the next change tries again.
func (s *Store) drainQueue() {
	var unsaved []change
	var retry <-chan time.Time
	lastGood := time.Now()
	for closing := false; !closing; {
		select {
		case <-s.queue.wake:
		case <-retry:
		case <-s.closed.Done():
			closing = true
		}
		if len(unsaved) == 0 {
			lastGood = time.Now()
		}
		for _, c := range s.queue.take() {
			if c.prepare != nil {
				c.prepare(&c)
			}
			if c.write != nil {
				unsaved = append(unsaved, c)
			}
		}
		unsaved = unsaved[max(0, len(unsaved)-longestQueue):]
		err := s.explain(s.save(unsaved, closing))
		retry = nil
		switch {
		case err == nil:
			unsaved = nil
		case closing:
			err = s.putAside(unsaved, err)
		case isBusy(err) && time.Since(lastGood) < patience:
			retry = time.After(20 * time.Millisecond)
		case isBusy(err):
			retry = time.After(time.Second)
			fallthrough
		default:
			s.reportFailure(err)
		}
		s.queue.tried(err, closing)
	}
}

func (s *Store) save(changes []change, closing bool) (err error) {
	if len(changes) == 0 {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	all := func(w *writer) error {
		for _, c := range changes {
			if err := c.write(w); err != nil {
				return err
			}
		}
		return nil
	}
	if !closing {
		return s.transact(context.Background(), all)
	}
	ctx, cancel := context.WithTimeout(context.Background(), closingTime)
	defer cancel()
	return s.writeNow(ctx, all)
}

func (s *Store) reportFailure(err error) {
	s.reported.Do(func() {
		s.options.Log.Warn("cannot save", "error", err)
		if s.options.OnFailure != nil {
			s.options.OnFailure(err)
		}
	})
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
