package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

const hostPi = "pi"

var piFormat = Format{
	Name: hostPi, Title: "pi", Program: "pi", sent: true, mention: "@",
	recognises: func(record gjson.Result) bool {
		return record.Get("type").Str == "session" && record.Get("cwd").Exists()
	},
	newReader: func() reader { return &piReader{} },
	folders: func(project string) []string {
		moved := cmp.Or(withHome(os.Getenv("PI_CODING_AGENT_SESSION_DIR")), settingFolder(inFolder(piHome(), "settings.json"), "sessionDir", project))
		return []string{moved, inFolder(piHome(), "sessions")}
	},
	logs: []string{"*.jsonl", "*/*.jsonl"},
	plugins: func() []string {
		return []string{inFolder(piHome(), "settings.json"), inFolder(piHome(), "extensions")}
	},
	promptFile: func(path string) bool {
		return matchesAny([]string{"pi-editor-*.pi.md"}, filepath.Base(path)) || inFolderNamed("pi-editor-", "prompt.md")(path)
	},
}

func piHome() string { return agentHome("PI_CODING_AGENT_DIR", ".pi", "agent") }

var piTools = tools{"edit": {edits, "path"}, "write": {edits, "path"}, "read": {reads, "path"}, "bash": {runs, "command"}}

// A piReader reads a pi session. Newer ones are trees, and the conversation is the path to the last entry,
// so what each entry says is held until the end. Tool output is not.
type piReader struct {
	entries []piEntry
	index   map[string]int // by id
}

type piEntry struct {
	step
	parent int // in entries, and always an earlier one; -1 for none
}

func (r *piReader) line(out *builder, text string) error {
	record := gjson.Parse(text)
	kind := record.Get("type").Str
	if kind == "session" {
		r.replay(out)
		*r = piReader{}
		out.beginLog(hostPi, record.Get("id").Str, record.Get("cwd").Str)
		return nil
	}
	var entry piEntry
	if kind == "message" {
		entry.step = parsePiMessage(record)
	}
	if entry.text != "" && !whole(text) {
		return nil
	}
	parent := record.Get("parentId")
	if !parent.Exists() {
		if len(r.entries) == 0 {
			entry.addTo(out)
		}
		return nil
	}
	r.hold(record.Get("id").Str, parent.Str, entry)
	return nil
}

func (r *piReader) hold(id, parent string, entry piEntry) {
	if r.index == nil {
		r.index = map[string]int{}
	}
	at, known := r.index[parent]
	switch {
	case known:
		entry.parent = at
	case parent == "":
		entry.parent = -1
	default:
		entry.parent = len(r.entries) - 1 // its parent was lost to a crash
	}
	r.index[strings.Clone(id)] = len(r.entries)
	r.entries = append(r.entries, entry)
}

func (r *piReader) flush(out *builder, _ string) error {
	r.replay(out)
	return nil
}

func (r *piReader) replay(out *builder) {
	var branch []int
	for i := len(r.entries) - 1; i >= 0; i = r.entries[i].parent {
		branch = append(branch, i)
	}
	for _, i := range slices.Backward(branch) {
		r.entries[i].addTo(out)
	}
}

var piStatuses = map[string]chat.Status{"toolUse": chat.Unfinished, "error": chat.Failed, "aborted": chat.Cancelled}

func parsePiMessage(record gjson.Result) step {
	message := record.Get("message")
	s := step{time: timeOf(record.Get("timestamp"))}
	add := func(used gjson.Result) {
		if c := piTools.call(used.Get("name").Str, used.Get("id").Str, used.Get("arguments")); c.does != 0 {
			c.failed = used.Get("status").Str == "error"
			s.calls = append(s.calls, c)
		}
	}
	switch folded(message.Get("role").Str) {
	case "user":
		s.is, s.text = typedPrompt, clean(piTyped(joinedText(message.Get("content"))))
	case "bashexecution":
		if s.is, s.text = typedCommand, "!"+message.Get("command").Str; message.Get("excludeFromContext").Bool() {
			s.text = "!" + s.text
		}
	case "toolresult":
		each(message.Get("nestedCalls.calls"), add)
		if message.Get("isError").Bool() {
			s.calls = append(s.calls, call{id: clean(message.Get("toolCallId").Str), failed: true})
		}
	case "assistant":
		s.is, s.text, s.status = replyPart, clean(joinedText(message.Get("content"))), piStatuses[message.Get("stopReason").Str]
		each(message.Get("content"), add)
	}
	return s
}

// piTyped leaves out attached files, and turns an expanded skill back into the command that was typed.
func piTyped(text string) string {
	if strings.HasPrefix(text, `<file name="`) {
		return withoutElements(text, "file")
	}
	name, named := between(text, `<skill name="`, `"`)
	_, args, closed := strings.Cut(text, "</skill>")
	if !named || !closed || !strings.HasPrefix(text, "<skill ") {
		return text
	}
	return "/skill:" + name + " " + strings.TrimSpace(args)
}
