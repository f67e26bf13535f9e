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

// outbox writes messages in order from its own goroutine, so a client that stops reading blocks nothing else.
type outbox struct {
	fail func(error)
	wake chan struct{}
	done chan struct{}

	mu     sync.Mutex // guards the fields below; never held while writing
	queued []byte
	closed bool
}

func newOutbox(w io.Writer, fail func(error)) *outbox {
	o := &outbox{fail: fail, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go o.writeTo(w)
	return o
}

func (o *outbox) post(body []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return io.ErrClosedPipe
	}
	if len(o.queued) > maxUnreadBytes {
		err := fmt.Errorf("the client stopped reading: unread messages are over the limit of %d MiB", maxUnreadBytes>>20)
		o.fail(err)
		return err
	}
	o.queued = append(fmt.Appendf(o.queued, "Content-Length: %d\r\n\r\n", len(body)), body...)
	select {
	case o.wake <- struct{}{}:
	default:
	}
	return nil
}

func (o *outbox) writeTo(w io.Writer) {
	defer close(o.done)
	var batch []byte
	for range o.wake {
		o.mu.Lock()
		batch, o.queued = o.queued, batch[:0]
		o.mu.Unlock()
		if len(batch) == 0 {
			continue
		}
		if _, err := w.Write(batch); err != nil {
			o.fail(fmt.Errorf("writing to the client: %w", err))
			return
		}
	}
}

// close writes what is queued, but does not wait long for a client that is not reading.
func (o *outbox) close() {
	o.mu.Lock()
	o.closed = true
	close(o.wake)
	o.mu.Unlock()
	select {
	case <-o.done:
	case <-time.After(drainTime):
	}
}
