package transcript

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"predict-lsp/context/chat"
)

func FuzzMarkdown(f *testing.F)      { fuzzFormat(f, "markdown") }
func FuzzCodeCompanion(f *testing.F) { fuzzFormat(f, "codecompanion") }
func FuzzCopilotChat(f *testing.F)   { fuzzFormat(f, "copilot-chat") }
func FuzzGP(f *testing.F)            { fuzzFormat(f, "gp") }
func FuzzParrot(f *testing.F)        { fuzzFormat(f, "parrot") }
func FuzzVimAI(f *testing.F)         { fuzzFormat(f, "vim-ai") }
func FuzzAvante(f *testing.F)        { fuzzFormat(f, "avante") }
func FuzzAider(f *testing.F)         { fuzzFormat(f, "aider") }
func FuzzSpecStory(f *testing.F)     { fuzzFormat(f, "specstory") }
func FuzzClaude(f *testing.F)        { fuzzFormat(f, "claude-code") }
func FuzzCodex(f *testing.F)         { fuzzFormat(f, "codex") }
func FuzzPi(f *testing.F)            { fuzzFormat(f, "pi") }
func FuzzVSCode(f *testing.F)        { fuzzFormat(f, "vscode") }
func FuzzTurns(f *testing.F)         { fuzzFormat(f, "jsonl") }

// fuzzFormat starts from one format's fixtures, so that the time goes to that format's reader.
func fuzzFormat(f *testing.F, format string) {
	for name, origin := range fixtures {
		if origin.Format == format {
			f.Add(fixture(f, name))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		turns, _, readErr := collect(strings.NewReader(text), Markers{})
		for _, turn := range turns {
			if _, err := json.Marshal(turn); err != nil || !utf8.ValidString(turn.Content) || turn.Role != chat.User && turn.Role != chat.Assistant {
				t.Errorf("bad turn %+v: %v", turn, err)
			}
		}
		if latest, err := Latest(strings.NewReader(text), Markers{}); readErr == nil && (err != nil || len(latest.Turns) > len(turns)) {
			t.Errorf("Read gave %d turns, but Latest %d and %v", len(turns), len(latest.Turns), err)
		}
	})
}

func FuzzReadBuffer(f *testing.F) {
	for name := range fixtures {
		if !strings.Contains(name, ".json") {
			f.Add(fixture(f, name), "Q:")
		}
	}
	f.Fuzz(func(t *testing.T, text, custom string) {
		if start := PromptStart(hostClaude, text); start < 0 || start > len(text) {
			t.Errorf("prompt file starts at %d", start)
		}
		b, ok := ReadBuffer(text, Markers{User: []string{custom}})
		if !ok || b.PromptStart < 0 {
			return
		}
		tail := text[b.PromptStart:]
		if typed, _ := b.Typed(tail); b.Blank(tail) && !b.OnContext(tail) && !isBlank(typed) && !strings.Contains(typed, "> - ") {
			t.Errorf("%q is blank, yet %q is typed", tail, typed)
		}
	})
}
