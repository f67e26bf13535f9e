package transcript

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"predict-lsp/context/chat"
)

// BenchmarkRead streams logs of two sizes. live-KB is the heap in use as the input ends, which must not grow with the size.
func BenchmarkRead(b *testing.B) {
	output := strings.Repeat(`a line of a tool's output, \"quoted\"\n`, 100)
	for _, log := range []struct{ name, text string }{
		{"claude-code", strings.ReplaceAll(fixture(b, "claude-code.jsonl"), `"content":"ok"`, `"content":"`+output+`"`)},
		{"codex", strings.ReplaceAll(fixture(b, "codex.jsonl"), `"parsed_cmd"`, `"stdout":"`+output+`","parsed_cmd"`)},
		{"markdown", fixture(b, "markdown.md")},
	} {
		for _, megabytes := range []int{16, 256} {
			b.Run(fmt.Sprintf("%s/%dMB", log.name, megabytes), func(b *testing.B) {
				size := int64(len(log.text) * (megabytes * 1e6 / len(log.text)))
				b.SetBytes(size)
				for b.Loop() {
					input := io.MultiReader(io.LimitReader(&endless{text: log.text}, size), heapGauge{b})
					if err := Read(input, Markers{}, func(Origin, chat.Turn) error { return nil }); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// A heapGauge is an empty input that reports the live heap when it is reached.
type heapGauge struct{ b *testing.B }

func (g heapGauge) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	g.b.ReportMetric(float64(stats.HeapAlloc)/1000, "live-KB")
	return 0, io.EOF
}

func BenchmarkBuffer(b *testing.B) {
	exchange := "## User\n\nadd a test\n\n## Assistant\n\n" + strings.Repeat("A line of the reply, of about the usual length for one.\n", 30)
	text, source := strings.Repeat(exchange, 1<<20/len(exchange))+"## User\n", strings.Repeat("func f() {}\n", 1<<20/12)
	buffer, _ := ReadBuffer(text, Markers{})
	for name, run := range map[string]func(){
		"1MB chat":   func() { ReadBuffer(text, Markers{}) },
		"1MB source": func() { ReadBuffer(source, Markers{}) },
		"key":        func() { buffer.Typed("\nnow run the tests and ") },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
