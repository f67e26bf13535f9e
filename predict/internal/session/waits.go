package session

import (
	"context"
	"slices"
)

// Waits are the requests that are being held for a result. The zero value has none.
type Waits struct{ settled []func() bool }

// Await holds a request until try has an answer. try runs on the loop, now and at each Retry.
// The function returned is called off the loop. It fails if ctx or its own context ends first.
func Await[T any](ctx context.Context, w *Waits, try func() (T, bool)) func(context.Context) (T, error) {
	ctx, cancel := context.WithCancel(ctx)
	answer := make(chan T, 1)
	settled := func() bool {
		if ctx.Err() != nil {
			return true
		}
		value, ready := try()
		if ready {
			answer <- value
		}
		return ready
	}
	if !settled() {
		w.settled = append(w.settled, settled)
	}
	return func(caller context.Context) (value T, err error) {
		defer cancel()
		select {
		case value = <-answer:
			return value, nil
		case <-ctx.Done():
		case <-caller.Done():
		}
		if len(answer) > 0 { // it was answered first
			return <-answer, nil
		}
		return value, context.Canceled
	}
}

// Retry has every request look again.
func (w *Waits) Retry() {
	trying := w.settled
	w.settled = nil // a try may publish, and so retry
	w.settled = append(slices.DeleteFunc(trying, func(settled func() bool) bool { return settled() }), w.settled...)
}
