package smollm_test

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

// endOfText parts one document from the next.
const endOfText smollm.Token = 0

var publish = flag.String("publish", "", "copy the tiny model's published files to this folder, for testdata/reference.py")

func TestTheTinyModelMatchesTheReference(t *testing.T) {
	if *publish != "" {
		if err := os.CopyFS(*publish, os.DirFS(smollmtest.Published(t))); err != nil {
			t.Fatal(err)
		}
	}
	compareWithReference(t, smollmtest.Folder(t), "testdata/tiny.jsonl", 0.03, 0.15)
}

func TestTheRealModelMatchesTheReference(t *testing.T) {
	compareWithReference(t, smollmtest.Real(t), "testdata/real.jsonl", 0.09, 0.8)
}

// compareWithReference wants the same tokens as transformers, and log-probabilities that differ only by our rounding of the weights.
func compareWithReference(t *testing.T, folder, figures string, meanLimit, worstLimit float64) {
	m := smollmtest.Open(t, folder)
	data, err := os.ReadFile(figures)
	if err != nil {
		t.Fatal(err)
	}
	var total, worst, count float64
	for line := range strings.Lines(string(data)) {
		var want struct {
			Text       string
			Tokens     []string
			Logs, Best []float64 // at each place: of the token that came, and of the likeliest
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		tokens := m.Encode(want.Text)
		if !slices.EqualFunc(tokens, want.Tokens, func(token smollm.Token, name string) bool { return m.Text(token) == smollm.BytesOf(name) }) {
			t.Fatalf("%q became %q, want %q", want.Text, texts(m, tokens), want.Tokens)
		}
		before := make([]*smollm.State, len(tokens))
		s := read(t, m, nil, append([]smollm.Token{endOfText}, tokens...))
		for i := range slices.Backward(tokens) {
			s = s.Parent()
			before[i] = s
		}
		for i, p := range m.Logits(before...) {
			if i == 0 {
				continue // after endOfText alone the model is unsteady: any rounding to 8 bits moves it a lot
			}
			smollm.Softmax(p)
			for _, off := range []float64{math.Log(float64(p[tokens[i]])) - want.Logs[i], math.Log(float64(slices.Max(p))) - want.Best[i]} {
				total, worst, count = total+math.Abs(off), max(worst, math.Abs(off)), count+1
			}
		}
	}
	t.Logf("%.0f log-probabilities are off by %.4f on average, and %.3f at worst", count, total/count, worst)
	if within := total/count < meanLimit && worst < worstLimit; !within {
		t.Errorf("want less than %v and %v", meanLimit, worstLimit)
	}
}
