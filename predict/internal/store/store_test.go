package store

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/digest"
)

func TestPromptsSurviveARestartWithoutSecretsOrPastes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#% name")
	secret := "hunter" + "2000"
	s := open(t, Options{Dir: dir})
	follow(s, talk("a", "my password is "+secret, "The password is "+secret+".", "test\r\nit", "ok", strings.Repeat("pasted ", 100), "ok", "fix"), today)
	s.PutNote(Place{Kind: "summary"}, noteOf(map[string][]string{"said": {"password=" + secret}}), 1)
	closeStore(t, s)

	prompt := func(text, previous, cue string) candidate.Prompt {
		return candidate.Prompt{Text: text, Previous: previous, Cue: cue, Project: "/app", Host: "pi", Conversation: "a", Time: today}
	}
	first := "my password is " + redact.Mark
	want := []candidate.Prompt{prompt(first, "", "start"), prompt("test\nit", first, "reply"), prompt("fix", "", "reply")}
	if diff := cmp.Diff(want, must(open(t, Options{Dir: dir}).Load(t.Context()))(t)); diff != "" {
		t.Error(diff)
	}
	if onDisk(t, dir, secret) || onDisk(t, dir, "pasted") {
		t.Error("a secret or a paste is on disk")
	}
	names := []string{"."}
	for name := range filesIn(t, dir) {
		names = append(names, name)
	}
	for _, name := range names {
		if mode := must(os.Stat(filepath.Join(dir, name)))(t).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", name, mode)
		}
	}
}

func TestTurnsThatWereThereAtFirstSightAreNotStored(t *testing.T) {
	dir := t.TempDir()
	s := open(t, Options{Dir: dir})
	c := talk("a", "someone else's", "Their reply.", "mine", "My reply.")
	s.Add(Live(share(c), 2, 4, cue, today)...)
	s.SaveDigests(share(c), 10)
	closeStore(t, s)
	if onDisk(t, dir, "someone") || onDisk(t, dir, "Their") || !onDisk(t, dir, "My reply") {
		t.Error("the wrong turns are on disk")
	}
}

func TestDigestsAreUpdatedAndTrimmed(t *testing.T) {
	s := inMemory(t)
	var turns []string
	for i := range 14 {
		turns = append(turns, fmt.Sprint("step ", i), "It failed.")
	}
	follow(s, talk("a", turns...), today)
	turns[len(turns)-1] = "Fixed it."
	s.SaveDigests(share(talk("a", turns...)), 10)

	var results []string
	for _, kept := range must(s.History(t.Context(), Selection{}))(t) {
		if kept.Digest != nil {
			results = append(results, kept.Text+": "+kept.Digest.Result)
		}
	}
	if len(results) != digest.Kept || results[0] != "step 4: It failed." || results[digest.Kept-1] != "step 13: Fixed it." {
		t.Errorf("got %q", results)
	}
}

func TestALogLongerThanABatch(t *testing.T) {
	s := inMemory(t)
	var turns []string
	for i := range batchSize + 50 {
		turns = append(turns, fmt.Sprint("step ", i%7), "Done.")
	}
	importLog(t, s, talk("a", turns...), false)
	if got := importLog(t, s, talk("moved", turns...), false); got != (Tally{Known: batchSize + 50}) {
		t.Errorf("a moved copy gave %+v", got)
	}
	for i, p := range must(s.Load(t.Context()))(t)[1:] {
		if p.Previous != turns[2*i] {
			t.Fatalf("prompt %d follows %q, want %q", i+1, p.Previous, turns[2*i])
		}
	}
}

func TestNotes(t *testing.T) {
	type starter struct {
		Text string
		Turn uint64
	}
	s := inMemory(t)
	place := func(name string) Place { return Place{Kind: "starter", Project: "/app", Conversation: "a", Name: name} }
	for _, name := range []string{"one", "two", "three", "two", "four"} {
		s.PutNote(place(name), noteOf(starter{name, 1<<63 + 1}), 3)
	}
	s.PutNote(Place{Kind: "starter", Project: "/site"}, noteOf(starter{Text: "elsewhere"}), 3)
	s.DeleteNote(place("three"))

	var got []string
	for _, note := range must(Notes[starter](t.Context(), s, "starter", "/app"))(t) {
		got = append(got, note.Value.Text)
	}
	if diff := cmp.Diff([]string{"four", "two"}, got); diff != "" {
		t.Error(diff)
	}
	if value, found, err := NoteAt[starter](t.Context(), s, place("two")); err != nil || !found || value != (starter{"two", 1<<63 + 1}) {
		t.Errorf("NoteAt = %v, %v, %v", value, found, err)
	}
}

func TestCalibrationCountsOnlyTheModel(t *testing.T) {
	s := inMemory(t)
	s.SetFit(Fit{Local: []float64{0, 0.5, 1}, Cut: 0.7})
	for _, outcome := range []candidate.Outcome{candidate.Accepted, candidate.Edited, candidate.Ignored} {
		s.Record(candidate.Result{Source: candidate.Model, Agreement: 2, Samples: 3, Outcome: outcome})
		s.Record(candidate.Result{Source: candidate.Local, Outcome: outcome})
	}
	want := Calibration{Fit{Local: []float64{0, 0.5, 1}, Cut: 0.7}, []Agreement{{Votes: 2, Samples: 3, Shown: 3, Right: 2}}}
	if diff := cmp.Diff(want, must(s.Calibration(t.Context()))(t)); diff != "" {
		t.Error(diff)
	}
}

func TestEightServersShareOneStoreAndOneCap(t *testing.T) {
	dir := t.TempDir()
	limit, one := Allowance{Requests: 10, Tokens: 1000}, Allowance{Requests: 1, Tokens: 10}
	var granted atomic.Int32
	var servers sync.WaitGroup
	for i := range 8 {
		servers.Go(func() {
			s, err := Open(t.Context(), Options{Dir: dir})
			if err != nil {
				t.Error(err)
				return
			}
			follow(s, talk("shared", "once"), today)
			follow(s, talk(fmt.Sprint(i), "test", "ok", "commit"), today)
			for range 3 {
				if ok, err := s.Reserve(t.Context(), today, one, limit); err != nil {
					t.Error(err)
				} else if ok {
					granted.Add(1)
				}
			}
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	servers.Wait()

	s := open(t, Options{Dir: dir})
	if got := len(texts(t, s)); got != 17 || granted.Load() != 10 {
		t.Errorf("%d prompts and %d requests, want 17 and 10", got, granted.Load())
	}
	s.Settle(today, one, candidate.Usage{})
	if !must(s.Reserve(t.Context(), today, one, limit))(t) || must(s.Reserve(t.Context(), today, one, limit))(t) {
		t.Error("an unused reservation was not given back exactly")
	}
	if !must(s.Reserve(t.Context(), today.Add(24*time.Hour), one, limit))(t) {
		t.Error("the cap held into the next day")
	}
}

func BenchmarkOpenAndLoad(b *testing.B) {
	for name, command := range map[string][]string{"plain": nil, "encrypted": keyCommand("key")} {
		options := Options{Dir: b.TempDir(), KeyCommand: command}
		s := open(b, options)
		var turns []string
		for i := range 10_000 {
			turns = append(turns, fmt.Sprint("add a test for the error path in the handler number ", i), "Done.")
		}
		importLog(b, s, talk("a", turns...), true)
		closeStore(b, s)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := must(Open(b.Context(), options))(b)
				must(s.Load(b.Context()))(b)
				closeStore(b, s)
			}
		})
	}
}
