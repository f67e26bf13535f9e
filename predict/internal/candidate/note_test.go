package candidate

import "testing"

func TestAsked(t *testing.T) {
	const prompt = `set "name": to "x"`
	note := Note(prompt, "a.go (+1 -1); tests pass")
	for sent, want := range map[string]string{
		note: prompt, "\n" + note + "\n": prompt, note + " then commit": prompt + " then commit",
		"what does " + note + " mean?": "what does " + note + " mean?", noteOpening: noteOpening, "": "",
	} {
		if got := Asked(sent); got != want {
			t.Errorf("Asked(%q) = %q, want %q", sent, got, want)
		}
	}
}
