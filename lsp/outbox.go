package lsp

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	maxUnreadBytes = 32 << 20
	drainTime      = 2 * time.Second
)

// outbox writes messages in order. What might have to wait is written from its own goroutine, so a client that stops reading blocks nothing else.
type outbox struct {
	to      io.Writer
	fail    func(error)
	wake    chan struct{}
	closing chan struct{}
	done    chan struct{}

	mu      sync.Mutex // guards the fields below; never held while writing
	queued  []byte
	spare   []byte
	writing bool
}

func newOutbox(w io.Writer, fail func(error)) *outbox {
	o := &outbox{to: w, fail: fail, wake: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{})}
	go o.run()
	return o
}

func (o *outbox) post(body []byte) error {
	o.mu.Lock()
	full := len(o.queued) > maxUnreadBytes
	if !full {
		o.queued = append(fmt.Appendf(o.queued, "Content-Length: %d\r\n\r\n", len(body)), body...)
	}
	o.mu.Unlock()
	if full {
		err := fmt.Errorf("the client stopped reading: unread messages are over the limit of %d MiB", maxUnreadBytes>>20)
		o.fail(err)
		return err
	}
	// Waking the goroutine would take a quarter of a key's time.
	if !o.write(func(size int) bool { return takesAtOnce(o.to, size) }) {
		select {
		case o.wake <- struct{}{}:
		default:
		}
	}
	return nil
}

// write writes what is queued, if may allows that much, and reports whether nothing is left.
func (o *outbox) write(may func(size int) bool) (emptied bool) {
	o.mu.Lock()
	batch := o.queued
	if o.writing || len(batch) == 0 || !may(len(batch)) {
		defer o.mu.Unlock()
		return o.writing || len(batch) == 0 // whoever is writing sees to the rest
	}
	o.queued, o.writing = o.spare[:0], true
	o.mu.Unlock()
	if _, err := o.to.Write(batch); err != nil {
		o.fail(fmt.Errorf("writing to the client: %w", err))
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.spare, o.writing = batch, false
	return len(o.queued) == 0
}

func (o *outbox) run() {
	defer close(o.done)
	for closed := false; !closed; {
		select {
		case <-o.wake:
		case <-o.closing:
			closed = true
		}
		for emptied := false; !emptied; {
			emptied = o.write(func(int) bool { return true })
		}
	}
}

// close writes what is queued, but does not wait long for a client that is not reading.
func (o *outbox) close() {
	close(o.closing)
	select {
	case <-o.done:
	case <-time.After(drainTime):
	}
}
