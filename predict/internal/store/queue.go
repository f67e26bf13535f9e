package store

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	longestQueue = 10_000          // changes kept while the store cannot be written
	closingTime  = 2 * time.Second // how long Close waits for a lock
)

// A change is a queued write. It is called once, outside any transaction, to do its slow preparation.
type change func() func(*writer) error

type queue struct {
	wake chan struct{}

	mu      sync.Mutex
	waiting []change
	settled chan struct{} // non-nil while changes wait; closed once they have had their first try
	failure error         // why earlier changes are still unsaved
}

func (s *Store) enqueue(c change) {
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

func (s *Store) enqueueWrite(write func(*writer) error) {
	s.enqueue(func() func(*writer) error { return write })
}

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
	var unsaved []func(*writer) error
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
		for _, prepare := range s.queue.take() {
			unsaved = append(unsaved, prepare())
		}
		unsaved = unsaved[max(0, len(unsaved)-longestQueue):]
		err := s.explain(s.save(unsaved, closing))
		retry = nil
		switch {
		case err == nil:
			unsaved = nil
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

func (s *Store) save(writes []func(*writer) error, closing bool) (err error) {
	if len(writes) == 0 {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	all := func(w *writer) error {
		for _, write := range writes {
			if err := write(w); err != nil {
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
