package bench

import (
	"os"
	"testing"
	"time"
)

// The other benchmarks' words are made up, and would give the typing model nothing to look ahead to.
var englishPrompts = []string{
	"can you explain why the retry test fails on the second attempt?",
	"make the timeout configurable and update the documentation",
	"that looks good, but please keep the old behaviour as the default",
}

const englishReply = "\n\nAssistant: The client gave up after the first error because its timeout covered all the attempts. I changed the loop so that " +
	"each attempt has its own deadline, and added a test for a server that recovers. Everything passes. Shall I document the new setting?\n\nUser: "

// BenchmarkTypingModel types five keys a second with the model in $TEST_TYPING_MODEL, and without it.
func BenchmarkTypingModel(b *testing.B) {
	folder := os.Getenv("TEST_TYPING_MODEL")
	if folder == "" {
		b.Skip("TEST_TYPING_MODEL names no folder")
	}
	const pace, reading, idle = 200 * time.Millisecond, 2 * time.Second, 5 * time.Second
	in := remembering(b, 0)
	for _, name := range []string{"without", "with"} {
		if name == "with" {
			check(b, in.command("config", "set", "typing_model", folder).Run())
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e, initialize := in.start(b)
				process := e.process.Process
				e.open("chat.md", "User: add a retry to the client")
				began, keys := time.Now(), []time.Duration{}
				for _, prompt := range englishPrompts {
					e.add(englishReply)
					time.Sleep(reading)
					for _, key := range prompt {
						_, took := e.add(string(key))
						keys = append(keys, took)
						time.Sleep(pace - took)
					}
				}
				used := cpuTime(b, process)
				b.ReportMetric(100*used.Seconds()/time.Since(began).Seconds(), "%core")
				time.Sleep(idle)
				b.ReportMetric(milliseconds(cpuTime(b, process)-used), "idle-cpu-ms")
				b.ReportMetric(milliseconds(quantile(keys, 0.99)), "p99-ms")
				b.ReportMetric(milliseconds(initialize), "initialize-ms")
				b.ReportMetric(megabytes(process, "VmHWM"), "peak-MB")
				e.stop()
			}
		})
		in.home = b.TempDir() // or the prompts would be remembered, and the model would rest
	}
}
