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
	"predict-lsp/internal/project"
)

const hostCodex = "codex"

var codexFormat = Format{
	Name: hostCodex, Title: "Codex", Program: "codex", sent: true, mention: "@",
	recognises: isCodexRecord,
	newReader:  func() reader { return &codexReader{} },
	folders: func(string) []string {
		return []string{inFolder(codexHome(), "sessions"), inFolder(codexHome(), "archived_sessions")}
	},
	logs: []string{"*.jsonl", "*.jsonl.zst", "*/*/*/*.jsonl", "*/*/*/*.jsonl.zst"},
	promptFile: func(path string) bool {
		folder := filepath.Dir(path)
		home := filepath.Dir(folder)
		return filepath.Ext(path) == ".md" && filepath.Base(folder) == "editor" &&
			(filepath.Base(home) == ".codex" || project.Real(home) == project.Real(codexHome()))
	},
	current: currentCodexThread,
}

func codexHome() string { return agentHome("CODEX_HOME", ".codex") }

// currentCodexThread goes by the lock that Codex takes on opening a thread, which is before it has a log.
func currentCodexThread(s search) (id string) {
	if s.agents.count != 1 {
		return ""
	}
	var newest time.Time
	locks, _ := os.ReadDir(inFolder(codexHome(), "thread-writer-locks"))
	for _, lock := range locks {
		thread := strings.TrimSuffix(lock.Name(), ".lock")
		info, err := lock.Info()
		if err != nil || strings.HasPrefix(thread, ".") {
			continue
		}
		active, holds := info.ModTime(), func(log Log) bool { return strings.Contains(log.Path, thread) }
		if len(s.logs) > 0 && holds(s.logs[0]) {
			active = slices.MaxFunc([]time.Time{active, s.logs[0].Modified}, time.Time.Compare)
		} else if slices.ContainsFunc(s.all, holds) {
			continue // another project's, a sub-agent's, or one that was left
		}
		if active.After(newest) && active.After(s.agents.started) {
			id, newest = thread, active
		}
	}
	return id
}

// A codexReader reads a Codex rollout. Messages are logged as events and again as model input;
// only the events are read, since the other copy mixes in instructions.
type codexReader struct {
	streamed
	afterHeader bool      // a fork copies its parent's header right after its own
	inTask      bool      // the log will say when this turn ends
	starts      []int     // for each message of the person, the turns before it
	copied      time.Time // in a fork, when the last of the turns that it began with was written
}

func isCodexRecord(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "session_meta", "event_msg", "response_item", "turn_context":
		return record.Get("payload").IsObject()
	default:
		return false
	}
}

func (r *codexReader) line(out *builder, text string) error {
	if out.origin.Format == "" {
		out.beginLog(hostCodex, "", "")
	}
	kind := gjson.Get(text, "type").Str
	switch kind {
	case "session_meta":
		r.header(out, text)
	case "event_msg":
		r.event(out, text)
	case "response_item":
		r.item(out, text)
	}
	if kind != "" {
		r.afterHeader = kind == "session_meta"
	}
	return nil
}

// header begins a conversation. A fork that starts with a copy goes by the id of its first ancestor, and the copied prompts
// lose their new times, so that they are known for the ones in that ancestor's log.
func (r *codexReader) header(out *builder, line string) {
	meta := gjson.Get(line, "payload")
	id, parent := meta.Get("id").Str, meta.Get("forked_from_id").Str
	forked := parent != "" && !meta.Get("history_base").IsObject()
	if forked {
		id = parent
	}
	if r.afterHeader {
		out.conversation, r.copied = clean(id), timeOf(gjson.Get(line, "timestamp"))
		return
	}
	if *r = (codexReader{}); forked {
		r.copied = timeOf(gjson.Get(line, "timestamp"))
	}
	out.beginLog(hostCodex, id, meta.Get("cwd").Str)
	source := meta.Get("source")
	out.unattended = source.Str == "exec" || source.Str == "mcp" || strings.Contains(source.Raw, `"subagent"`) ||
		source.Get("internal").Exists() || meta.Get("originator").Str == "codex_exec"
}

// payload finds one field without reading the rest of the line, which is mostly tool output.
func payload(line, field string) gjson.Result { return gjson.Get(line, "payload."+field) }

