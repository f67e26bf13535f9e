package ahead

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/session"
)

func TestRunnerRunsOneJobAtATime(t *testing.T) {
	dir := gittest.Folder(t, map[string]string{"math.go": mathGo})
	synctest.Test(t, func(t *testing.T) {
		var r runner
		on := session.NewLoop(slog.New(slog.DiscardHandler))
		var told []string // only one job at a time may touch it, as the race detector checks
		start := func(m Model, drafts bool) func() {
			defer synctest.Wait()
			ctx, cancel := context.WithCancel(t.Context())
			on.Do(func() {
				r.start(ctx, on, order{
					Job: jobIn(dir), model: m, drafts: drafts,
					moved: func(p progress) { told = append(told, p.label+"|"+p.note) },
					spent: func(candidate.Usage) { told = append(told, "spent") },
				})
			})
			return cancel
		}
		hangs := modelFunc(func(ctx context.Context) (model.Response, error) {
			<-ctx.Done()
			return model.Response{Usage: candidate.Usage{Requests: 1}}, ctx.Err()
		})
		start(hangs, true)
		start(scripted(says("math.go")), false)
		start(modelFunc(func(context.Context) (model.Response, error) { panic("oops") }), true)
		start(hangs, false)()
		start(hangs, true)()
		on.Close()
		start(scripted(says("math.go")), false)

		want := []string{"spent", "no draft|Drafting stopped: a newer job took its place.", "spent", "files ready|", "no draft|Drafting stopped: internal error: oops.", "spent", "spent"}
		if !slices.Equal(told, want) {
			t.Errorf("told %q", told)
		}
	})
}
