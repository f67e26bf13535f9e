package transcript

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"predict-lsp/context/chat"
)

func TestMain(m *testing.M) {
	if os.Getenv("BE_IDLE") != "" { // as a stand-in for an agent
		fmt.Println("running")
		time.Sleep(time.Hour)
	}
	time.Local = time.UTC // aider and avante write local times
	os.Exit(m.Run())
}

// fixtures are the files of testdata/formats, with the origin of the first turn of each.
var fixtures = map[string]Origin{
	"aider.md":             {Format: "aider", Host: "aider"},
	"avante.md":            {Format: "avante", Host: "avante"},
	"claude-code.jsonl":    {Format: "claude-code", Host: "claude-code", Root: "/work/tides"},
	"codecompanion.md":     {Format: "codecompanion", Host: "codecompanion"},
	"codex-items.jsonl":    {Format: "codex", Host: "codex", Root: "/work/tides"},
	"codex.jsonl":          {Format: "codex", Host: "codex", Root: "/work/tides"},
	"copilot-chat.md":      {Format: "copilot-chat", Host: "copilot-chat"},
	"gemini-cli.jsonl":     {Format: "gemini-cli", Host: "gemini-cli"},
	"gp.md":                {Format: "gp", Host: "gp"},
	"labels.md":            {Format: "markdown"},
	"markdown.md":          {Format: "markdown"},
	"parrot.md":            {Format: "parrot", Host: "parrot"},
	"pi-linear.jsonl":      {Format: "pi", Host: "pi", Root: "/work/tides"},
	"pi.jsonl":             {Format: "pi", Host: "pi", Root: "/work/tides"},
	"qwen-code.jsonl":      {Format: "qwen-code", Host: "qwen-code", Root: "/work/tides"},
	"specstory.md":         {Format: "specstory", Host: "claude-code"},
	"turns.jsonl":          {Format: "jsonl", Host: "pi", Root: "/work/tides"},
	"vim-ai.aichat":        {Format: "vim-ai", Host: "vim-ai"},
	"vscode-patches.jsonl": {Format: "vscode", Host: "vscode"},
	"vscode.json":          {Format: "vscode", Host: "vscode"},
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "testdata", "formats", name))
	if err != nil {
		t.Fatal(err)
	}
	return withUnixLines(string(data))
}

func expected(t testing.TB, name string) []chat.Turn {
	t.Helper()
	var turns []chat.Turn
	for line := range strings.Lines(fixture(t, "expected/"+name+".turns")) {
		var turn chat.Turn
		if err := json.Unmarshal([]byte(line), &turn); err != nil {
			t.Fatal(err)
		}
		turns = append(turns, turn)
	}
	return turns
}

func collect(r io.Reader, markers Markers) (turns []chat.Turn, first Origin, err error) {
	err = Read(r, markers, func(origin Origin, turn chat.Turn) error {
		if turns = append(turns, turn); len(turns) == 1 {
			first = origin
		}
		return nil
	})
	return turns, first, err
}

func mustRead(t testing.TB, text string) []chat.Turn {
	t.Helper()
	turns, _, err := collect(strings.NewReader(text), Markers{})
	if err != nil {
		t.Fatalf("%v, reading:\n%.2000s", err, text)
	}
	return turns
}

// outline writes turns as "user: hi|assistant(failed): no".
func outline(turns []chat.Turn) string {
	var parts []string
	for _, turn := range turns {
		role := string(turn.Role)
		if turn.Status != "" {
			role += "(" + string(turn.Status) + ")"
		}
		parts = append(parts, role+": "+turn.Content)
	}
	return strings.Join(parts, "|")
}

func packed[W io.WriteCloser](text string, packer func(io.Writer) W) string {
	var out strings.Builder
	w := packer(&out)
	_, _ = io.WriteString(w, text) // a builder takes every write
	_ = w.Close()
	return out.String()
}

func zstdWriter(w io.Writer) *zstd.Encoder {
	encoder, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	return encoder
}

func TestEveryFormatHoweverItWasSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	savings := map[string]func(string) string{
		"clean":            func(text string) string { return text },
		"BOM":              func(text string) string { return "\uFEFF" + text },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":               func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"CRLF twice":       func(text string) string { return strings.ReplaceAll(text, "\n", "\r\r\n") },
		"gzip":             func(text string) string { return packed(text, gzip.NewWriter) },
		"zstd":             func(text string) string { return packed(text, zstdWriter) },
		"blank lines":      func(text string) string { return "\n \n" + text + "\n\n" },
		"no final newline": func(text string) string { return strings.TrimRight(text, "\n") },
		"title":            func(text string) string { return "# Saved on Sunday\n\n" + text },
	}
	for name, origin := range fixtures {
		for saving, save := range savings {
			t.Run(name+"/"+saving, func(t *testing.T) {
				got, gotOrigin, err := collect(iotest.OneByteReader(strings.NewReader(save(fixture(t, name)))), Markers{})
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(expected(t, name), got); diff != "" || gotOrigin != origin {
					t.Errorf("origin %+v; turns (-want +got):\n%s", gotOrigin, diff)
				}
			})
		}
	}
}

func TestHalfWrittenLastLineIsLeftOut(t *testing.T) {
	for name := range fixtures {
		if !strings.HasSuffix(name, ".jsonl") {
			continue
		}
		text := fixture(t, name)
		for line := range strings.Lines(text) {
			for _, half := range []string{line[:len(line)/2], line[:len(line)-2]} {
				if diff := cmp.Diff(expected(t, name), mustRead(t, text+half)); diff != "" {
					t.Fatalf("%s + %s:\n%s", name, half, diff)
				}
			}
		}
	}
	if diff := cmp.Diff(expected(t, "aider.md"), mustRead(t, fixture(t, "aider.md")+"\n#### half a pro")); diff != "" {
		t.Error(diff)
	}
}

func TestAiderHistoryThatLostItsTrailingSpaces(t *testing.T) {
	text := strings.Replace(fixture(t, "aider.md"), "#### The change\n", "", 1) // only the spaces tell a heading from a prompt
	stripped := strings.ReplaceAll(strings.ReplaceAll(text, "   \n", "\n"), "  \n", "\n")
	if diff := cmp.Diff(mustRead(t, text), mustRead(t, stripped)); diff != "" {
		t.Error(diff)
	}
}

func TestOtherShapesOfJSONTurns(t *testing.T) {
	for _, text := range []string{
		`[{"role":"user","content":"hi"},{"role":"assistant","content":"yes"}]`,
		`{"role":"Human:","content":"hi"}` + "\n" + `{"role":"ＡＩ","content":"yes"}`,
		"[\n {\"role\": \"User\", \"content\": \"hi\"},\n {\"role\": \"ASSISTANT\", \"content\": \"yes\"}\n]\n",
		"{\n \"role\": \"user\",\n \"content\": \"hi\"\n}\n{\n \"role\": \"assistant\",\n \"content\": \"yes\"\n}\n",
		`{"role":"user","content":[{"type":"text","text":"hi"}]}` + "\n" + `{"role":"tool","content":"x"}` + "\n" + `{"role":"assistant","content":"yes"}`,
	} {
		if got := outline(mustRead(t, text)); got != "user: hi|assistant: yes" {
			t.Errorf("%s gave %s", text, got)
		}
	}
}

func TestLogsThatWentThroughAJSONTool(t *testing.T) {
	for name := range fixtures {
		if !strings.HasSuffix(name, ".jsonl") {
			continue
		}
		lines := strings.Split(strings.TrimSpace(fixture(t, name)), "\n")
		var pretty bytes.Buffer
		for _, line := range lines {
			if err := json.Indent(&pretty, []byte(line+"\n"), "", "  "); err != nil {
				t.Fatal(err)
			}
		}
		for _, text := range []string{pretty.String(), "[" + strings.Join(lines, ",") + "]", "[\n" + strings.Join(lines, ",\n") + "\n]\n"} {
			if diff := cmp.Diff(expected(t, name), mustRead(t, text)); diff != "" {
				t.Errorf("%s as %.20q:\n%s", name, text, diff)
			}
		}
	}
}

func TestSpellingsOfATime(t *testing.T) {
	for _, stamp := range []string{
		`"2026-03-01T12:00:00Z"`, `"2026-03-01 12:00:00z"`, `"2026-03-01T17:30:00.000+0530"`, `"2026-03-01 12:00"`, "1772366400", "1772366400000",
	} {
		for _, record := range []string{`{"role":"user","content":"hi","time":%s}`, `{"type":"user","message":{"content":"hi"},"timestamp":%s}`} {
			if got := mustRead(t, fmt.Sprintf(record, stamp))[0].Time; !got.Equal(noon) {
				t.Errorf("%s gave %v", stamp, got)
			}
		}
	}
}

