package bench

import (
	"bytes"
	"testing"
	"time"
)

// runs is how many times each server is measured, in turn with the others. The median counts.
const runs = 5

func BenchmarkKey(b *testing.B) {
	type setting struct {
		name string
		install
		chatSize   int
		p50s, p99s []time.Duration
	}
	nothing := &setting{name: "nothing", install: build(b, "predict-lsp/bench/nothing"), chatSize: 100 << 10}
	usual := &setting{name: "10k", install: remembering(b, 10_000), chatSize: 100 << 10}
	large := &setting{name: "100k", install: remembering(b, 100_000), chatSize: 1 << 20}
	all := []*setting{nothing, usual, large}
	for b.Loop() {
		for run := range uint64(runs) {
			for _, s := range all {
				e, _ := s.start(b)
				if s != nothing {
					e.awaitStore()
				}
				keys, suggested := e.converse(s.chatSize, 50, 2+run)
				if e.stop(); s != nothing && suggested == 0 {
					b.Fatal("nothing was ever suggested")
				}
				s.p50s, s.p99s = append(s.p50s, median(keys)), append(s.p99s, quantile(keys, 0.99))
			}
		}
	}
	for _, s := range all {
		b.ReportMetric(milliseconds(median(s.p50s)), s.name+"-p50-ms")
		b.ReportMetric(milliseconds(median(s.p99s)), s.name+"-p99-ms")
	}
	b.ReportMetric(float64(median(usual.p50s))/float64(median(nothing.p50s)), "p50-10k/nothing")
	b.ReportMetric(float64(median(large.p50s))/float64(median(usual.p50s)), "p50-100k/10k")
}

func BenchmarkInitialize(b *testing.B) {
	installs := map[string]install{"nothing": build(b, "predict-lsp/bench/nothing"), "empty": remembering(b, 0), "100k": remembering(b, 100_000)}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for range runs {
			for name, in := range installs {
				e, took := in.start(b)
				e.stop()
				times[name] = append(times[name], took)
			}
		}
	}
	for name := range installs {
		b.ReportMetric(milliseconds(median(times[name])), name+"-ms")
		if name != "nothing" {
			b.ReportMetric(float64(median(times[name]))/float64(median(times["nothing"])), name+"/nothing")
		}
	}
}

func BenchmarkFirstPersonalSuggestion(b *testing.B) {
	const typed = len("regenerate the t")
	in, chat := remembering(b, 10_000), newWriter(2).chat(100<<10)
	var times, loaded []time.Duration
	for b.Loop() {
		for range runs {
			began := time.Now()
			e, _ := in.start(b)
			e.open("chat.md", chat)
			for answer, _ := e.add(habit[:typed]); !bytes.Contains(answer, []byte("tariff fixtures")); answer, _ = e.add("") {
				if time.Since(began) > time.Minute {
					b.Fatalf("the habit was never suggested: %s", answer)
				}
				time.Sleep(5 * time.Millisecond)
			}
			times = append(times, time.Since(began))
			e.awaitStore()
			loaded = append(loaded, time.Since(began))
			e.stop()
		}
	}
	b.ReportMetric(milliseconds(median(times)), "ms")
	b.ReportMetric(milliseconds(median(loaded)), "all-learnt-ms")
}
