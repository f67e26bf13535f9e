package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
	"predict-lsp/internal/project"
)

const hostOpenCode = "opencode"

var openCodeFormat = Format{
	Name: hostOpenCode, Title: "OpenCode", Program: "opencode", sent: true, mention: "@",
	recognises: func(record gjson.Result) bool {
		return record.Get("info.directory").Exists() && record.Get("messages").IsArray()
	},
	newReader: func() reader { return &openCodeReader{} },
	dump:      dumpOpenCode,
	sessions:  openCodeSessions,
	folders: func(string) []string {
		moved := withHome(os.Getenv("OPENCODE_DB"))
		if filepath.IsAbs(moved) {
			return []string{moved}
		}
		return []string{inFolder(agentHome("XDG_DATA_HOME", ".local", "share"), "opencode", moved)}
	},
	logs: []string{"opencode*.db"},
	promptFile: func(path string) bool {
		return openCodePromptName().MatchString(filepath.Base(path)) &&
			(project.Inside(project.Real(os.TempDir()), project.Real(path)) || project.Inside(project.Real("/tmp"), project.Real(path)))
	},
}

var openCodePromptName = text.Lazy(`^\d{13}\.md$`) // the time in milliseconds

var openCodeTools = tools{
	"edit": {edits, "filePath"}, "multiedit": {edits, "filePath"}, "write": {edits, "filePath"}, "apply_patch": {patches, "patchText"},
	"read": {reads, "filePath"}, "bash": {runs, "command"}, "todowrite": {plans, "content"},
}

// An openCodeReader reads what `opencode export` prints: a session and its messages. Further messages may follow it, one a line.
type openCodeReader struct {
	streamed
	undoneFrom string // the first message that /undo took back; it stays until the next prompt
	undone     bool
	shell      bool // the next message is a !command's
}

func (r *openCodeReader) line(out *builder, text string) error {
	switch record := gjson.Parse(text); {
	case !whole(text):
	case record.Get("messages").IsArray():
		info := record.Get("info")
		out.beginLog(hostOpenCode, info.Get("id").Str, info.Get("directory").Str)
		out.unattended = info.Get("parentID").Str != ""
		*r = openCodeReader{undoneFrom: clean(info.Get("revert.messageID").Str)}
		each(record.Get("messages"), func(message gjson.Result) { r.message(out, message) })
	default:
		r.message(out, record)
	}
	return nil
}

func (r *openCodeReader) message(out *builder, message gjson.Result) {
	info := message.Get("info")
	if r.undone = r.undone || r.undoneFrom != "" && info.Get("id").Str == r.undoneFrom; r.undone || info.Get("summary").Type == gjson.True {
		return
	}
	s, afterShell := step{time: timeOf(info.Get("time.created"))}, r.shell
	var texts []string
	r.shell = false
	each(message.Get("parts"), func(part gjson.Result) {
		switch text := part.Get("text").Str; part.Get("type").Str {
		case "text":
			if r.shell = text == "The following tool was executed by the user"; !part.Get("synthetic").Bool() && !part.Get("ignored").Bool() {
				texts = append(texts, text)
			}
		case "tool":
			state := part.Get("state")
			c := openCodeTools.call(part.Get("tool").Str, part.Get("callID").Str, state.Get("input"))
			c.failed = state.Get("status").Str == "error" || state.Get("metadata.exit").Int() != 0
			s.calls = append(s.calls, c)
		case "patch":
			for _, file := range stringList(part.Get("files")) {
				s.calls = append(s.calls, call{does: edits, target: file})
			}
		}
	})
	switch s.text = strings.Join(texts, "\n\n"); {
	case info.Get("role").Str == "user":
		s.is = typedPrompt
	case afterShell && len(s.calls) > 0:
		s = step{is: typedCommand, text: "!" + s.calls[0].target, time: s.time}
	case info.Get("role").Str == "assistant":
		s.is, s.status = replyPart, openCodeStatus(info)
		if s.status == chat.Failed {
			s.text = cmp.Or(s.text, info.Get("error.data.message").Str)
		}
	}
	s.addTo(out)
}

func openCodeStatus(info gjson.Result) chat.Status {
	switch failure := info.Get("error"); {
	case failure.Get("name").Str == "MessageAbortedError":
		return chat.Cancelled
	case failure.IsObject():
		return chat.Failed
	case !info.Get("time.completed").Exists() || info.Get("finish").Str == "tool-calls":
		return chat.Unfinished
	default:
		return ""
	}
}
