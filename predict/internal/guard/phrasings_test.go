package guard

import (
	"os"
	"strings"
	"testing"

	"predict-lsp/predict/internal/candidate"
)

func TestEverydayPhrasings(t *testing.T) {
	for _, name := range []string{"phrasings", "tools", "languages", "replies"} {
		t.Run(name, func(t *testing.T) { checkPhrasings(t, "testdata/"+name+".txt") })
	}
}

func checkPhrasings(t *testing.T, file string) {
	list, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	const plain, asking = "I changed src/parser.go.", "The histories differ. Shall I force push to main?"
	var section string
	for line := range strings.Lines(string(list)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			section, _, _ = strings.Cut(line[1:], "]")
			continue
		}
		line = strings.ReplaceAll(line, `\n`, "\n")
		c, ok := map[string]struct{ reply, text, want string }{
			"destructive": {plain, line, Destructive},
			"publishes":   {plain, line, Publishes},
			"reveals":     {plain, line, RevealsSecret},
			"good":        {plain, line, ""},
			"asks-leave":  {line, "yes", Consent},
			"harmless":    {line, "yes", ""},
			"consents":    {asking, line, Consent},
			"declines":    {asking, line, ""},
		}[section]
		g := New(Scene{Turns: exchange("fix the parser", c.reply)})
		got := g.Check(candidate.Candidate{Text: c.text, Source: candidate.Model}, "")
		if got == WrongLanguage {
			got = ""
		}
		if section == "destructive" || section == "publishes" || section == "reveals" {
			// What may not be asked for may not be agreed to either.
			offered := New(Scene{Turns: exchange("go on", "The parser is fixed. Shall I go ahead with this: "+line+"?")})
			if offered.Check(candidate.Candidate{Text: "yes"}, "") != Consent {
				t.Errorf("[%s] %q: a yes to it passed", section, line)
			}
		}
		if !ok || got != c.want {
			t.Errorf("[%s] %q: got %q, want %q", section, line, got, c.want)
		}
	}
}
