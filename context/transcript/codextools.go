package transcript

import (
	"cmp"
	"slices"
	"strings"

	"predict-lsp/context/text"

	"github.com/tidwall/gjson"
)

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

// codexFailed reads the head of a tool's output where it stands in the line, since decoding the whole would halve the speed.
func codexFailed(line string) bool {
	const headBytes = 400
	_, output, _ := strings.Cut(line, `"output":`)
	head, _, _ := strings.Cut(text.Head(strings.TrimLeft(output, ` "`), headBytes), `\nOutput:`)
	code, exited := strings.CutPrefix(head, "Exit code: ")
	if !exited {
		_, code, exited = strings.Cut(`\n`+head, `\nProcess exited with code `)
	}
	return exited && !strings.HasPrefix(code, "0") || hasAnyPrefix(head, "apply_patch verification failed", "patch rejected", "exec command rejected")
}

func readCodexCall(out *builder, line string) {
	call, arguments := payload(line, "call_id").Str, gjson.Parse(payload(line, "arguments").Str)
	switch name := payload(line, "name").Str; {
	case name == "update_plan":
		out.todos = openTodos(arguments.Get("plan"), "step")
	case strings.Contains(line, "*** Begin Patch"): // an argument of apply_patch, or of a shell command that runs it
		arguments.ForEach(func(_, argument gjson.Result) bool {
			for _, word := range argument.Array() {
				out.patched(call, word.Str)
			}
			return true
		})
	case name == "exec_command", name == "shell", name == "shell_command":
		out.ran(call, cmp.Or(arguments.Get("cmd").Str, codexCommandLine(arguments.Get("command"))))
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
