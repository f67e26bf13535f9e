package transcript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

// A codexReader reads a Codex rollout. Messages are logged as events and again as model input;
// only the events are read, since the other copy mixes in instructions.
type codexReader struct {
	streamed
	afterHeader bool // a fork copies its parent's header right after its own
	inTask      bool // the log will say when this turn ends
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
		out.begin(Origin{Format: hostCodex, Host: hostCodex}, "")
	}
	kind := gjson.Get(text, "type").Str
	switch kind {
	case "session_meta":
		if !r.afterHeader {
			r.header(out, gjson.Get(text, "payload"))
		}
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

func (r *codexReader) header(out *builder, meta gjson.Result) {
	out.begin(Origin{Format: hostCodex, Host: hostCodex, Root: meta.Get("cwd").Str}, meta.Get("id").Str)
	source := meta.Get("source")
	out.unattended = source.Str == "exec" || source.Str == "mcp" || strings.Contains(source.Raw, `"subagent"`) ||
		source.Get("internal").Exists() || meta.Get("originator").Str == "codex_exec"
	r.inTask = false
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

// readCodexCommand reads how a command ended.
func readCodexCommand(out *builder, call string, end gjson.Result) {
	if end.Get("source").Str == "user_shell" {
		return
	}
	out.ran(call, codexCommandLine(end.Get("command")))
	if end.Get("exit_code").Int() != 0 || end.Get("status").Str == "declined" {
		out.failed(call)
	}
	each(end.Get("parsed_cmd"), func(command gjson.Result) {
		if command.Get("type").Str == "read" {
			out.looked(command.Get("path").Str)
		}
	})
}

// codexCommandLine reads a command that is a line, or a list of words such as "bash", "-lc" and a line.
func codexCommandLine(command gjson.Result) string {
	words := stringList(command)
	if last := len(words) - 1; last >= 2 && slices.Contains([]string{"-c", "-lc", "-Command"}, words[last-1]) {
		return words[last]
	}
	return strings.Join(words, " ")
}

// codexFailure matches the head of a tool's output when the tool failed.
var codexFailure = regexp.MustCompile(`^(apply_patch verification failed|patch rejected|exec command rejected|Exit code: -?[1-9]|(.*\n){0,4}Process exited with code -?[1-9])`)

func (r *codexReader) prompt(out *builder, line, text string) {
	if !whole(line) || hasAnyPrefix(text, "<environment_context>", "<user_instructions>") {
		return
	}
	// The editor extension and the app put open tabs and attachments first.
	if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok && strings.HasPrefix(strings.TrimSpace(text), "# ") {
		text = request
	}
	if r.inTask {
		out.settle() // steering a reply, which goes on after it
	}
	out.prompt(text, timeOf(gjson.Get(line, "timestamp")))
}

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
		readCodexPatch(out, payload(line, "call_id").Str, payload(line, "input").Str)
	case "function_call":
		out.mark(chat.Unfinished)
		readCodexCall(out, line)
	case "custom_tool_call_output", "function_call_output":
		if call := payload(line, "call_id").Str; out.hasEdit(call) || out.runOf(call) != nil {
			if head, _, _ := strings.Cut(payload(line, "output").Str, "\nOutput:"); codexFailure.MatchString(head) {
				out.failed(call)
			}
		}
	case "message":
		// A !command has no event of its own.
		if strings.Contains(line, "user_shell_command") && payload(line, "role").Str == "user" && whole(line) {
			text := joinedText(payload(line, "content"))
			if command, ok := between(text, "<command>", "</command>"); ok && strings.HasPrefix(text, "<user_shell_command>") {
				out.command("!"+strings.TrimSpace(command), timeOf(gjson.Get(line, "timestamp")))
			}
		}
	}
}

func readCodexCall(out *builder, line string) {
	call, arguments := payload(line, "call_id").Str, gjson.Parse(payload(line, "arguments").Str)
	switch name := payload(line, "name").Str; {
	case name == "update_plan":
		out.todos = openTodos(arguments.Get("plan"), "step")
	case strings.Contains(line, "*** Begin Patch"): // an argument of apply_patch, or of a shell command that runs it
		arguments.ForEach(func(_, argument gjson.Result) bool {
			for _, word := range argument.Array() {
				readCodexPatch(out, call, word.Str)
			}
			return true
		})
	case name == "exec_command", name == "shell", name == "shell_command":
		out.ran(call, cmp.Or(arguments.Get("cmd").Str, codexCommandLine(arguments.Get("command"))))
	}
}

func readCodexPatch(out *builder, call, text string) {
	for line := range strings.Lines(text) {
		if hasAnyPrefix(line, "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ") {
			_, path, _ := strings.Cut(line, ": ")
			out.edited(call, strings.TrimSpace(path))
		}
	}
}

// readCodexChanges reads how a patch ended. The patch itself, if it was logged, has the files in their order.
func readCodexChanges(out *builder, call string, changes gjson.Result, failed bool) {
	if failed {
		out.failed(call)
	} else if !out.hasEdit(call) {
		changes.ForEach(func(path, _ gjson.Result) bool {
			out.edited(call, path.Str)
			return true
		})
	}
}
