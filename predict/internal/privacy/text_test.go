package privacy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
)

const (
	password = "otter" + "77x"
	random   = "q7Zr2" + "LmX9vKd"
)

func TestAPrivateConversationMakesNoText(t *testing.T) {
	s := Blank().Follow("a", InputBox, "").See(Sight{Conversation: talk("a", "go", "Gone."), Private: true})
	made := fmt.Sprint(s.Text("a"), s.Said("a"), s.Prompt("a"), s.Derived("a"), string(s.Note("a").JSON()), s.Brief(8, brief.Input{Summary: "a"}).Input().Summary)
	if strings.TrimSpace(made) != "" || len(s.Last(8)) > 0 {
		t.Errorf("made %q", made)
	}
}

func TestABriefHoldsNoSecretWhereverItIsCut(t *testing.T) {
	c := talk("a", "try "+password, "Done.", "sudo", "What is the password?", password, "I used "+password+" and "+random+".")
	c.Turns[5].Todos, c.Turns[5].Commands = []string{"rotate " + password}, []chat.Command{{Line: "login " + password}}
	for turns := range len(c.Turns) {
		in := Blank().Past(c).Brief(turns+1, brief.Input{Voice: []string{"use " + password}, Summary: password}).Input()
		if told := fmt.Sprint(in); strings.Contains(told, password[:5]) || strings.Contains(told, random[:5]) || !strings.Contains(told, "I used") {
			t.Error(told)
		}
	}
}

func TestIgnoredAndSecretFilesAreNotNamed(t *testing.T) {
	root := gittest.Repo(t, map[string]string{".gitignore": "drafts/\n*.log\n!keep.log\n", "web/.gitignore": "plan.md\n"})
	other := gittest.Repo(t, map[string]string{".gitignore": "notes.md\n"})
	public := []string{"main.go", "keep.log", "plan.md", filepath.Join(other, "a.go")}
	c := talk("a", "go", "Done.")
	c.Root, c.Turns[1].Files = root, append([]string{
		"drafts/x.md", `drafts\y.md`, "./a.log", filepath.Join(root, "web", "plan.md"), ".env", "keys/id_rsa", filepath.Join(other, "notes.md"),
	}, public...)
	if got := Blank().Past(c).Last(1)[0].Files; !slices.Equal(got, public) {
		t.Errorf("named %q", got)
	}
}

func TestANoteKeepsItsIDsAndLosesPastesAndSecrets(t *testing.T) {
	paste := strings.Repeat("walrus ledger line seven\n", 30)
	note := Blank().Past(talk("a", paste, "Read.", "password: "+password)).Note(struct {
		Turn  string `privacy:"id"`
		Texts []string
	}{"0f3a9c71be5d2864", []string{"use " + password, "use " + random, "about walrus ledger line seven\nwalrus again", strings.Repeat("x ", 300), "fine"}})
	if got, want := string(note.JSON()), `{"Texts":["use [redacted]","use [redacted]","","","fine"],"Turn":"0f3a9c71be5d2864"}`; got != want {
		t.Error(got)
	}
}

func TestWhatMayBeCompleted(t *testing.T) {
	secrets := LatestSecretsIn(talk("a", "password: "+password).Turns)
	for _, test := range []struct {
		typed, rest string
		barred      bool
	}{
		{"try ott", "er77x", true}, {"try " + random[:2], random[2:], true}, {"try ", "[redacted]", true},
		{"revert 3f", "786850e387550fdab836ed7e6dc881de23001b", false}, {"open ", "dist/" + random + ".js", false}, {"try " + random, " again", false},
	} {
		if got := secrets.Completes(test.typed, test.typed+test.rest); got != test.barred {
			t.Errorf("%q after %q: barred is %v", test.rest, test.typed, got)
		}
	}
}

func TestAnAnswerIsClearedBeforeItIsSent(t *testing.T) {
	in := Blank().Past(talk("a", "log in", "What is the password?")).Brief(2, brief.Input{})
	if got := in.Draft("it is " + password + " and").String(); got != "it is "+Mark+" and" {
		t.Error(got)
	}
}
