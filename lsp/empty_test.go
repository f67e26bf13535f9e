package lsp_test

import (
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
)

func TestATypedYesGoesOnWithThisOfferAndNotAnOldOne(t *testing.T) {
	lsptest.Home(t)
	editor := lsptest.Start(t, "")
	for _, id := range []string{"a", "b", "c"} {
		editor.Teach(id, "yes, add a flag for the colour")
	}
	d := editor.Box("now", lsptest.Turns("list the books", "They are listed. Want me to add paging to the list?")...)
	d.Type("yes, add ")
	if got := d.Ghost(); got != "paging to the list" {
		t.Errorf("got %q", got)
	}
}

func TestARememberedPromptAboutAFileThatIsGoneIsNotOffered(t *testing.T) {
	lsptest.Home(t)
	root := gittest.Repo(t, map[string]string{"shelf.py": "x = 1\n"})
	editor := lsptest.Start(t, root)
	for _, id := range []string{"a", "b", "c"} {
		editor.Teach(id, "sort the imports in shelf.py")
		editor.Teach(id+"2", "explain the cache in drawer.py")
	}
	ghost := func(typed string) string {
		d := editor.Box(typed)
		editor.MustCall("predict/followUps", object{"uri": d.URI}, new(any)) // waits for the look at the files
		d.Type(typed)
		return d.Ghost()
	}
	wantSaid(t, ghost("sort the imports i"), "shelf.py")
	if got := ghost("explain the cache i"); got == "n drawer.py" {
		t.Errorf("got %q", got)
	}
}
