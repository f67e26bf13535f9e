package transcript

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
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

// Most of a real log is not turns. No amount of it, anywhere, may change them.
func TestOtherRecordsChangeNoTurn(t *testing.T) {
	common := []string{"", " ", `{"type":"a-later-record","message":{"role":"user","content":"not typed"}}`}
	for name, noise := range map[string][]string{
		"claude-code.jsonl": {
			`{"type":"user","isSidechain":true,"sessionId":"other","parentUuid":null,"message":{"content":"a sub-agent's task"}}`,
			`{"type":"assistant","isSidechain":true,"message":{"content":[{"type":"tool_use","name":"Edit","input":{"file_path":"x"}}]}}`,
			`{"type":"user","message":{"content":[{"type":"tool_result","content":"{\"type\":\"user\"}"}]}}`,
			`{"type":"user","message":{"content":"<system-reminder>injected</system-reminder>"}}`,
			`{"type":"user","message":{"content":"cut by a cra`,
		},
		"codex.jsonl": {
			`{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"# AGENTS.md"}]}}`,
			`{"type":"response_item","payload":{"type":"function_call_output","output":"*** Update File: x"}}`,
			`{"type":"event_msg","payload":{"type":"agent_reasoning","text":"hm"}}`,
			`{"type":"event_msg","payload":{"type":"user_message","message":"cut by a cra`,
		},
		"pi.jsonl":             {`{"type":"label"}`, `{"type":"message","id":"z","parentId":"a","message":{"role":"user","content":"cut by a crash"`},
		"pi-linear.jsonl":      {`{"type":"message","message":{"role":"toolResult","content":"output"}}`},
		"vscode-patches.jsonl": {`{"kind":1,"k":["inputState","inputText"],"v":"a draft"}`, `{"kind":2,"k":["requests"],"v":[{"mess`},
		"turns.jsonl":          {`{"role":"system","content":"Be brief."}`, `{"role":"tool","content":"output"}`},
	} {
		random, noise := rand.New(rand.NewPCG(5, 6)), append(noise, common...)
		for range 50 {
			var text strings.Builder
			for line := range strings.Lines(fixture(t, name)) {
				for text.WriteString(line); random.IntN(3) == 0; {
					text.WriteString(noise[random.IntN(len(noise))] + "\n")
				}
			}
			if diff := cmp.Diff(expected(t, name), mustRead(t, text.String())); diff != "" {
				t.Fatalf("%s:\n%s\n%s", name, diff, &text)
			}
		}
	}
}