func TestUnattendedRunsNeverCount(t *testing.T) {
	claude, codex := fixture(t, "claude-code.jsonl"), fixture(t, "codex.jsonl")
	header, _, _ := strings.Cut(codex, "\n")
	for name, text := range map[string]string{
		"claude -p":        strings.ReplaceAll(claude, `"cwd"`, `"entrypoint":"sdk-cli","cwd"`),
		"Claude sub-agent": strings.ReplaceAll(claude, `"cwd"`, `"isSidechain":true,"cwd"`),
		"codex exec":       strings.Replace(codex, `"cli"`, `"exec"`, 1),
		"Codex sub-agent":  strings.Replace(header, `"cli"`, `{"subagent":"review"}`, 1) + "\n" + codex,
	} {
		if got := mustRead(t, text); len(got) > 0 {
			t.Errorf("%s gave %s", name, outline(got))
		}
	}
}

func TestSpecStoryCopiesShareAConversation(t *testing.T) {
	id := func(title, prompt string) string {
		return mustRead(t, "# "+title+"\n\n_**User**_\n\n"+prompt+"\n")[0].Conversation
	}
	if id("Tides (2026-03-01 10:00Z)", "hi") != id("Untitled (2026-03-01 10:00Z)", "hi") {
		t.Error("a renamed copy is another conversation")
	}
	if id("Tides (2026-03-01 10:00Z)", "hi") == id("Tides (2026-03-02 10:00Z)", "hi") {
		t.Error("chats of different days are one conversation")
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	const turn = `{"role":"user","content":"hi"}` + "\n"
	for _, test := range []struct{ text, want string }{
		{turn + "{oops}\n" + turn, "line 2: invalid JSON"},
		{turn + `{"role":"user","content":"hi",}`, "line 2: invalid JSON"},
		{turn + `{"role":"user","cont` + "\n" + turn, "line 2: the JSON is cut short"},
		{"{'role': 'user'}\n", "line 1: invalid JSON"},
		{turn + "\n" + `{"role":"user","text":"hi"}` + "\n", `line 3: a turn's "content"`},
		{`{"role":"user","content":"hi","time":"01/02/2026"}`, `line 1: "time" is "01/02/2026"`},
		{"{\n\"requests\": [\n{\"message\": oops}]}", "line 3: invalid JSON"},
		{"{\n\"requests\": [\n{\"message\":", "cut short"},
		{turn + `{"role":` + strings.Repeat("[", 1<<20) + "\n", "exceeded max depth"},
		{"```json\n" + turn + "```\n", "inside a code fence"},
		{"", "empty"},
		{"a shopping list\n", "Claude Code, VS Code"},
	} {
		if _, _, err := collect(strings.NewReader(test.text), Markers{}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80q: got %v, want %q", test.text, err, test.want)
		}
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	unbroken := strings.Repeat("x", 4096)
	for _, test := range []struct {
		start, repeated string
		want            error
	}{
		{"", unbroken, ErrUnknown},
		{"", "a line of some other log\n", ErrUnknown},
		{"", `{"level":"info"}` + "\n", ErrUnknown},
		{`{"role":"user","content":"`, unbroken, errTooLong},
	} {
		if _, _, err := collect(io.MultiReader(strings.NewReader(test.start), &endless{text: test.repeated}), Markers{}); !errors.Is(err, test.want) {
			t.Errorf("%.30q for ever: got %v, want %v", test.repeated, err, test.want)
		}
	}
}

func TestReadStreamsAndStopsWhenAsked(t *testing.T) {
	enough := errors.New("enough")
	for name := range fixtures {
		if strings.HasPrefix(name, "vscode") {
			continue // one session, known only at its end
		}
		err := Read(&endless{text: fixture(t, name)}, Markers{}, func(Origin, chat.Turn) error { return enough })
		if !errors.Is(err, enough) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEndlessReplyKeepsItsEnd(t *testing.T) {
	record := func(text string) string {
		return `{"type":"assistant","message":{"content":[{"type":"text","text":"` + text + `"}]}}` + "\n"
	}
	reply := mustRead(t, strings.Repeat(record(strings.Repeat("潮", 1<<16)), 20)+record("Done."))[0].Content
	if len(reply) > maxReplyBytes || !strings.HasPrefix(reply, "潮") || !strings.HasSuffix(reply, "Done.") {
		t.Errorf("kept %d bytes, from %.9q", len(reply), reply)
	}
}
