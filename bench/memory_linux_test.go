package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// procField returns the number that follows name in a file of /proc, or 0 once the process has gone.
func procField(path, name string) float64 {
	content, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(content), name)
	number, _ := strconv.ParseFloat(append(strings.Fields(rest), "0")[0], 64)
	return number
}

// megabytes reads VmRSS, the resident memory now, or VmHWM, the most so far.
func megabytes(process *os.Process, field string) float64 {
	return procField(fmt.Sprintf("/proc/%d/status", process.Pid), field+":") * 1024 / 1e6
}

func BenchmarkResident(b *testing.B) {
	for _, size := range []struct{ prompts, chat int }{{10_000, 100 << 10}, {100_000, 1 << 20}} {
		b.Run(fmt.Sprint(size.prompts), func(b *testing.B) {
			in := remembering(b, size.prompts)
			for b.Loop() {
				e, _ := in.start(b)
				e.awaitStore()
				e.converse(size.chat, 50, 2)
				b.ReportMetric(megabytes(e.process.Process, "VmRSS"), "MB")
				b.ReportMetric(megabytes(e.process.Process, "VmHWM"), "peak-MB")
				e.stop()
			}
		})
	}
}

// BenchmarkLongUse has 10,000 turns in 1,000 documents. Each turn's prompt is remembered, on top of 10,000.
func BenchmarkLongUse(b *testing.B) {
	in := remembering(b, 10_000)
	for b.Loop() {
		e, _ := in.start(b)
		e.awaitStore()
		w := newWriter(2)
		for document := 1; document <= 1000; document++ {
			e.open(fmt.Sprintf("chat-%d.md", document), w.chat(20<<10))
			for range 5 {
				e.add(w.prompt())
				e.add(w.answer())
			}
			if e.close(); document == 100 || document%500 == 0 {
				b.ReportMetric(megabytes(e.process.Process, "VmRSS"), fmt.Sprintf("MB-at-%d-documents", document))
			}
		}
		e.stop()
	}
}

func BenchmarkIdle(b *testing.B) {
	in := remembering(b, 10_000)
	for b.Loop() {
		e, _ := in.start(b)
		e.awaitStore()
		e.converse(100<<10, 3, 2)
		used := func() (cpu, wakeUps float64) {
			threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", e.process.Process.Pid))
			for _, thread := range threads {
				cpu, wakeUps = cpu+procField(thread+"/schedstat", ""), wakeUps+procField(thread+"/status", "voluntary_ctxt_switches:")
			}
			return cpu, wakeUps
		}
		time.Sleep(5 * time.Second) // the last prompt is still being saved
		cpuBefore, wakeUpsBefore := used()
		if cpuBefore == 0 {
			b.Fatal("this kernel does not report CPU time")
		}
		time.Sleep(30 * time.Second)
		cpu, wakeUps := used()
		b.ReportMetric((cpu-cpuBefore)/1e6, "cpu-ms/30s")
		b.ReportMetric(wakeUps-wakeUpsBefore, "wake-ups/30s")
		e.stop()
	}
}