func (r *codexReader) event(out *builder, line string) {
	switch payload(line, "type").Str {
	case "user_message":
		if kind := cmp.Or(payload(line, "kind").Str, "plain"); kind == "plain" {
			r.prompt(out, line, payload(line, "message").Str)
		}
	case "agent_message":
		r.message(out, line, payload(line, "message").Str, payload(line, "phase").Str)
	case "item_completed":
		r.completed(out, line)
	case "task_started", "turn_started":
		r.inTask = true
	case "task_complete", "turn_complete":
		r.inTask = false
		if payload(line, "error").IsObject() {
			out.mark(chat.Failed)
		}
		out.settle()
	case "turn_aborted":
		r.inTask = false
		out.mark(chat.Cancelled)
	case "thread_rolled_back":
		if taken := min(int(payload(line, "num_turns").Int()), len(r.starts)); taken > 0 && whole(line) {
			kept := len(r.starts) - taken
			out.takeBack(r.starts[kept])
			r.starts, r.inTask = r.starts[:kept], false
		}
	case "error":
		out.say(payload(line, "message").Str, timeOf(gjson.Get(line, "timestamp")))
		out.mark(chat.Failed)
	case "patch_apply_end":
		readCodexChanges(out, payload(line, "call_id").Str, payload(line, "changes"), payload(line, "success").Type == gjson.False)
	case "exec_command_end":
		readCodexCommand(out, payload(line, "call_id").Str, gjson.Get(line, "payload"))
	}
}

// completed reads the one event that newer rollouts write in place of several kinds.
func (r *codexReader) completed(out *builder, line string) {
	switch payload(line, "item.type").Str {
	case "UserMessage":
		r.prompt(out, line, joinedText(payload(line, "item.content")))
	case "AgentMessage":
		r.message(out, line, joinedText(payload(line, "item.content")), payload(line, "item.phase").Str)
	case "Plan":
		r.message(out, line, payload(line, "item.text").Str, "")
	case "FileChange":
		status := payload(line, "item.status").Str
		readCodexChanges(out, payload(line, "item.id").Str, payload(line, "item.changes"), status == "failed" || status == "declined")
	case "CommandExecution":
		readCodexCommand(out, payload(line, "item.id").Str, payload(line, "item"))
	}
}

func (r *codexReader) prompt(out *builder, line, text string) {
	if !whole(line) || hasAnyPrefix(text, codexInjections...) {
		return
	}
	if r.inTask {
		out.settle() // steering a reply, which goes on after it
	}
	out.endReply()
	r.starts = append(r.starts, out.turns)
	out.prompt(codexTyped(text), r.sendTime(line))
	out.waiting = true
}

// sendTime returns when a prompt was sent, which a copy does not say.
func (r *codexReader) sendTime(line string) time.Time {
	const copying = 2 * time.Second // from one prompt to the next
	at := timeOf(gjson.Get(line, "timestamp"))
	if !r.copied.IsZero() && at.Sub(r.copied) < copying {
		r.copied = at
		return noTime
	}
	r.copied = noTime
	return at
}

var codexInjections = []string{"<environment_context>", "<user_instructions>", "<subagent_notification>", "<turn_aborted>", "<hook_prompt", "<heartbeat>"}

// codexTyped takes a prompt out of what the editor extension and the app put around it. SpecStory copies that too.
func codexTyped(text string) string {
	text = strings.TrimSpace(text)
	if answers, ok := strings.CutPrefix(text, "<send_user_message_question_reply>"); ok {
		return strings.Join(stringList(gjson.Get(answers, "#.answer")), "\n")
	}
	if !hasAnyPrefix(text, "# ", "## My request", "<in-app-browser-context") {
		return text
	}
	if headings := codexRequest().FindAllStringIndex(text, -1); headings != nil {
		return codexTyped(text[headings[len(headings)-1][1]:])
	}
	return withoutElements(text, "in-app-browser-context")
}

var codexRequest = text.Lazy(`## My request( for Codex)?:`)

func (r *codexReader) message(out *builder, line, text, phase string) {
	out.say(text, timeOf(gjson.Get(line, "timestamp")))
	if phase == "final_answer" || phase == "" && !r.inTask {
		out.mark("")
	} else {
		out.mark(chat.Unfinished)
	}
}

func (r *codexReader) item(out *builder, line string) {
	switch payload(line, "type").Str {
	case "custom_tool_call":
		out.mark(chat.Unfinished)
		out.patched(payload(line, "call_id").Str, payload(line, "input").Str)
	case "function_call":
		out.mark(chat.Unfinished)
		readCodexCall(out, line)
	case "custom_tool_call_output", "function_call_output":
		if call := payload(line, "call_id").Str; out.hasEdit(call) || out.runOf(call) != nil {
			if codexFailed(line) {
				out.failed(call)
			}
		}
	case "message":
		// A !command has no event of its own.
		if strings.Contains(line, "user_shell_command") && payload(line, "role").Str == "user" && whole(line) {
			text := joinedText(payload(line, "content"))
			if command, ok := between(text, "<command>", "</command>"); ok && strings.HasPrefix(text, "<user_shell_command>") {
				out.command("!"+strings.TrimSpace(command), r.sendTime(line))
			}
		}
	}
}
