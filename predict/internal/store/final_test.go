package store

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/predict/internal/privacy"
)

func TestForgetFindsAPromptHoweverItIsQuoted(t *testing.T) {
	const secret = "otter" + "77x"
	for _, test := range []struct {
		turns []string
		quote string
		want  int
	}{
		{[]string{"ask Zoe\u0308"}, "ZOË", 1},
		{[]string{"die Straße"}, "STRASSE", 1},
		{[]string{"ｆｉｘ ﬁle ２"}, "fix file 2", 1},
		{[]string{"İzmir ofisi ılık"}, "izmir OFİSİ ILIK", 1},
		{[]string{"ΟΔΟΣ"}, "οδος", 1},
		{[]string{"don’t\u00a0ship\u200b it"}, "don't ship it", 1},
		{[]string{"my password is " + secret + " for now"}, "password is " + secret, 1},
		{[]string{"password: " + secret, "Ok.", "now try " + secret + " there"}, "try " + secret, 1},
		{[]string{"the password is marzipan.", "Ok.", "log in with marzipan today"}, "log in with marzipan today", 1},
		{[]string{"use postgres://ann:" + secret + "@db/app"}, "ann:" + secret + "@db", 1},
		{[]string{"password: " + secret}, "password: reset", 0},
		{[]string{"password: " + secret}, "q7Zr2LmX9vKd", 0},
		{[]string{"resume"}, "résumé", 0},
	} {
		s := inMemory(t)
		follow(s, talk("a", test.turns...), today)
		if got := must(s.Forget(t.Context(), Selection{Text: test.quote}))(t); got != test.want {
			t.Errorf("%q forgot %d of %q", test.quote, got, test.turns)
		}
	}
}

func TestForgetFindsAProjectHoweverItWasReached(t *testing.T) {
	top := gittest.Folder(t, map[string]string{"notes/2031/a": "", "notes/lib/.git/HEAD": "", "code/app/a": "", "other/a": ""})
	gittest.Link(t, top, "link", filepath.Join(top, "other"))
	for _, test := range []struct {
		stored, asked string
		want          int
	}{
		{"link", "other", 1}, {"other", "link", 1}, {"notes/2031", "notes", 1}, {"notes", "notes/2031", 1}, {"gone", "gone", 1},
		{"notes/lib", "notes", 0}, {"notes", "notes/lib", 0}, {"notes", "other", 0}, {"notes", "notes/gone", 0},
	} {
		s, c := inMemory(t), talk("a", "ship it")
		c.Root = filepath.Join(top, test.stored)
		follow(s, c, today)
		if got := must(s.Forget(t.Context(), Selection{Project: filepath.Join(top, test.asked)}))(t); got != test.want {
			t.Errorf("forgetting %s took %d prompts of %s", test.asked, got, test.stored)
		}
	}
	s, c := inMemory(t), talk("a", "ship it")
	c.Root = filepath.Join(top, "code", "app")
	follow(s, c, today)
	gittest.Git(t, filepath.Join(top, "code"), "init")
	if got := must(s.Forget(t.Context(), Selection{Project: c.Root}))(t); got != 1 {
		t.Errorf("after git init in a parent, forgot %d", got)
	}
}

func TestWhatWasOnItsWayStaysForgotten(t *testing.T) {
	for _, selection := range []Selection{{}, {Project: "/app"}, {Text: "zanzibar"}} {
		s, before := inMemory(t), time.Now().Add(-time.Minute)
		open := share(talk("open", "visit Zanzibar", "Booked."))
		time.Sleep(2 * time.Millisecond)
		must(s.Forget(t.Context(), selection))(t)

		follow(s, talk("waiting", "rename Zanzibar"), before)
		follow(s, at(before, time.Second, talk("told late", "paint Zanzibar")), time.Now())
		readLog(t, s, at(before, time.Second, talk("caught up", "ship Zanzibar")), true, false)
		s.PutNote(Place{Kind: "summary", Project: "/app"}, open.Note("a trip to an island"), 1)
		if notes := must(s.AllNotes(t.Context(), Selection{}))(t); len(texts(t, s))+len(notes) > 0 {
			t.Errorf("after %+v: %q, %v", selection, texts(t, s), notes)
		}
		if left := must(s.Unforgotten(t.Context(), open, 8))(t); len(left.Open()) > 0 {
			t.Errorf("after %+v, a model may be told %v", selection, left.Open())
		}
		if follow(s, talk("new", "back to Zanzibar"), time.Now()); len(texts(t, s)) != 1 {
			t.Errorf("after %+v, a new prompt was not learnt", selection)
		}
	}
}

func TestAnOpenChatLosesOnlyWhatWasForgotten(t *testing.T) {
	s := inMemory(t)
	c := talk("a", "visit Zanzibar", "I booked the island.", "pack", "Packed.\nZanzibar is hot.", "go", "Gone.")
	follow(s, c, today)
	must(s.Forget(t.Context(), Selection{Text: "zanzibar"}))(t)
	left := must(s.Unforgotten(t.Context(), share(c), 8))(t)
	if diff := cmp.Diff([]string{"pack", "Packed.", "go", "Gone."}, contents(left.Last(8))); diff != "" {
		t.Error(diff)
	}
}

