package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// An exchange is a prompt, eight tool calls with their output, and a reply: about 50 KB, mostly output, as in real logs.
const toolCalls, exchangesIn100MB = 8, 2000

func claudeExchange(write func(object), w *writer, project, output string, n int) {
	record := func(role string, content any) {
		write(object{
			"type": role, "sessionId": fmt.Sprint(n / 50), "cwd": project, "uuid": fmt.Sprint(w.random.Uint64()), "timestamp": minute(n),
			"message": object{"role": role, "content": content},
		})
	}
	record("user", w.prompt())
	for range toolCalls {
		record("assistant", []object{{"type": "tool_use", "id": "t", "name": "Edit", "input": object{"file_path": "src/main.go"}}})
		record("user", []object{{"type": "tool_result", "tool_use_id": "t", "content": output}})
	}
	record("assistant", []object{{"type": "text", "text": w.reply()}})
}

func codexExchange(write func(object), w *writer, project, output string, n int) {
	record := func(kind string, payload object) {
		write(object{"timestamp": minute(n), "type": kind, "payload": payload})
	}
	if n == 0 {
		record("session_meta", object{"id": "one", "cwd": project, "source": "cli"})
	}
	record("event_msg", object{"type": "user_message", "message": w.prompt()})
	for range toolCalls {
		record("response_item", object{"type": "function_call", "name": "shell", "call_id": "t", "arguments": `{"command":["ls"]}`})
		record("response_item", object{"type": "function_call_output", "call_id": "t", "output": output})
	}
	record("event_msg", object{"type": "agent_message", "message": w.reply()})
	record("event_msg", object{"type": "task_complete"})
}

func BenchmarkImport(b *testing.B) {
	for agent, exchange := range map[string]func(func(object), *writer, string, string, int){"claude-code": claudeExchange, "codex": codexExchange} {
		for _, hundreds := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%d00MB", agent, hundreds), func(b *testing.B) {
				in, w, exchanges := remembering(b, 0), newWriter(1), hundreds*exchangesIn100MB
				output := strings.Repeat("\tif err := run(\"step\"); err != nil {\n", 140)
				log := writeLines(b, func(write func(object)) {
					for n := range exchanges {
						exchange(write, w, in.project, output, n)
					}
				})
				info, err := os.Stat(log)
				check(b, err)
				b.SetBytes(info.Size())
				for b.Loop() {
					in.home = b.TempDir()
					b.ReportMetric(peakMegabytes(b, in, "import", log), "peak-MB")
				}
				if got := in.prompts(b); got != exchanges {
					b.Fatalf("%d prompts were learnt, want %d", got, exchanges)
				}
			})
		}
	}
}

// peakMegabytes runs a command. Its rusage would not do, as that starts from the peak of this process.
func peakMegabytes(b *testing.B, in install, args ...string) (peak float64) {
	command := in.command(args...)
	check(b, command.Start())
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for poll := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-done:
			check(b, err)
			return peak
		case <-poll:
			peak = max(peak, megabytes(command.Process, "VmHWM"))
		}
	}
}
