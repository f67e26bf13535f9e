package guard

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

var (
	corpus      = flag.String("corpus", "", "a folder of PERSON/*.jsonl conversations to measure the guards on")
	listDropped = flag.Bool("dropped", false, "with -corpus, list each dropped prompt")
)

// TestRealPrompts offers each real prompt as a model's candidate for its own turn, with no habits to excuse it.
func TestRealPrompts(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	files, _ := filepath.Glob(filepath.Join(*corpus, "*", "*.jsonl"))
	prompts, dropped := 0, map[string]int{}
	for _, file := range files {
		turns := readTurns(t, file)
		for i, turn := range turns {
			if turn.Role != chat.User || utf8.RuneCountInString(turn.Content) > 80 {
				continue
			}
			prompts++
			g := New(Scene{Turns: turns[:i], MaxChars: 80})
			reason := g.Check(candidate.Candidate{Text: turn.Content, Source: candidate.Model}, "")
			dropped[reason]++
			if *listDropped && reason != "" {
				t.Logf("%s: %q", reason, turn.Content)
			}
		}
	}
	if prompts == 0 {
		t.Fatalf("no prompts under %s", *corpus)
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(prompts) }
	for _, reason := range slices.Sorted(maps.Keys(dropped))[1:] {
		t.Logf("%-24s %4d %5.2f%%", reason, dropped[reason], percent(dropped[reason]))
	}
	limited := dropped[AssistantVoice] + dropped[Commentary] + dropped[Destructive] + dropped[Consent]
	t.Logf("voice, commentary and both destructive rules drop %d of %d prompts, %.2f%%", limited, prompts, percent(limited))
	if percent(limited) > 2 {
		t.Error("the limit is 2%")
	}
}

func readTurns(t *testing.T, path string) []chat.Turn {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var turns []chat.Turn
	for decoder := json.NewDecoder(file); decoder.More(); {
		var turn chat.Turn
		if err := decoder.Decode(&turn); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		turns = append(turns, turn)
	}
	return turns
}
