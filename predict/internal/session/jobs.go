package session

import (
	"log/slog"
	"runtime/debug"
	"sync"
)

// Jobs owns background goroutines, so that shutdown can wait for them and a panic costs only one.
type Jobs struct {
	Log     *slog.Logger
	running sync.WaitGroup
}

// Go starts a job. The name says which one in the log.
func (j *Jobs) Go(name string, job func()) {
	j.running.Go(func() {
		defer func() {
			if fault := recover(); fault != nil {
				j.Log.Error("a background job panicked", "job", name, "panic", fault, "stack", string(debug.Stack()))
			}
		}()
		job()
	})
}

// Wait returns when every job has ended.
func (j *Jobs) Wait() { j.running.Wait() }
