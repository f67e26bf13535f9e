package transcript

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestBuffersOfEveryPlugin(t *testing.T) {
	for _, name := range []string{"markdown.md", "labels.md", "codecompanion.md", "copilot-chat.md", "gp.md", "parrot.md", "vim-ai.aichat"} {
		for _, ending := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(fixture(t, name), "\n", ending)
			b, ok := ReadBuffer(text, Markers{})
			if !ok || b.Host != fixtures[name].Host || b.PromptStart < 0 {
				t.Fatalf("%s: chat %v, host %q, prompt at %d", name, ok, b.Host, b.PromptStart)
			}
			if diff := cmp.Diff(expected(t, name), b.Turns); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
			if typed, ok := b.Typed(text[b.PromptStart:] + "one" + ending + "two "); !ok || typed != "one\ntwo " {
				t.Errorf("%s: typed %q, %v", name, typed, ok)
			}
		}
	}
}

func TestWherePromptStarts(t *testing.T) {
	// ‸ is where the prompt starts; without one, no prompt is open.
	for _, marked := range []string{
		"## User\n‸", "\uFEFF## User\r\n‸", "# Tides\n\n## User\n‸\nhalf typed", "---\nmodel: small\n---\n\n## Me\n‸",
		"```yaml\nmodel: small\n```\n\n## Me ─────\n‸", "Tides\n=====\n\n### HUMAN:\n‸", "## User ───\n‸", "## Assistant\nHello.\n## You\n‸",
		"##\u00a0User\n‸", "##\u3000User：\n‸", "User:‸", "**User**:‸ hi", "💬:‸", "🗨️:‸\n", ">>> user\n‸\n", "_**User**_\n‸",
		"Exported on Sunday\n\n## User\nhi\n## AI\nyes\n## User\n‸",
		"## User", "## User\nhi\n## Assistant\nye", ">>> user\nhi\n<<< thinking\n",
	} {
		b, ok := ReadBuffer(strings.Replace(marked, "‸", "", 1), Markers{})
		if want := strings.Index(marked, "‸"); !ok || b.PromptStart != want {
			t.Errorf("%q: chat %v, prompt at %d", marked, ok, b.PromptStart)
		}
	}
}