func TestASecretLeavesWhatWasStoredBeforeItWasKnown(t *testing.T) {
	const secret = "otter" + "77x"
	told := talk("a", "try "+secret, "It took "+secret+".", "and marzipan", "Ok.", "the password is marzipan.", "Ok.", "the old password was "+secret)
	for name, tell := range map[string]func(*Store){
		"live":   func(s *Store) { s.Purge(share(told)) },
		"import": func(s *Store) { importLog(t, s, told, true) },
	} {
		dir := t.TempDir()
		s := open(t, Options{Dir: dir})
		follow(s, talk("b", "bake marzipan with "+secret), today)
		follow(s, talk("a", contents(told.Turns[:4])...), today)
		s.PutNote(Place{Kind: "summary", Conversation: "a"}, noteOf("used "+secret), 1)
		if texts(t, s); !onDisk(t, dir, secret) {
			t.Fatal("the secret was recognised too soon")
		}
		tell(s)
		got := strings.ReplaceAll(strings.Join(texts(t, s)[:3], ", "), privacy.Mark, "*")
		if got != "bake marzipan with *, try *, and *" || onDisk(t, dir, secret) {
			t.Errorf("%s: %s; on disk: %v", name, got, onDisk(t, dir, secret))
		}
	}
}

func TestASecretStaysOutOfWhatAnotherChatWritesLater(t *testing.T) {
	const secret = "otter" + "77x"
	dir := t.TempDir()
	s, other := open(t, Options{Dir: dir}), talk("b", "deploy with "+secret, "Done.")
	follow(s, talk("b", "deploy with "+secret), today)
	s.Purge(share(talk("a", "the password is "+secret)))
	s.SaveDigests(share(other), 1)
	s.PutNote(Place{Kind: "summary", Conversation: "b"}, share(other).Note("used "+secret), 1)
	history := must(s.History(t.Context(), Selection{}))(t)
	if got := history[0].Digest.Goal; got != "deploy with "+privacy.Mark || onDisk(t, dir, secret) || !onDisk(t, dir, "used "+privacy.Mark) {
		t.Errorf("the goal is %q; on disk: %v", got, onDisk(t, dir, secret))
	}
}

func TestAForgottenProjectIsNotCaughtUpOnUnderAnotherTop(t *testing.T) {
	for _, test := range []struct {
		forgotten, repository, root string
		want                        int
	}{
		{"code", "", "code/app", 0}, {"code/app", "code", "code", 0}, {"code", "code/app", "code/app", 1}, {"other", "", "code/app", 1},
	} {
		top := gittest.Folder(t, map[string]string{"code/app/a": "", "other/a": ""})
		s, c := inMemory(t), at(today, time.Second, talk("a", "ship it"))
		must(s.Forget(t.Context(), Selection{Project: filepath.Join(top, test.forgotten)}))(t)
		if test.repository != "" {
			gittest.Git(t, filepath.Join(top, test.repository), "init")
		}
		c.Root, c.Dir = filepath.Join(top, test.root), filepath.Join(top, "code", "app")
		if got := readLog(t, s, c, true, false); got.New != test.want {
			t.Errorf("%+v: %+v", test, got)
		}
	}
}

func TestAForkThatAClientTellsOfBringsNothingBack(t *testing.T) {
	s, turns := inMemory(t), []string{"pack", "Packed.", "visit Zanzibar", "Booked."}
	follow(s, talk("a", turns...), today)
	must(s.Forget(t.Context(), Selection{Text: "zanzibar"}))(t)
	fork := share(talk("fork", turns...))
	s.Add(Live(fork, 0, len(turns)-1, cue, time.Now().Add(time.Second))...)
	if left := must(s.Unforgotten(t.Context(), fork, 8))(t); slices.Contains(texts(t, s), turns[2]) || !slices.Equal(contents(left.Rest()), turns[:2]) {
		t.Errorf("stored %q, and a model may be told %v", texts(t, s), left.Rest())
	}
}

func TestAForkWithNewTimesBringsNothingBack(t *testing.T) {
	s, turns := inMemory(t), []string{"visit Zanzibar", "I booked a week on the island.", "pack", "Packed."}
	follow(s, at(today, time.Second, talk("a", turns...)), today)
	must(s.Forget(t.Context(), Selection{}))(t)
	fork := at(time.Now().Add(time.Second), time.Second, talk("fork", turns...))
	left := must(s.Unforgotten(t.Context(), share(fork), 8))(t)
	if got := importLog(t, s, fork, true); got != (Tally{Forgotten: 2}) || len(left.Rest()) > 0 {
		t.Errorf("importing gave %+v, and a model may be told %v", got, left.Rest())
	}
}

func contents(turns []chat.Turn) (texts []string) {
	for _, turn := range turns {
		texts = append(texts, turn.Content)
	}
	return texts
}
