package typing

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"predict-lsp/predict/internal/smollm"
)

const (
	// MostPasses is how many passes over the weights one key gets on a fast processor.
	MostPasses = 3

	perKey      = 45 * time.Millisecond // of work on average: under a quarter of a core at five keys a second
	mostSaved   = 10 * perKey
	perTurn     = 2 * time.Second // of reading; a slow processor reads less
	idleTimeout = 5 * time.Minute
)

// A worker is the state of the Runner's goroutine.
type worker struct {
	*Runner
	model     *smollm.Model
	reader    *Reader
	failedOn  *Turn         // the next one tries again, as the model may have been put right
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
			key := w.key.Swap(nil)
			if turn := w.turn.Load(); turn != w.failedOn {
				if err := w.work(ctx, key); err != nil {
					w.release()
					w.failedOn = turn
					r.failed(err)
				}
			}
			if key != nil {
				key.settle()
			}
			idle.Reset(idleTimeout)
		}
	}
}

func (w *worker) release() {
	w.ready.Store(nil)
	if w.model != nil {
		_ = w.model.Close() // nothing was written
	}
	w.model, w.reader = nil, nil
}

func (w *worker) work(ctx context.Context, key *Key) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // the weights are mapped from a file that may be cut short or unplugged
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
	if key != nil && key.turn == w.ready.Load() {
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
	w.allowance = min(w.allowance+perKey, mostSaved)
	passes, last := 0, time.Now()
	for outlook := range w.reader.Outlooks(key.typed, key.drafts) {
		key.outlook.Store(&outlook)
		now := time.Now()
		w.allowance -= now.Sub(last)
		if passes > 0 {
			w.perPass += (now.Sub(last) - w.perPass) / 4
		}
		late := !key.patient && now.Sub(key.pressed)+w.perPass > patience
		if late {
			key.settle()
		}
		enough := len(outlook.Paths) > 0 && (late || passes >= MostPasses)
		superseded := w.key.Load() != nil || w.turn.Load() != key.turn || ctx.Err() != nil
		if enough || superseded || w.allowance < 0 && !key.patient {
			return
		}
		passes, last = passes+1, now
	}
}
