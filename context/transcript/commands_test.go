package transcript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
)

func TestCommandsOfAReply(t *testing.T) {
	want := []chat.Command{{Line: "go test", Failed: true}, {Line: "git status"}}
	for name, log := range map[string]string{
		"Claude Code": `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"go test"}},{"type":"tool_use","id":"b","name":"Bash","input":{"command":"git status"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true},{"type":"tool_result","tool_use_id":"b"}]}}`,
		"Codex calls": `{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"a","arguments":"{\"cmd\":\"go test\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Wall time: 1 seconds\nProcess exited with code 1\nOutput:\n"}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"b","arguments":"{\"command\":[\"bash\",\"-lc\",\"git status\"]}"}}
{"type":"event_msg","payload":{"type":"exec_command_end","call_id":"b","command":["bash","-lc","git status"],"exit_code":0}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Exit code: 0\nOutput:\nProcess exited with code 1"}}`,
		"Codex items": `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"a","command":["go","test"],"exit_code":2}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"b","command":["sh","-c","git status"],"exit_code":0}}}`,
		"pi": `{"type":"session","cwd":"/work"}
{"type":"message","message":{"role":"assistant","content":[{"name":"bash","id":"a","arguments":{"command":"go test"}},{"name":"bash","id":"b","arguments":{"command":"git status"}}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"a","isError":true}}`,
		"VS Code": `{"requests":[{"message":{},"response":[
{"kind":"toolInvocationSerialized","toolCallId":"a","toolSpecificData":{"kind":"terminal","commandLine":{"original":"go test"},"terminalCommandState":{"exitCode":1}}},
{"kind":"toolInvocationSerialized","toolCallId":"b","toolSpecificData":{"kind":"terminal","commandLine":{"original":"git status"}}}]}]}`,
		"turns": `{"role":"assistant","content":"","commands":[{"line":"go test","failed":true},{"line":"git status"}]}`,
	} {
		if diff := cmp.Diff(want, mustRead(t, log)[0].Commands); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestCommandsAreBounded(t *testing.T) {
	var log strings.Builder
	for i := range 3 * maxCommands {
		fmt.Fprintf(&log, `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"echo %s && exit %d"}}]}}`+"\n", strings.Repeat("潮", 999), i)
	}
	commands := mustRead(t, log.String())[0].Commands
	last := commands[len(commands)-1].Line
	if len(commands) != maxCommands || len(last) > maxCommandBytes || !strings.HasPrefix(last, "echo 潮") || !strings.HasSuffix(last, "exit 119") {
		t.Errorf("kept %d, the last %q", len(commands), last)
	}
}
