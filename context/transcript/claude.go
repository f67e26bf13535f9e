package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

// A claudeReader reads a Claude Code log.
type claudeReader struct {
	streamed
	afterCommand bool // the last turn was a slash command, which may yet expand into a prompt
	tasks        []claudeTask
}

// A claudeTask is an open to-do made with TaskCreate. Its id comes with the call's result.
type claudeTask struct{ call, id, subject string }

// A claudeRecord holds the fields of a line, found in one pass over it.
type claudeRecord struct {
	kind, subtype, session, cwd, entrypoint     string
	message, content, attachment, result, stamp gjson.Result
	first, sidechain, injected, failed          bool
}

func isClaudeRecord(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "user", "assistant":
		return record.Get("message").IsObject()
	case "file-history-snapshot":
		return true
	default:
		return record.Get("type").Exists() && !record.Get("role").Exists() && (record.Get("sessionId").Exists() || record.Get("leafUuid").Exists())
	}
}

func parseClaudeRecord(line string) claudeRecord {
	var r claudeRecord
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "subtype":
			r.subtype = value.Str
		case "sessionId":
			r.session = value.Str
		case "cwd":
			r.cwd = value.Str
		case "entrypoint":
			r.entrypoint = value.Str
		case "message":
			r.message = value
		case "content":
			r.content = value
		case "attachment":
			r.attachment = value
		case "toolUseResult":
			r.result = value
		case "timestamp":
			r.stamp = value
		case "parentUuid":
			r.first = value.Type == gjson.Null
		case "isSidechain":
			r.sidechain = value.Bool()
		case "isApiErrorMessage":
			r.failed = value.Bool()
		default:
			r.injected = r.injected || marksInjected(key.Str, value)
		}
		return true
	})
	return r
}

// marksInjected reports whether a field says that a program wrote the record's text.
func marksInjected(key string, value gjson.Result) bool {
	switch key {
	case "isMeta", "isCompactSummary":
		return value.Bool()
	case "planContent":
		return value.Type != gjson.Null
	case "origin":
		return cmp.Or(value.Get("kind").Str, "human") != "human"
	case "promptSource":
		return value.Str == "system"
	default:
		return false
	}
}

func (r *claudeReader) line(out *builder, text string) error {
	record := parseClaudeRecord(text)
	r.locate(out, &record)
	if record.sidechain {
		return nil
	}
	switch record.kind {
	case "user":
		r.user(out, &record, text)
	case "assistant":
		r.assistant(out, &record)
	case "attachment":
		if isQueuedPrompt(record.attachment) && !record.injected && whole(text) {
			out.settle() // typed during a reply, which goes on after it
			r.typed(out, record.attachment.Get("prompt"), timeOf(record.stamp))
		}
	case "system":
		switch record.subtype {
		case "local_command":
			r.typed(out, record.content, timeOf(record.stamp))
			out.waiting = false
		case "turn_duration", "stop_hook_summary":
			out.settle()
		}
	}
	return nil
}

// locate keeps track of the conversation. A resumed one changes its session id but goes on from a parent, so it stays one.
func (r *claudeReader) locate(out *builder, record *claudeRecord) {
	if record.sidechain {
		return
	}
	another := record.session != "" && record.session != out.conversation && (record.first || out.conversation == "")
	if another || out.origin.Format == "" {
		out.begin(Origin{Format: hostClaude, Host: hostClaude}, record.session)
		*r = claudeReader{}
	}
	if out.origin.Root == "" {
		out.origin.Root = clean(record.cwd)
	}
	if headless := strings.HasPrefix(record.entrypoint, "sdk"); record.entrypoint != "" && headless != out.unattended {
		out.endReply()
		out.unattended = headless
	}
}

func isQueuedPrompt(attachment gjson.Result) bool {
	return attachment.Get("type").Str == "queued_command" && cmp.Or(attachment.Get("commandMode").Str, attachment.Get("mode").Str, "prompt") == "prompt" &&
		!marksInjected("origin", attachment.Get("origin")) && !attachment.Get("isMeta").Bool()
}

