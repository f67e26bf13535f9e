package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

const hostClaude = "claude-code"

var claudeFormat = Format{
	Name: hostClaude, Title: "Claude Code", Program: "claude", sent: true, mention: "@", unspoken: []string{"/predict"},
	recognises: isClaudeRecord,
	newReader:  func() reader { return &claudeReader{} },
	folders: func(string) []string {
		folders := []string{inFolder(claudeHome(), "projects")}
		if os.Getenv("CLAUDE_CONFIG_DIR") == "" { // where some releases kept them
			folders = append(folders, inFolder(agentHome("XDG_CONFIG_HOME", ".config"), "claude", "projects"), inHome(".config", "claude", "projects"))
		}
		return folders
	},
	logs:        []string{"*/*.jsonl"},
	notLogs:     []string{"agent-*"},
	plugins:     func() []string { return []string{inFolder(claudeHome(), "plugins", "installed_plugins.json")} },
	promptFile:  func(path string) bool { return claudePromptName().MatchString(filepath.Base(path)) },
	promptStart: claudePromptStart,
	current:     func(s search) string { return s.registered(inFolder(claudeHome(), "sessions")) },
}

func claudeHome() string { return agentHome("CLAUDE_CONFIG_DIR", ".claude") }

var claudePromptName = text.Lazy(`^claude-prompt-[[:xdigit:]-]+\.md$`)

var claudeTools = tools{
	"Edit": {edits, "file_path"}, "MultiEdit": {edits, "file_path"}, "Write": {edits, "file_path"}, "NotebookEdit": {edits, "notebook_path"},
	"Read": {reads, "file_path"}, "Bash": {runs, "command"}, "PowerShell": {runs, "command"}, "TodoWrite": {plans, "content"},
}

// A claudeReader reads a Claude Code log.
type claudeReader struct {
	branches     branches
	queue        claudeQueue
	afterCommand bool // the last turn was a slash command, which may yet expand into a prompt
	tasks        []claudeTask
}

// A claudeTask is an open to-do made with TaskCreate. Its id comes with the call's result.
type claudeTask struct{ call, id, subject string }

func (r *claudeReader) line(out *builder, text string) error {
	record := parseClaudeRecord(text)
	r.locate(out, &record)
	if record.sidechain {
		return nil
	}
	r.branches.visit(record.id, record.parent, record.first && record.kind == "user" && !record.injected, record.kind == "assistant")
	switch record.kind {
	case "queue-operation":
		r.queue.read(text)
	case "user":
		r.user(out, &record, text)
	case "assistant":
		r.queue.deliver(out)
		r.assistant(out, &record)
	case "attachment":
		if isQueuedPrompt(record.attachment) && !record.injected && whole(text) {
			r.queue.remove(joinedText(record.attachment.Get("prompt")))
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

func (r *claudeReader) flush(out *builder, _ string) error {
	queue := r.queue
	queue.deliver(out)
	return nil
}

// locate keeps track of the conversation. A resumed one changes its session id but goes on from a parent, so it stays one.
func (r *claudeReader) locate(out *builder, record *claudeRecord) {
	if record.sidechain {
		return
	}
	another := record.session != "" && record.session != out.conversation && (record.first || out.conversation == "")
	if another || out.origin.Format == "" {
		out.beginLog(hostClaude, record.session, "")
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
		r.queue.remove(joinedText(content))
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
			r.open(out)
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
		r.open(out)
		out.prompt(strings.Join(parts, "\n\n"), at)
		out.waiting, r.afterCommand = true, false // even if all of it was pasted
	}
}

// open comes before a prompt that has a record of its own.
func (r *claudeReader) open(out *builder) {
	r.queue.deliver(out)
	if r.branches.from != r.branches.tip {
		r.tasks = nil
	}
	r.branches.open(out)
}

func (r *claudeReader) toolResults(out *builder, content, result gjson.Result) {
	if len(r.tasks) == 0 && (len(out.reply.edits)+len(out.reply.runs) == 0 || !strings.Contains(content.Raw, "is_error")) {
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
	switch name := block.Get("name").Str; name {
	case "TaskCreate":
		task := claudeTask{call: clean(block.Get("id").Str), subject: clean(block.Get("input.subject").Str)}
		r.setTasks(out, append(r.tasks[max(0, len(r.tasks)-maxTasks):], task))
	case "TaskUpdate":
		if id := block.Get("input.taskId").String(); !isOpenTodo(block.Get("input.status").Str) {
			r.setTasks(out, slices.DeleteFunc(r.tasks, func(t claudeTask) bool { return t.id == id }))
		}
	default:
		out.use(claudeTools.call(name, block.Get("id").Str, block.Get("input")))
	}
}

const maxTasks = 100

func (r *claudeReader) setTasks(out *builder, tasks []claudeTask) {
	r.tasks, out.todos = tasks, nil
	for _, task := range tasks {
		out.todos = append(out.todos, task.subject)
	}
}
