package smollm_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

func texts(m *smollm.Model, tokens []smollm.Token) (all []string) {
	for _, token := range tokens {
		all = append(all, m.Text(token))
	}
	return all
}

func TestPieces(t *testing.T) {
	for _, want := range []string{
		"run| the| tests|,| please", "it|'s| we|'ll| '|x|'|S", "v|1|.|2|0| |3", "a|  | b|\n|\n|c|  |4|  ", "拆成两个|，|好", "a|\xff\xfe|b",
	} {
		if got := strings.Join(slices.Collect(smollm.Pieces(strings.ReplaceAll(want, "|", ""))), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTokensSpellAnyText(t *testing.T) {
	m := smollmtest.Open(t, smollmtest.Folder(t))
	r, parts := rand.New(rand.NewPCG(1, 2)), []string{" the", " te", "sts", " ", "\n", "'", "s", "7", "é", "\xe4", "测", "<|endoftext|>", "-"}
	samples := []string{"", strings.Repeat("a", 5000), strings.Repeat(" ", 5000)}
	for range 200 {
		var text strings.Builder
		for range r.IntN(12) {
			text.WriteString(parts[r.IntN(len(parts))])
		}
		samples = append(samples, text.String())
	}
	for _, text := range samples {
		if got := strings.Join(texts(m, m.Encode(text)), ""); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
	}
}

func TestAHalfTypedTokenIsARange(t *testing.T) {
	m := smollmtest.Open(t, smollmtest.Folder(t))
	for _, prefix := range []string{"", " ", " t", " the", " then", " thenx", "\xff", "\xff\xff"} {
		first, end := m.Starting(prefix)
		for token := range smollm.Token(m.Tokens()) {
			text := m.Text(token)
			if want := text != "" && strings.HasPrefix(text, prefix); want != (first <= token && token < end) {
				t.Errorf("%q is on the wrong side of the range of %q", text, prefix)
			}
		}
		if token, ok := m.Lookup(prefix); ok != (first < end && m.Text(first) == prefix) || ok && token != first {
			t.Errorf("Lookup(%q) = %v, %v", prefix, token, ok)
		}
	}
}