func (r *claudeReader) user(out *builder, record *claudeRecord, line string) {
	content := record.message.Get("content")
	if content.Get("0.type").Str == "tool_result" {
		r.toolResults(out, content, record.result)
		return
	}
	if !whole(line) {
		return
	}
	if !record.injected {
		r.typed(out, content, timeOf(record.stamp))
	} else if r.afterCommand && content.IsArray() {
		out.waiting = true // the command's expansion
	}
}

func (r *claudeReader) typed(out *builder, content gjson.Result, at time.Time) {
	var parts []string
	for _, text := range texts(content) {
		switch typed, kind := claudeTyped(text); kind {
		case claudePrompt:
			parts = append(parts, typed)
		case claudeCommand:
			out.command(typed, at)
			r.afterCommand = true
			return
		case claudeInterruption:
			out.mark(chat.Cancelled)
		case claudeCommandOutput:
			out.waiting, r.afterCommand = false, false
		case claudeInjected:
		}
	}
	if len(parts) > 0 {
		out.prompt(strings.Join(parts, "\n\n"), at)
		r.afterCommand = false
	}
}

func (r *claudeReader) toolResults(out *builder, content, result gjson.Result) {
	if len(out.reply.edits)+len(out.reply.runs)+len(r.tasks) == 0 {
		return
	}
	each(content, func(block gjson.Result) {
		call := block.Get("tool_use_id").Str
		if (out.hasEdit(call) || out.runOf(call) != nil) && block.Get("is_error").Bool() {
			out.failed(call)
		}
		if i := slices.IndexFunc(r.tasks, func(t claudeTask) bool { return t.call == call }); i >= 0 {
			number, _ := between(joinedText(block.Get("content")), "#", " ")
			r.tasks[i].id = clean(cmp.Or(result.Get("task.id").String(), number))
		}
	})
}

func (r *claudeReader) assistant(out *builder, record *claudeRecord) {
	r.afterCommand = false
	content, at := record.message.Get("content"), timeOf(record.stamp)
	if record.failed {
		out.say(joinedText(content), at)
		out.mark(chat.Failed)
		return
	}
	if record.message.Get("model").Str == "<synthetic>" { // closes a turn that was left open when the agent quit
		if out.reply.status == chat.Unfinished {
			out.mark(chat.Cancelled)
		}
		out.waiting = false
		return
	}
	out.say(content.Str, at)
	last := "text"
	each(content, func(block gjson.Result) {
		switch last = block.Get("type").Str; last {
		case "text":
			out.say(block.Get("text").Str, at)
		case "tool_use":
			r.toolCall(out, block)
		}
	})
	// Older logs give no stop reason, so text that nothing follows is taken as the end.
	if stop := record.message.Get("stop_reason").Str; last == "text" && stop != "tool_use" && stop != "pause_turn" {
		out.mark("")
	} else {
		out.mark(chat.Unfinished)
	}
}

func (r *claudeReader) toolCall(out *builder, block gjson.Result) {
	switch block.Get("name").Str {
	case "Edit", "MultiEdit", "Write":
		out.edited(block.Get("id").Str, block.Get("input.file_path").Str)
	case "NotebookEdit":
		out.edited(block.Get("id").Str, block.Get("input.notebook_path").Str)
	case "Bash", "PowerShell":
		out.ran(block.Get("id").Str, block.Get("input.command").Str)
	case "Read":
		out.looked(block.Get("input.file_path").Str)
	case "TodoWrite":
		out.todos = openTodos(block.Get("input.todos"), "content")
	case "TaskCreate":
		task := claudeTask{call: clean(block.Get("id").Str), subject: clean(block.Get("input.subject").Str)}
		r.setTasks(out, append(r.tasks[max(0, len(r.tasks)-maxTasks):], task))
	case "TaskUpdate":
		if id := block.Get("input.taskId").String(); !isOpenTodo(block.Get("input.status").Str) {
			r.setTasks(out, slices.DeleteFunc(r.tasks, func(t claudeTask) bool { return t.id == id }))
		}
	}
}

const maxTasks = 100

func (r *claudeReader) setTasks(out *builder, tasks []claudeTask) {
	r.tasks, out.todos = tasks, nil
	for _, task := range tasks {
		out.todos = append(out.todos, task.subject)
	}
}
