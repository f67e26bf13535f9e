package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

// A piReader reads a pi session. Newer ones are trees, and the conversation is the path to the last entry,
// so what each entry says is held until the end. Tool output is not.
type piReader struct {
	entries []piEntry
	index   map[string]int // by id
}

type piEntry struct {
	parent     int // in entries, and always an earlier one; -1 for none
	role, text string
	time       time.Time
	status     chat.Status
	edits      []edit
	read       []string
	runs       []run
	failedCall string
}

func isPiHeader(record gjson.Result) bool {
	return record.Get("type").Str == "session" && record.Get("cwd").Exists()
}

func (r *piReader) line(out *builder, text string) error {
	record := gjson.Parse(text)
	kind := record.Get("type").Str
	if kind == "session" {
		r.replay(out)
		*r = piReader{}
		out.begin(Origin{Format: hostPi, Host: hostPi, Root: record.Get("cwd").Str}, record.Get("id").Str)
		return nil
	}
	var entry piEntry
	if kind == "message" {
		entry = parsePiMessage(record)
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

func parsePiMessage(record gjson.Result) piEntry {
	message := record.Get("message")
	entry := piEntry{role: clean(message.Get("role").Str), time: timeOf(record.Get("timestamp"))}
	switch entry.role {
	case "user":
		entry.text = clean(piTyped(joinedText(message.Get("content"))))
	case "bashExecution":
		entry.text = "!" + message.Get("command").Str
		if message.Get("excludeFromContext").Bool() {
			entry.text = "!" + entry.text
		}
	case "toolResult":
		if message.Get("isError").Bool() {
			entry.failedCall = clean(message.Get("toolCallId").Str)
		}
	case "assistant":
		entry.text = clean(joinedText(message.Get("content")))
		entry.status = piStatuses[message.Get("stopReason").Str]
		each(message.Get("content"), func(block gjson.Result) {
			switch block.Get("name").Str {
			case "edit", "write":
				entry.edits = append(entry.edits, edit{clean(block.Get("id").Str), clean(block.Get("arguments.path").Str)})
			case "bash":
				entry.runs = append(entry.runs, run{clean(block.Get("id").Str), chat.Command{Line: shortCommand(block.Get("arguments.command").Str)}})
			case "read":
				entry.read = append(entry.read, clean(block.Get("arguments.path").Str))
			}
		})
	}
	return entry
}

// piTyped turns an expanded skill back into the command that was typed.
func piTyped(text string) string {
	name, named := between(text, `<skill name="`, `"`)
	_, args, closed := strings.Cut(text, "</skill>")
	if !named || !closed || !strings.HasPrefix(text, "<skill ") {
		return text
	}
	return "/skill:" + name + " " + strings.TrimSpace(args)
}

func (e *piEntry) addTo(out *builder) {
	switch e.role {
	case "user":
		out.settle() // a prompt can steer a reply, which goes on after it
		out.prompt(e.text, e.time)
	case "bashExecution":
		out.command(e.text, e.time)
	case "toolResult":
		out.failed(e.failedCall)
	case "assistant":
		out.say(e.text, e.time)
		for _, edit := range e.edits {
			out.edited(edit.call, edit.path)
		}
		for _, path := range e.read {
			out.looked(path)
		}
		for _, run := range e.runs {
			out.ran(run.call, run.Line)
		}
		out.mark(e.status)
	}
}
