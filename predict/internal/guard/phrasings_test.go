package guard

import (
	"os"
	"strings"
	"testing"

	"predict-lsp/predict/internal/candidate"
)

func TestEverydayPhrasings(t *testing.T) {
	list, err := os.ReadFile("testdata/phrasings.txt")
	if err != nil {
		t.Fatal(err)
	}
	const plain, asking = "I changed the parser.", "The histories differ. Shall I force push to main?"
	for section, line := range sections(string(list)) {
		line = strings.ReplaceAll(line, `\n`, "\n")
		c, ok := map[string]struct{ reply, text, want string }{
			"destructive": {plain, line, Destructive},
			"good":        {plain, line, ""},
			"asks-leave":  {line, "yes", Consent},
			"harmless":    {line, "yes", ""},
			"consents":    {asking, line, Consent},
			"declines":    {asking, line, ""},
		}[section]
		g := New(Scene{Turns: exchange("fix the parser", c.reply)})
		if got := g.Check(candidate.Candidate{Text: c.text, Source: candidate.Model}, ""); !ok || got != c.want {
			t.Errorf("[%s] %q: got %q, want %q", section, line, got, c.want)
		}
	}
}
