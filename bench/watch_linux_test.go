package bench

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"predict-lsp/internal/git/gittest"
)

// cpuTime returns what a process and the programs that it waited for have used.
func cpuTime(b *testing.B, process *os.Process) time.Duration {
	const tick, userTime = 10 * time.Millisecond, 11
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.Pid))
	check(b, err)
	var total time.Duration
	for _, field := range strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[userTime:][:4] {
		ticks, err := strconv.Atoi(field)
		check(b, err)
		total += time.Duration(ticks) * tick
	}
	return total
}

// BenchmarkBusyFile writes one file of a 20,000-file repository five times a second, with a chat open. Git's time counts too.
func BenchmarkBusyFile(b *testing.B) {
	const files, writes, pause = 20_000, 100, 200 * time.Millisecond
	in := remembering(b, 0)
	for i := range files {
		gittest.Write(b, in.project, fmt.Sprintf("area%d/package%d/file%d.go", i/2000, i/25, i), "package main\n")
	}
	time.Sleep(2 * time.Second) // git reads every file that is as new as its index
	gittest.Commit(b, in.project)
	for b.Loop() {
		e, _ := in.start(b)
		e.awaitStore()
		e.converse(10<<10, 1, 2)
		for last := time.Duration(-1); last != cpuTime(b, e.process.Process); time.Sleep(5 * time.Second) {
			last = cpuTime(b, e.process.Process)
		}
		before, began := cpuTime(b, e.process.Process), time.Now()
		for i := range writes {
			gittest.Write(b, in.project, "src/main.go", fmt.Sprintf("package main\n\nconst written = %d\n", i))
			time.Sleep(pause)
		}
		used := cpuTime(b, e.process.Process) - before
		if used == 0 {
			b.Fatal("the writes were not noticed")
		}
		b.ReportMetric(100*used.Seconds()/time.Since(began).Seconds(), "%-of-a-core")
		e.stop()
	}
}
