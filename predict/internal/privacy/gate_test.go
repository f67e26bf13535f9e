package privacy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/settings"
)

// freshHome returns a function that starts another process's gate in it.
func freshHome(t *testing.T) (start func() *Gate) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	return func() *Gate {
		g := Open(func(err error) { t.Error(err) })
		t.Cleanup(g.Close)
		return g
	}
}

func talk(id string, contents ...string) chat.Conversation {
	c := chat.Conversation{ID: id}
	for i, content := range contents {
		c.Turns = append(c.Turns, chat.Turn{Role: []chat.Role{chat.User, chat.Assistant}[i%2], Content: content})
	}
	return c
}

func wantRest(t *testing.T, what string, s Shared, want ...string) {
	t.Helper()
	if got := contents(s.Rest()); !slices.Equal(got, want) {
		t.Errorf("%s shares %q, want %q", what, got, want)
	}
}

func TestAPrivateTurnIsKnownInEveryLaterShape(t *testing.T) {
	start := freshHome(t)
	thread := start().Follow("a", InputBox, "")
	thread.See(Sight{Conversation: talk("a", "tidy up", "Tidied.")})
	thread.See(Sight{Conversation: talk("a", "tidy up", "Tidied.", "plan the party", "Planned."), Sent: []int{2}, Private: true})
	for what, c := range map[string]chat.Conversation{
		"a reload": talk("a", "tidy up", "Tidied.", "plan the party", "Planned."),
		"a retry":  talk("b", "tidy up", "Tidied.", "plan  the\r\nparty", "Planned it again."),
		"an edit":  talk("a", "tidy up", "Tidied.", "plan the big party", "Planned."),
		"a cut":    talk("a", "plan the party", "Planned.", "tidy up", "Tidied."),
	} {
		wantRest(t, what, start().Past(c), "tidy up", "Tidied.")
	}
	dir, _ := settings.DataDir()
	if kept, err := os.ReadFile(filepath.Join(dir, LedgerName)); err != nil || strings.Contains(string(kept), "party") {
		t.Errorf("the ledger holds %s (%v)", kept, err)
	}
}

func TestTheSameWordsSentInTheOpenAreShared(t *testing.T) {
	start := freshHome(t)
	thread := start().Follow("a", InputBox, "")
	thread.See(Sight{Conversation: talk("a", "yes", "Done."), Private: true})
	again := talk("a", "yes", "Done.", "yes", "Done.")
	wantRest(t, "the same chat", thread.See(Sight{Conversation: again, Sent: []int{2}}), "yes", "Done.")
	wantRest(t, "its reload", start().Past(again), "yes", "Done.")

	other := start().Follow("b", InputBox, "")
	other.See(Sight{Conversation: talk("b")})
	wantRest(t, "another chat", other.See(Sight{Conversation: talk("b", "yes", "Done."), Sent: []int{0}}), "yes", "Done.")
}

func TestAPrivatePromptThatIsEditedInADocumentStaysPrivate(t *testing.T) {
	for prompt, want := range map[string][]string{"plan the big party for Ann": nil, "fix the tests for me": {"fix the tests for me", "Done."}} {
		start, before := freshHome(t), talk("doc", "plan the party for Ann", "Planned.")
		start().Follow("doc", ChatDocument, "chat.md").See(Sight{Conversation: before, Private: true})
		thread, after := start().Follow("doc", ChatDocument, "chat.md"), talk("doc", prompt, "Done.")
		thread.See(Sight{Conversation: before})
		thread.See(Sight{Conversation: talk("doc")})
		wantRest(t, prompt, thread.See(Sight{Conversation: after, Sent: []int{0}}), want...)
		wantRest(t, "its reload", start().Past(after), want...)
	}
}

func TestAChatStaysIncognitoUntilItIsLeft(t *testing.T) {
	start := freshHome(t)
	c := talk("a", "plan the party for Ann", "I planned it.")
	start().Follow("a", InputBox, "").See(Sight{Conversation: c, Incognito: new(true)})
	fork := c
	fork.ID = "fork"
	if !start().Past(c).Private() || !start().Past(fork).Private() || start().Past(talk("b", "tidy up", "Tidied.")).Private() {
		t.Error("incognito was lost over a restart or a fork, or spread to another chat")
	}
	left := start().Follow("a", InputBox, "").See(Sight{Conversation: talk("a", "plan the party for Ann", "I planned it.", "tidy up", "Tidied."), Incognito: new(false)})
	wantRest(t, "the chat that was left", left, "tidy up", "Tidied.")
}

// withheldAt reports whether an import leaves out a prompt that no server saw.
func withheldAt(g *Gate, root string, at time.Time) bool {
	return g.Read(chat.Conversation{ID: "log", Root: root}, "", time.Time{}).Withholds(root, chat.Turn{Role: chat.User, Content: "go", Time: at})
}