func TestWhatIsNoChat(t *testing.T) {
	for name, text := range map[string]string{
		"README":              "# Tides\n\nPrints tide tables.\n\n## User\n\nAnyone with a boat.\n",
		"README, more after":  "# Tides\n\n## User\n\nAnyone.\n\n## Licence\n\nMIT\n",
		"README with roles":   "# Bot\n\nA bot.\n\n## Install\n\nmake\n\n## User\n\nAsks.\n\n## Assistant\n\nAnswers.\n",
		"README, roles first": "# Bot\n\nA bot.\n\n## User\n\nAsks.\n\n## Assistant\n\nAnswers.\n\n## Licence\n",
		"README with sample":  "# Bot\n\n```\n## User\nhi\n## Assistant\nyes\n```\n",
		"README of a plugin":  "# CodeCompanion\n\nMy settings for it.\n",
		"README of an AI":     "# Assistant\n\nIt helps.\n\n## User\n\nAnyone.\n",
		"Python":              "import os\n\n# User\nclass User: pass\n\n# Assistant\nclass Assistant: pass\n",
		"banner comment":      "import os\n\n# User ──────────\nclass User: pass\n",
		"YAML":                "user:\n  name: ann\nassistant:\n  name: bot\n",
		"flat YAML":           "user: root\nport: 22\n",
		"quotation":           "> Time and tide.\n\nSo they say.\n",
		"package.json":        "{\n  \"name\": \"tides\"\n}\n",
		"JSON of requests":    `{"requests":[{"url":"/"}]}`,
		"other JSON Lines":    `{"level":"info"}` + "\n",
		"binary":              "\x00\x01\xff\n\x02",
	} {
		if _, ok := ReadBuffer(text, Markers{}); ok {
			t.Errorf("%s is a chat buffer", name)
		}
		if _, _, err := collect(strings.NewReader(text), Markers{}); !errors.Is(err, ErrUnknown) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, name := range []string{"aider.md", "avante.md", "claude-code.jsonl"} {
		if _, ok := ReadBuffer(fixture(t, name), Markers{}); ok {
			t.Errorf("%s has no prompt to type in, but is a chat buffer", name)
		}
	}
}

func TestFences(t *testing.T) {
	const quoted = "## User\nhi\n## Assistant\nyes\n"
	for name, replies := range map[string][]string{
		"quoted markers":             {"```\n" + quoted + "```"},
		"two quotations":             {"```\n" + quoted + "```\nand\n```\n" + quoted + "```"},
		"tildes":                     {"~~~\n```\n" + quoted + "~~~"},
		"longer fence":               {"````\n```\n" + quoted + "```\n````"},
		"nested in markdown":         {"```markdown\n" + quoted + "```go\nx\n```\n## User\n```"},
		"unclosed":                   {"```go\nx"},
		"unclosed, then a block":     {"```go\nx", "```go\ny\n```"},
		"unclosed, then a bare one":  {"```go\nx", "```\ny\n```", "```\nz\n```"},
		"unclosed twice":             {"```go\nx", "```go\ny"},
		"quotation, then unclosed":   {"```\n" + quoted + "```", "```\nx"},
		"unclosed, then a quotation": {"```go\nx", "```md\n" + quoted + "```"},
		"code on one line":           {"```x``` is inline", "```\ny\n```"},
	} {
		text, want := "", ""
		for _, reply := range replies {
			text += "## User\nq\n## Assistant\n" + reply + "\n"
			want += "user: q|assistant: " + reply + "|"
		}
		if got := outline(mustRead(t, text+"## User\nlast\n")); got != want+"user: last" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestConfiguredMarkers(t *testing.T) {
	markers := Markers{User: []string{"", "Q:", "## Ann", "> "}, Assistant: []string{"A:", "## Ann's bot"}}
	for text, want := range map[string]string{
		"Q: hi\na: yes\nQ: more":                                "user: hi|assistant: yes|user: more",
		"## Ann (10:00)\nhi\n## Ann's bot\nyes\n## Annex\nmore": "user: hi|assistant: yes\n## Annex\nmore",
		"## Ann\nhi\n## CodeCompanion (Ollama)\nyes":            "user: hi|assistant(unfinished): yes",
		"> hi\nA: yes\n>>>>>>> REPLACE":                         "user: hi|assistant: yes\n>>>>>>> REPLACE",
	} {
		if got, _, err := collect(strings.NewReader(text), markers); err != nil || outline(got) != want {
			t.Errorf("%q: got %q, %v", text, outline(got), err)
		}
	}
}

func TestTypedAsksForAnotherReadingAtAMarker(t *testing.T) {
	headed, _ := ReadBuffer("## User\n", Markers{})
	labelled, _ := ReadBuffer("User:", Markers{})
	for _, test := range []struct {
		buffer Buffer
		tail   string
		ok     bool
	}{
		{headed, "hi\n## Assistant\n", false},
		{headed, "## User\n", false},
		{headed, "see\n```\n## Assistant\n```\nabove", true},
		{headed, "Assistant: is a label", true},
		{labelled, "Assistant: is on the marker's line", true},
		{labelled, "hi\nAssistant: yes", false},
	} {
		if typed, ok := test.buffer.Typed(test.tail); ok != test.ok || ok && typed != test.tail {
			t.Errorf("%q: got %q, %v", test.tail, typed, ok)
		}
	}
}

func TestContextLines(t *testing.T) {
	b, _ := ReadBuffer("## Me\n", Markers{})
	for tail, want := range map[string]bool{"\n> Context:": true, "> Context:\n> - a.go": true, "> Context:\n> - a.go\n": false, "> - a quoted list": false} {
		if b.OnContext(tail) != want {
			t.Errorf("OnContext(%q) is not %v", tail, want)
		}
	}
	for rest, want := range map[string]bool{"": true, " \r\n\n": true, "\n\n> Context:\n> - a.go\n": true, "> Context:\n": false, "\nmore": false, "\n> a quotation": false} {
		if b.Blank(rest) != want {
			t.Errorf("Blank(%q) is not %v", rest, want)
		}
	}
}

func TestABufferWhoseLinesEndInCR(t *testing.T) {
	for name := range fixtures {
		text := fixture(t, name)
		want, isChat := ReadBuffer(text, Markers{})
		got, ok := ReadBuffer(strings.ReplaceAll(text, "\n", "\r"), Markers{})
		if ok != isChat || outline(got.Turns) != outline(want.Turns) || got.PromptStart != want.PromptStart {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	buffer, _ := ReadBuffer("## Me\rhi\r## CodeCompanion\ryes\r## Me\r", Markers{})
	if typed, _ := buffer.Typed("> Context:\r> - a.go\r\rone\rtwo"); typed != "one\ntwo" || !buffer.OnContext("\r> Context:") || !buffer.Blank("\r> - a.go") {
		t.Errorf("typed %q", typed)
	}
	if _, ok := buffer.Typed("sent\r## CodeCompanion\r"); ok {
		t.Error("a marker was taken for typed text")
	}
}
