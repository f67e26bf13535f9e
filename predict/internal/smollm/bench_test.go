package smollm_test

import (
	"fmt"
	"strings"
	"testing"

	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

func benchmarkText(m *smollm.Model) []smollm.Token {
	return m.Encode(strings.Repeat("The parser now skips blank lines, and two tests cover that. Shall I commit it?\n", 20))[:256]
}

func BenchmarkOpen(b *testing.B) {
	folder := smollmtest.Real(b)
	for b.Loop() {
		m, err := smollm.Open(folder)
		if err != nil || m.Close() != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	m := smollmtest.Open(b, smollmtest.Real(b))
	tokens := benchmarkText(m)
	for b.Loop() {
		if _, err := m.Read(b.Context(), nil, tokens); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(tokens)), "ms/token")
}

// BenchmarkStep takes each branch one token on from a text of 256, and scores the whole vocabulary.
func BenchmarkStep(b *testing.B) {
	m := smollmtest.Open(b, smollmtest.Real(b))
	tokens := benchmarkText(m)
	from := m.Step(smollm.Branch{Tokens: tokens})[0]
	for _, count := range []int{1, 2, 4, 8} {
		b.Run(fmt.Sprint("branches=", count), func(b *testing.B) {
			var branches []smollm.Branch
			for i := range count {
				branches = append(branches, smollm.Branch{From: from, Tokens: tokens[i : i+1]})
			}
			for b.Loop() {
				m.Logits(m.Step(branches...)...)
			}
		})
	}
}
