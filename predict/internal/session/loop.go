// Package session follows one conversation: which turn it is at, what the person sent, and what became of suggestions.
// All of that belongs to one goroutine, the [Loop].
package session

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// A Loop is the one goroutine that owns the engine's state. Slow work leaves it as a job and comes back as a value.
type Loop struct {
	log  *slog.Logger
	wake chan struct{}
	done chan struct{}

	mu    sync.Mutex // guards queue alone
	queue []func()

	jobs    int
	closing bool
}

// NewLoop starts a loop.
func NewLoop(log *slog.Logger) *Loop {
	l := &Loop{log: log, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go l.run()
	return l
}

func (l *Loop) run() {
	defer close(l.done)
	var batch []func()
	for {
		clear(batch)
		l.mu.Lock()
		batch, l.queue = l.queue, batch[:0]
		l.mu.Unlock()
		for _, step := range batch {
			l.contain("publish a result", step)
		}
		if len(batch) > 0 {
			continue
		}
		if l.closing && l.jobs == 0 {
			return
		}
		<-l.wake
	}
}

// contain makes a panic cost only the step or job that it happens in.
func (l *Loop) contain(name string, f func()) {
	defer func() {
		if fault := recover(); fault != nil {
			l.log.Error("a background job panicked", "job", name, "panic", fault, "stack", string(debug.Stack()))
		}
	}()
	f()
}

// Post has the loop run step after all that was posted before. It never waits, and does nothing once the loop has ended.
func (l *Loop) Post(step func()) {
	l.mu.Lock()
	l.queue = append(l.queue, step)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Do is Post that waits. A panic in step becomes the caller's.
func (l *Loop) Do(step func()) {
	ended := make(chan string, 1)
	l.Post(func() {
		defer func() {
			if fault := recover(); fault != nil {
				ended <- fmt.Sprintf("%v\n%s", fault, debug.Stack())
			}
			close(ended)
		}()
		step()
	})
	select {
	case fault, panicked := <-ended:
		if panicked {
			panic(fault)
		}
	case <-l.done:
	}
}

// Go runs job off the loop, and then publish on it. Call it on the loop. A job that panics gives the zero value.
func Go[T any](l *Loop, name string, job func() T, publish func(T)) {
	l.jobs++
	go func() {
		var result T
		l.contain(name, func() { result = job() })
		l.Post(func() {
			l.jobs--
			publish(result)
		})
	}()
}

// Spawn is Go for a job with no result.
func (l *Loop) Spawn(name string, job func()) {
	Go(l, name, func() (none struct{}) { job(); return none }, func(struct{}) {})
}

// Close returns when every job has ended and been published.
func (l *Loop) Close() {
	l.Post(func() { l.closing = true })
	<-l.done
}

// After posts step once delay has passed, unless ctx ends first.
func (l *Loop) After(ctx context.Context, delay time.Duration, step func()) {
	timer := time.AfterFunc(delay, func() { l.Post(step) })
	context.AfterFunc(ctx, func() { timer.Stop() })
}
