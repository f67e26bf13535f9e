package session

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
)

func TestCloseWaitsForJobsThatResultsStart(t *testing.T) {
	loop := NewLoop(slog.New(slog.DiscardHandler))
	var published []int
	var count func(int)
	count = func(n int) {
		if published = append(published, n); n < 3 {
			Go(loop, "count", func() int { return n + 1 }, count)
		}
	}
	loop.Do(func() { count(0) })
	if loop.Close(); !slices.Equal(published, []int{0, 1, 2, 3}) {
		t.Errorf("published %v", published)
	}
	loop.Do(func() { t.Error("a step ran after the end") })
}

func TestAPanicCostsOneJob(t *testing.T) {
	var log bytes.Buffer
	loop, result := NewLoop(slog.New(slog.NewTextHandler(&log, nil))), "none"
	loop.Do(func() { Go(loop, "faulty", func() string { panic("boom") }, func(got string) { result = got }) })
	if loop.Close(); result != "" || !strings.Contains(log.String(), "job=faulty") {
		t.Errorf("published %q, and logged %s", result, &log)
	}
}

func TestAPanicInAStepIsTheCallers(t *testing.T) {
	loop := NewLoop(slog.New(slog.DiscardHandler))
	defer loop.Close()
	defer func() {
		if fault, _ := recover().(string); !strings.Contains(fault, "boom") {
			t.Errorf("recovered %q", fault)
		}
	}()
	loop.Do(func() { panic("boom") })
}

func TestAHeldRequestIsAnsweredOrCancelled(t *testing.T) {
	var waits Waits
	answer := ""
	try := func() (string, bool) { return answer, answer != "" }
	ended, end := context.WithCancel(t.Context())
	late, end2 := context.WithCancel(t.Context())
	cancelled, answered := Await(ended, &waits, try), Await(late, &waits, try)
	waits.Retry()
	end()
	answer = "ready"
	waits.Retry()
	end2()
	if got, err := cancelled(t.Context()); !errors.Is(err, context.Canceled) {
		t.Errorf("a request that ended first got %q, %v", got, err)
	}
	if got, err := answered(t.Context()); got != "ready" || err != nil {
		t.Errorf("a request that was answered first got %q, %v", got, err)
	}
}
