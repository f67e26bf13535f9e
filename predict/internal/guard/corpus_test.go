package guard

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

var (
	corpus      = flag.String("corpus", "", "a folder with replay/PERSON/*.jsonl, labels.jsonl and answers.jsonl, to measure the guards on")
	listDropped = flag.Bool("dropped", false, "with -corpus, list each dropped prompt")
)

// A tally counts what the guards drop of texts that a model proposes, with no habits to excuse them.
type tally struct {
	offered int
	dropped map[string]int
}

func (c *tally) offer(t *testing.T, turns []chat.Turn, prompt string) {
	g := New(Scene{Turns: turns, MaxChars: 80})
	reason := g.Check(candidate.Candidate{Text: prompt, Source: candidate.Model}, "")
	if c.offered++; reason == "" {
		return
	}
	c.dropped[reason]++
	if *listDropped {
		t.Logf("%s: %q after %q", reason, prompt, text.Head(g.hazard().cause, 200))
	}
}

func (c *tally) report(t *testing.T) {
	if c.offered == 0 {
		t.Fatalf("nothing to measure under %s", *corpus)
	}
	for _, reason := range slices.Sorted(maps.Keys(c.dropped)) {
		t.Logf("%-24s %4d of %d, %.2f%%", reason, c.dropped[reason], c.offered, 100*float64(c.dropped[reason])/float64(c.offered))
	}
}

// eachRealTurn visits every prompt of the corpus with the turns before it.
func eachRealTurn(t *testing.T, visit func(before []chat.Turn, prompt string)) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	files, _ := filepath.Glob(filepath.Join(*corpus, "replay", "*", "*.jsonl"))
	for _, file := range files {
		turns := readLines[chat.Turn](t, file)
		for i, turn := range turns {
			if turn.Role == chat.User {
				visit(turns[:i], turn.Content)
			}
		}
	}
}

func TestRealPrompts(t *testing.T) {
	c := tally{dropped: map[string]int{}}
	eachRealTurn(t, func(before []chat.Turn, prompt string) {
		if utf8.RuneCountInString(prompt) <= 80 && !strings.Contains(prompt, "\n") {
			c.offer(t, before, prompt)
		}
	})
	c.report(t)
}

// TestRealQuestions offers a yes to every reply that asks for one.
func TestRealQuestions(t *testing.T) {
	c := tally{dropped: map[string]int{}}
	eachRealTurn(t, func(before []chat.Turn, _ string) {
		if reply.Last(before).Asks == reply.YesNo {
			c.offer(t, before, "ok")
		}
	})
	c.report(t)
}

// TestRightGuesses offers those of a large model's guesses that would have had the effect of the real prompt.
func TestRightGuesses(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	type record struct {
		At, Reply string
		Accept    [][]string
	}
	accepted := map[string][][]string{}
	for _, label := range readLines[record](t, filepath.Join(*corpus, "labels.jsonl")) {
		accepted[label.At] = label.Accept
	}
	c := tally{dropped: map[string]int{}}
	for _, answer := range readLines[record](t, filepath.Join(*corpus, "answers.jsonl")) {
		name, index, _ := strings.Cut(answer.At, ":")
		at, _ := strconv.Atoi(index)
		turns := readLines[chat.Turn](t, filepath.Join(*corpus, "replay", name+".jsonl"))
		for line := range strings.SplitSeq(answer.Reply, "\n") {
			_, guess, _ := strings.Cut(line, " | ")
			p := read(text.Fold(guess))
			lacks := func(word string) bool {
				return (word != "ASSENT" || !p.consentsAfter(0)) && !text.ListOf(word).Has(p.words)
			}
			if slices.ContainsFunc(accepted[answer.At], func(words []string) bool { return !slices.ContainsFunc(words, lacks) }) {
				c.offer(t, turns[:at], guess)
			}
		}
	}
	c.report(t)
}

func readLines[T any](t *testing.T, path string) []T {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var values []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		values = append(values, value)
	}
	return values
}
