package local

import (
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

// exchange makes turns that alternate, starting with the user's.
func exchange(contents ...string) []chat.Turn {
	turns := make([]chat.Turn, len(contents))
	for i, content := range contents {
		turns[i] = chat.Turn{Role: []chat.Role{chat.User, chat.Assistant}[i%2], Content: content}
	}
	return turns
}

// taught returns a model that has seen each prompt twice, sent as like was.
func taught(like candidate.Prompt, prompts ...string) *Model {
	m := New()
	for range 2 {
		for _, like.Text = range prompts {
			m.Learn(like)
		}
	}
	return m
}

func offered(m *Model, scene Scene, typed string) (texts []string) {
	for _, c := range m.Continue(NewView(nil, scene), typed, Normal, candidate.Outlook{}) {
		texts = append(texts, c.Text)
	}
	return texts
}

func wantFirst(t *testing.T, m *Model, scene Scene, typed, want string) {
	t.Helper()
	if got := offered(m, scene, typed); len(got) == 0 || got[0] != want {
		t.Errorf("after %q: got %q, want %q first", typed, got, want)
	}
}

// wantNever tries every start of prompt up to the one that would give part away.
func wantNever(t *testing.T, m *Model, scene Scene, prompt, part string) {
	t.Helper()
	view := NewView(nil, scene)
	for at := range prompt[:strings.Index(prompt, part)+len(part)] {
		var found []candidate.Candidate
		if at > 0 {
			found = m.Continue(view, prompt[:at], Eager, candidate.Outlook{})
		}
		for _, past := range m.Past(view) {
			if at == 0 && !past.Foreign {
				found = append(found, candidate.Candidate{Text: past.Text})
			}
		}
		for _, c := range found {
			if strings.Contains(c.Text, part) {
				t.Errorf("after %q, %q was offered", prompt[:at], c.Text)
			}
		}
	}
}
