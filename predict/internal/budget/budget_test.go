package budget

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/store"
)

var (
	noon  = time.Date(2026, 3, 4, 12, 0, 0, 0, time.Local)
	quiet = slog.New(slog.DiscardHandler)
)

func TestSkip(t *testing.T) {
	after := func(prompt string, reply chat.Turn) string {
		reply.Role = chat.Assistant
		return Skip([]chat.Turn{{Role: chat.User, Content: prompt}, reply}).Reason
	}
	for _, prompt := range []string{
		"hi", "Hello there!", "hey, how are you?", "Good morning 👋", "thanks so much!", "ok thanks, that's all", "What's up?", "你好！", "ありがとうございます。", "Привет", "olá, tudo bem?",
	} {
		if got := after(prompt, chat.Turn{Content: "Hello! How can I help?"}); got != "small-talk" {
			t.Errorf("%q: got %q", prompt, got)
		}
	}
	for _, prompt := range []string{"hi, fix the parser", "thanks, now add tests", "ok", "yes", "great", "test", "hello world in Go", "/ping", "你好，修复这个", ""} {
		if got := after(prompt, chat.Turn{Content: "Done."}); got != "" {
			t.Errorf("%q: got %q", prompt, got)
		}
	}
	for want, reply := range map[string]chat.Turn{
		"":                 {Content: "You're welcome. I also fixed a typo.", Files: []string{"a.go"}},
		"reply-failed":     {Status: chat.Failed},
		"reply-cancelled":  {Content: "I was", Status: chat.Cancelled},
		"reply-unfinished": {Content: "I am", Status: chat.Unfinished},
		"no-reply":         {Content: " "},
	} {
		if got := after("thanks", reply); got != want {
			t.Errorf("%+v: got %q, want %q", reply, got, want)
		}
	}
	for _, turns := range [][]chat.Turn{nil, {{Role: chat.Assistant, Content: "Done."}, {Role: chat.User, Content: "commit"}}} {
		if got := Skip(turns).Reason; got != "no-reply" {
			t.Errorf("%v: got %q", turns, got)
		}
	}
}

func TestCooldown(t *testing.T) {
	var c Cooldown
	for _, step := range []struct {
		turn    string
		seconds time.Duration
		want    bool
	}{{"a", 0, true}, {"b", 1, true}, {"a", 59, false}, {"a", 60, true}, {"b", 60, false}} {
		if got := c.Try(step.turn, noon.Add(step.seconds*time.Second)); got != step.want {
			t.Errorf("%+v: got %v", step, got)
		}
	}
}

func TestBackoff(t *testing.T) {
	var b Backoff
	for turn := 1; turn <= 50; turn++ {
		asked := b.Try()
		if asked != (turn <= 20 || turn%10 == 0) {
			t.Fatalf("turn %d: asked is %v", turn, asked)
		}
		if asked {
			b.Record(false)
		}
	}
	if b.Record(true); !b.Try() {
		t.Error("still backed off after a prediction was used")
	}
}

func TestRetryAt(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"30": 30 * time.Second, "1.5": 1500 * time.Millisecond, "0": 0, "": time.Minute, "soon": time.Minute, "-5": time.Minute, "NaN": time.Minute,
		"1e300": 24 * time.Hour, noon.Add(time.Hour).UTC().Format(http.TimeFormat): time.Hour,
	} {
		if got := RetryAt(header, noon).Sub(noon); got != want {
			t.Errorf("%q: got %v, want %v", header, got, want)
		}
	}
}

func TestCapsHoldAcrossProcesses(t *testing.T) {
	dir := t.TempDir()
	var editors []*Caps
	for range 2 {
		ledger, err := store.Open(t.Context(), store.Options{Dir: dir, Log: quiet})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = ledger.Close() })
		editors = append(editors, NewCaps(3, 1000, ledger, quiet))
	}
	for i, want := range []bool{true, true, true, false, false} {
		if _, granted := editors[i%2].Reserve(t.Context(), noon, 10); granted != want {
			t.Errorf("request %d: granted is %v", i+1, granted)
		}
	}
	if _, granted := editors[0].Reserve(t.Context(), Tomorrow(noon), 10); !granted {
		t.Error("refused on the next day")
	}
}

type brokenLedger struct{ Ledger }

func (brokenLedger) Reserve(context.Context, time.Time, store.Allowance, store.Allowance) (bool, error) {
	return false, errors.New("disk full")
}

func TestTokensAreCappedWithoutALedger(t *testing.T) {
	for _, ledger := range []Ledger{nil, brokenLedger{}} {
		caps := NewCaps(100, 1000, ledger, quiet)
		settle, _ := caps.Reserve(t.Context(), noon, 900)
		if _, granted := caps.Reserve(t.Context(), noon, 200); granted {
			t.Error("a request in flight did not count")
		}
		settle(candidate.Usage{Requests: 1, InputTokens: 700, OutputTokens: 100})
		for _, want := range []bool{true, false} {
			if _, granted := caps.Reserve(t.Context(), noon, 200); granted != want {
				t.Errorf("after settling: granted is %v", granted)
			}
		}
	}
}
