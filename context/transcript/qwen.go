package transcript

import (
	"cmp"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

const hostQwen = "qwen-code"

var qwenFormat = Format{
	Name: hostQwen, Title: "Qwen Code", Program: "qwen", sent: true, mention: "@",
	recognises: func(record gjson.Result) bool {
		return record.Get("uuid").Exists() && record.Get("sessionId").Exists() &&
			(record.Get("message.parts").IsArray() || record.Get("systemPayload").Exists() || record.Get("provenance").Type == gjson.String)
	},
	newReader: func() reader { return &qwenReader{} },
	folders: func(project string) []string {
		moved := settingFolder(inFolder(qwenHome(), "settings.json"), "advanced.runtimeOutputDir", project)
		return []string{inFolder(cmp.Or(withHome(os.Getenv("QWEN_RUNTIME_DIR")), moved), "projects"), inFolder(qwenHome(), "projects")}
	},
	logs:       []string{"*/chats/*.jsonl", "*/chats/archive/*.jsonl"},
	notLogs:    []string{"*.ledger.jsonl"},
	promptFile: inFolderNamed("qwen-edit-", "buffer.txt"),
	current:    func(s search) string { return s.registered(inFolder(qwenHome(), "sessions")) },
}

func qwenHome() string { return agentHome("QWEN_HOME", ".qwen") }

var qwenTools = tools{
	"edit": {edits, "file_path"}, "replace": {edits, "file_path"}, "write_file": {edits, "file_path"}, "read_file": {reads, "file_path"},
	"run_shell_command": {runs, "command"}, "todo_write": {plans, "content"},
}

// A qwenReader reads a log of Qwen Code: a tree like Claude Code's, of messages like Gemini's.
type qwenReader struct {
	streamed
	branches branches
	expands  bool // the next user message is what a slash command turned into
}

func (r *qwenReader) line(out *builder, text string) error {
	record := gjson.Parse(text)
	if record.Get("isSidechain").Bool() || record.Get("provenance").Str == "subagent" {
		return nil
	}
	kind, parent, session := record.Get("type").Str, record.Get("parentUuid"), record.Get("sessionId").Str
	root := parent.Exists() && parent.Type == gjson.Null
	if out.origin.Format == "" || root && session != "" && session != out.conversation {
		out.beginLog(hostQwen, session, record.Get("cwd").Str)
		*r = qwenReader{}
	}
	r.branches.visit(record.Get("uuid").Str, parent.Str, root && (kind == "user" || record.Get("subtype").Str == "rewind"), kind == "assistant")
	switch kind {
	case "user":
		r.user(out, record)
	case "assistant":
		r.expands = false
		parts := record.Get("message.parts")
		reply := step{is: replyPart, text: geminiText(parts), time: timeOf(record.Get("timestamp"))}
		each(parts.Get("#.functionCall"), func(c gjson.Result) {
			reply.calls, reply.status = append(reply.calls, qwenTools.call(c.Get("name").Str, c.Get("id").Str, c.Get("args"))), chat.Unfinished
		})
		if reply.text == "" || whole(text) {
			reply.addTo(out)
		}
	case "tool_result":
		result := record.Get("toolCallResult")
		if status := result.Get("status").Str; status == "cancelled" {
			out.failed(result.Get("callId").Str)
			out.mark(chat.Cancelled)
		} else if status == "error" || exitedBadly(record.Get("message.parts")) {
			out.failed(cmp.Or(result.Get("callId").Str, record.Get("message.parts.0.functionResponse.id").Str))
		}
	case "system":
		r.system(out, record)
	}
	return nil
}

func (r *qwenReader) user(out *builder, record gjson.Result) {
	subtype, expansion := record.Get("subtype").Str, r.expands
	if cmp.Or(record.Get("provenance").Str, "real_user") != "real_user" || subtype == "notification" || subtype == "cron" || !whole(record.Raw) {
		return
	}
	r.expands = false
	typed := geminiTyped(cmp.Or(record.Get("systemPayload.displayText").Str, geminiText(record.Get("message.parts"))))
	if typed.time = timeOf(record.Get("timestamp")); expansion {
		out.waiting = true
	} else if typed.text != "" {
		r.branches.rewind(out)
		out.settle()
		r.branches.open(out)
		typed.addTo(out)
	}
}

func (r *qwenReader) system(out *builder, record gjson.Result) {
	payload := record.Get("systemPayload")
	switch record.Get("subtype").Str {
	case "rewind":
		r.branches.rewind(out)
	case "slash_command":
		if payload.Get("phase").Str == "invocation" && !payload.Get("hiddenInvocation").Bool() && whole(record.Raw) {
			r.branches.open(out)
			out.command(payload.Get("rawCommand").Str, timeOf(record.Get("timestamp")))
			r.expands = payload.Get("sentToModel").Bool()
		}
	case "ui_telemetry": // the only trace of a request that got no reply; those made in the background fail too
		switch event := payload.Get(`uiEvent.event\.name`).Str; {
		case !out.busy():
		case strings.HasSuffix(event, ".api_error"):
			out.mark(chat.Failed)
		case strings.HasSuffix(event, ".api_cancel"):
			out.mark(chat.Cancelled)
		}
	}
}
