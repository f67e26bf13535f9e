package smollm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

const sentence = "please run the tests, then update the readme file and commit it with the parser fix"

func read(t *testing.T, m *smollm.Model, from *smollm.State, tokens []smollm.Token) *smollm.State {
	t.Helper()
	s, err := m.Read(t.Context(), from, tokens)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantSame(t *testing.T, m *smollm.Model, what string, got, want *smollm.State) {
	t.Helper()
	if got.Len() != want.Len() || got.Token() != want.Token() || !slices.Equal(m.Logits(got)[0], m.Logits(want)[0]) {
		t.Errorf("%s differs from reading the same text in one go", what)
	}
}

func TestAStateDependsOnlyOnItsText(t *testing.T) {
	m := smollmtest.Open(t, smollmtest.Folder(t))
	tokens := m.Encode(sentence)
	whole := read(t, m, nil, tokens)

	var stepped *smollm.State
	for i := range tokens {
		stepped = read(t, m, stepped, tokens[i:i+1])
	}
	wantSame(t, m, "stepping", stepped, whole)

	rewound, other := whole.Parent().Parent(), m.Encode(" add a file")
	ends := m.Step(
		smollm.Branch{From: rewound, Tokens: other}, smollm.Branch{From: whole},
		smollm.Branch{Tokens: other[:1]}, smollm.Branch{From: whole, Tokens: other[:2]},
	)
	wantSame(t, m, "a branch after rewinding", ends[0], read(t, m, nil, slices.Concat(tokens[:len(tokens)-2], other)))
	wantSame(t, m, "an empty branch", ends[1], stepped)
	wantSame(t, m, "a branch from nothing", ends[2], read(t, m, nil, other[:1]))
	wantSame(t, m, "a branch from the end", ends[3], read(t, m, nil, slices.Concat(tokens, other[:2])))

	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			wantSame(t, m, "a concurrent step", m.Step(smollm.Branch{From: rewound, Tokens: other})[0], ends[0])
		})
	}
	group.Wait()
}

// endsSoon is a context that ends after it has been looked at once.
type endsSoon struct {
	context.Context
	looks int
}

func (c *endsSoon) Err() error {
	if c.looks++; c.looks > 1 {
		return context.Canceled
	}
	return nil
}

func TestACancelledReadCanBeResumed(t *testing.T) {
	m := smollmtest.Open(t, smollmtest.Folder(t))
	tokens := m.Encode(sentence + sentence)
	part, err := m.Read(&endsSoon{Context: t.Context()}, nil, tokens)
	if !errors.Is(err, context.Canceled) || part.Len() == 0 || part.Len() == len(tokens) {
		t.Fatalf("read %d of %d tokens, with %v", part.Len(), len(tokens), err)
	}
	wantSame(t, m, "resuming", read(t, m, part, tokens[part.Len():]), read(t, m, nil, tokens))
}

func TestLogitsAreTheSameBesideOtherStates(t *testing.T) {
	m := smollmtest.Open(t, smollmtest.Folder(t))
	s := read(t, m, nil, m.Encode(sentence))
	if !slices.Equal(m.Logits(s)[0], m.Logits(s.Parent(), s, s.Parent(), s.Parent(), s.Parent())[1]) {
		t.Error("they differ")
	}
}

func TestABadModelIsRefusedWithItsCause(t *testing.T) {
	sound, err := os.ReadFile(filepath.Join(smollmtest.Folder(t), smollm.FileName))
	if err != nil {
		t.Fatal(err)
	}
	changed := func(at int) []byte {
		data := slices.Clone(sound)
		data[at]++
		return data
	}
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"absent":         {nil, smollm.ErrMissing},
		"empty":          {[]byte{}, smollm.ErrDamaged},
		"cut short":      {sound[:len(sound)/2], smollm.ErrDamaged},
		"a wrong weight": {changed(len(sound) / 2), smollm.ErrDamaged},
		"a wrong size":   {changed(21), smollm.ErrDamaged},
		"a newer format": {changed(12), smollm.ErrUnsupported},
	} {
		folder := t.TempDir()
		if c.data != nil {
			if err := os.WriteFile(filepath.Join(folder, smollm.FileName), c.data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := smollm.Check(folder); !errors.Is(err, c.want) || !strings.Contains(err.Error(), folder) || !strings.Contains(err.Error(), "setup --typing-model") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFileCutShortWhileInUseCostsOnlyAPanic(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("Windows refuses to cut a mapped file, and macOS may keep its pages")
	}
	folder := smollmtest.Folder(t)
	m := smollmtest.Open(t, folder)
	s := read(t, m, nil, m.Encode("run"))
	if err := os.Truncate(filepath.Join(folder, smollm.FileName), 0); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if recover() == nil {
			t.Error("logits were made from weights that are gone")
		}
	}()
	m.Logits(s)
}