func moment() time.Time {
	time.Sleep(25 * time.Millisecond) // file times are coarse
	defer time.Sleep(25 * time.Millisecond)
	return time.Now().Truncate(2 * time.Millisecond).Add(time.Millisecond) // never a whole second, which stands for all of one
}

func TestUnseenTurnsAreWithheldByTheirTime(t *testing.T) {
	root, other := gittest.Folder(t, map[string]string{"sub/a": ""}), gittest.Folder(t, nil)
	for name, set := range map[string]func(g *Gate, private string){
		"an editor": func(g *Gate, private string) { g.NoteEditor([]string{root}, private == "true") },
		"a project's file": func(g *Gate, private string) {
			if _, err := settings.Set(root, "incognito", private); err != nil {
				t.Fatal(err)
			}
			g.NoteSettings(root)
		},
	} {
		start := freshHome(t)
		g, before := start(), moment()
		set(g, "true")
		during := moment()
		set(g, "false")
		after, later := moment(), start()
		if !withheldAt(later, root, during) || !withheldAt(later, filepath.Join(root, "sub"), during) || !withheldAt(later, root, during.Truncate(time.Minute)) {
			t.Errorf("%s: a turn of that time is not withheld", name)
		}
		if withheldAt(later, root, before) || withheldAt(later, root, after) || withheldAt(later, other, during) {
			t.Errorf("%s: a turn of another time or project is withheld", name)
		}
	}
}

func TestAPrivateTimeOutlastsItsProjectsShape(t *testing.T) {
	top := gittest.Folder(t, map[string]string{"app/a": "", "other/a": ""})
	g, app := freshHome(t)(), filepath.Join(top, "app")
	g.NoteEditor([]string{app}, true)
	during := moment()
	g.NoteEditor(nil, false)
	gittest.Git(t, top, "init")
	for dir, want := range map[string]bool{app: true, filepath.Join(top, "other"): false} {
		log := g.Read(chat.Conversation{ID: "log", Root: top, Dir: dir}, "", time.Time{})
		if got := log.Withholds(top, chat.Turn{Role: chat.User, Content: "go", Time: during}); got != want {
			t.Errorf("after git init in a parent, a turn in %s: withheld is %v", dir, got)
		}
	}
	if worktree := filepath.Join(t.TempDir(), "removed"); !withheldAt(g, worktree, during) || withheldAt(g, worktree, moment()) {
		t.Error("a turn in a folder that is gone should be withheld for that time, and no other")
	}
}

func TestUnseenTurnsWithNoTimeGoByTheirConversationAndFile(t *testing.T) {
	g, before := freshHome(t)(), moment()
	g.NoteEditor(nil, true)
	during := moment()
	g.NoteEditor(nil, false)
	after := moment()
	for name, test := range map[string]struct {
		begun, written time.Time
		withheld       bool
	}{
		"begun meanwhile":           {during, after, true},
		"last written meanwhile":    {time.Time{}, during, true},
		"going on meanwhile":        {before, during, true},
		"over long before":          {before.AddDate(0, 0, -7), during, false},
		"written before":            {time.Time{}, before, false},
		"begun and written after":   {after, after, false},
		"with only a later writing": {time.Time{}, after, false},
	} {
		log := g.Read(chat.Conversation{ID: "log"}, "", test.written)
		log.Withholds("", chat.Turn{Role: chat.User, Content: "plan the party", Time: test.begun})
		if got := log.Withholds("", chat.Turn{Role: chat.User, Content: "invite Ann"}); got != test.withheld {
			t.Errorf("%s: withheld is %v", name, got)
		}
	}
}

func TestAKilledServersTimeEndsByItself(t *testing.T) {
	start := freshHome(t)
	start().NoteEditor(nil, true)
	if !withheldAt(start(), "", moment()) || withheldAt(start(), "", time.Now().Add(time.Hour)) {
		t.Error("the time does not begin, or never ends")
	}
}

func TestALedgerThatWasCutShortLosesNothingLater(t *testing.T) {
	start := freshHome(t)
	dir, _ := settings.DataDir()
	gittest.Write(t, dir, LedgerName, `{"withheld":[12`)
	c := talk("a", "plan the party", "Planned.")
	start().Follow("a", InputBox, "").See(Sight{Conversation: c, Private: true})
	wantRest(t, "the next process", start().Past(c))
}

func TestAChatFileWithAPrivateTurnIsNotRead(t *testing.T) {
	g, dir := freshHome(t)(), gittest.Folder(t, nil)
	file := filepath.Join(dir, "chat.md")
	g.Follow("doc", ChatDocument, file).See(Sight{Conversation: talk("doc", "plan the party", "Planned."), Private: true})
	if pass := g.Past(talk("b")); pass.MayRead(file) || !pass.MayRead(filepath.Join(dir, "other.md")) {
		t.Error("the wrong file may be read")
	}
}

func contents(turns []chat.Turn) (texts []string) {
	for _, turn := range turns {
		texts = append(texts, turn.Content)
	}
	return texts
}
