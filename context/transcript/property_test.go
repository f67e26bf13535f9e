package transcript

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
)

// A style writes a conversation in one format.
type style struct {
	start, between, end string
	exchange            func(prompt, reply string) string
}

func marked(user, assistant string) style {
	return style{end: user, exchange: func(prompt, reply string) string { return user + prompt + "\n\n" + assistant + reply + "\n\n" }}
}

func records(start, format string) style {
	return style{start: start, exchange: func(prompt, reply string) string {
		p, _ := json.Marshal(prompt)
		r, _ := json.Marshal(reply)
		return fmt.Sprintf(format, p, r)
	}}
}

func styles() map[string]style {
	const request = `{"message":{"text":%s},"response":[{"value":%s}],"result":{}}`
	export := records(`{"requests":[`+"\n", request)
	export.between, export.end = ",\n", "]}"
	return map[string]style{
		"headings":      marked("## User\n", "## Assistant\n"),
		"other case":    marked("# human\n\n", "### AI\n"),
		"labels":        marked("**User:** ", "Assistant: "),
		"CodeCompanion": marked("## Me\n\n> Context:\n> - a.go\n\n", "## CodeCompanion (x)\n\n"),
		"CopilotChat":   marked("# User (1) ───\n\n> #buffers\n", "# Copilot (2) ───\n"),
		"gp":            marked("💬: ", "🤖:[x]\n"),
		"parrot":        marked("🗨:\n", "🦜:[x]\n"),
		"vim-ai":        marked(">>> user\n", "<<< assistant\n"),
		"SpecStory":     marked("_**User**_\n\n", "---\n\n_**Assistant**_\n\n"),
		"aider": {start: aiderHeader + "2026-03-01 10:00:00\n\n", exchange: func(prompt, reply string) string {
			return "#### " + strings.ReplaceAll(prompt, "\n", "  \n#### ") + "  \n\n" + reply + "\n\n> Tokens: 1  \n\n"
		}},
		"avante": {between: avanteRule + "\n\n", exchange: func(prompt, reply string) string {
			return avanteHeader + "now\n\n> " + strings.ReplaceAll(prompt, "\n", "\n> ") + "\n\n" + reply + "\n\n"
		}},
		"turns":  records("", `{"role":"user","content":%s}`+"\n"+`{"role":"assistant","content":%s}`+"\n"),
		"Claude": records("", `{"type":"user","message":{"content":%s}}`+"\n"+`{"type":"assistant","message":{"content":[{"type":"text","text":%s}]}}`+"\n"),
		"Codex":  records("", codexEvent("user_message", `,"message":%s`)+codexEvent("agent_message", `,"message":%s`)),
		"pi": records(`{"type":"session","cwd":"/w"}`+"\n",
			`{"type":"message","message":{"role":"user","content":%s}}`+"\n"+`{"type":"message","message":{"role":"assistant","content":%s}}`+"\n"),
		"VS Code export":    export,
		"VS Code patch log": records(`{"kind":0,"v":{"requests":[]}}`+"\n", `{"kind":2,"k":["requests"],"v":[`+request+"]}\n"),
	}
}

// write returns a random transcript and the outline of its turns.
func (s style) write(random *rand.Rand, exchanges int) (text, want string) {
	lines := []string{"fix it", "潮の表 🌊", `say "hi" \n`, "a  b\tc", "## Users", "the User: label", "`x` and {y}", "1. one\n\n2. two"}
	paragraph := func() string {
		text := lines[random.IntN(len(lines))]
		for random.IntN(2) == 0 {
			text += "\n" + lines[random.IntN(len(lines))]
		}
		return text
	}
	var parts, turns []string
	for range exchanges {
		prompt, reply := paragraph(), paragraph()
		switch random.IntN(5) {
		case 0:
			reply += "\n```text\n## User\nUser: a\n💬: b\n>>> user\n_**User**_\n#### c  \n-------\n# User (3) ───\n## Me\n```"
		case 1:
			reply += "\n```go\nnever closed"
		case 2:
			reply += "\n```\nx\n```"
		}
		parts = append(parts, s.exchange(prompt, reply))
		turns = append(turns, "user: "+prompt, "assistant: "+reply)
	}
	return s.start + strings.Join(parts, s.between) + s.end, strings.Join(turns, "|")
}

func TestWrittenConversationsReadBack(t *testing.T) {
	for name, s := range styles() {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for round := range 100 {
				exchanges := 1 + random.IntN(6)
				if round == 0 {
					exchanges = 12_000 // more than one batch of text
				}
				text, want := s.write(random, exchanges)
				if got := outline(mustRead(t, text)); got != want {
					t.Fatalf("round %d (-want +got):\n%.3000s", round, cmp.Diff(strings.Split(want, "|"), strings.Split(got, "|")))
				}
			}
		})
	}
}

// Follow looks at a parser between writes. That must not change what it reads.
func TestReadingInPiecesMatchesReadingAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name := range fixtures {
		text := fixture(t, name)
		want, _ := Latest(strings.NewReader(text), Markers{})
		for range 10 {
			var seen recent
			p := newParser(Markers{}, seen.add)
			var got Chat
			for rest := text; rest != ""; {
				n := min(len(rest), 1+random.IntN(80))
				if _, err := p.Write([]byte(rest[:n])); err != nil || p.takeRest() != nil {
					t.Fatalf("%s: %v", name, err)
				}
				rest = rest[n:]
				got, _ = seen.with(p)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s:\n%s", name, diff)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for name := range fixtures {
		f.Add(fixture(f, name))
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

func BenchmarkRead(b *testing.B) {
	output := strings.Repeat(`a line of a tool's output, \"quoted\"\n`, 100)
	for name, text := range map[string]string{
		"claude-code": strings.ReplaceAll(fixture(b, "claude-code.jsonl"), `"content":"ok"`, `"content":"`+output+`"`),
		"codex":       strings.ReplaceAll(fixture(b, "codex.jsonl"), `"parsed_cmd"`, `"stdout":"`+output+`","parsed_cmd"`),
		"markdown":    fixture(b, "markdown.md"),
	} {
		b.Run(name, func(b *testing.B) {
			size := int64(len(text) * (32 << 20 / len(text)))
			b.SetBytes(size)
			for b.Loop() {
				if err := Read(io.LimitReader(&endless{text: text}, size), Markers{}, func(Origin, chat.Turn) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkBuffer(b *testing.B) {
	exchange := "## User\n\nadd a test\n\n## Assistant\n\n" + strings.Repeat("A line of the reply, of about the usual length for one.\n", 30)
	text, source := strings.Repeat(exchange, 1<<20/len(exchange))+"## User\n", strings.Repeat("func f() {}\n", 1<<20/12)
	buffer, _ := ReadBuffer(text, Markers{})
	for name, run := range map[string]func(){
		"1MB chat":   func() { ReadBuffer(text, Markers{}) },
		"1MB source": func() { ReadBuffer(source, Markers{}) },
		"key":        func() { buffer.Typed("\nnow run the tests and ") },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
