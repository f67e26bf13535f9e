// Package session follows one conversation: which turn it is at, what the person sent, and what became of suggestions.
// All of that belongs to the [Loop].
package session

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// A Loop owns the engine's state, and runs one step on it at a time. Slow work leaves it as a job and comes back as a value.
type Loop struct {
	log  *slog.Logger
	wake chan struct{}
	done chan struct{}

	mu      sync.Mutex // guards these two, and is never held during a step
	queue   []func()
	running bool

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
	for range l.wake {
		batch, claimed := l.claim(true)
		if !claimed {
			continue // whoever is running wakes it again
		}
		for _, step := range batch {
			l.contain("publish a result", step)
		}
		if l.closing && l.jobs == 0 && len(batch) == 0 {
			return // still claimed, so nothing runs after this
		}
		l.release(l.closing && l.jobs == 0)
	}
}

// claim starts running, with the queue's steps if asked to take them, and otherwise only if there are none.
func (l *Loop) claim(take bool) (batch []func(), claimed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running || !take && len(l.queue) > 0 {
		return nil, false
	}
	batch, l.queue, l.running = l.queue, nil, true
	return batch, true
}

// release stops running, and has the loop look again if there is a reason to.
func (l *Loop) release(again bool) {
	l.mu.Lock()
	l.running, again = false, again || len(l.queue) > 0
	l.mu.Unlock()
	if again {
		l.nudge()
	}
}

func (l *Loop) nudge() {
	select {
	case l.wake <- struct{}{}:
	default:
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
	l.nudge()
}

// Do is Post that waits. A panic in step becomes the caller's.
func (l *Loop) Do(step func()) {
	// An idle loop runs it on the caller's goroutine, which spares each key four switches between goroutines.
	if _, claimed := l.claim(false); claimed {
		defer func() { l.release(l.closing) }()
		step()
		return
	}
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
