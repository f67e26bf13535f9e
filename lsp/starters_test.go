package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/predict/admin"
)

// stockedShop has had one conversation, which left its starters in the pool.
func stockedShop(t *testing.T, config string) *shop {
	s := openShop(t, config, cartAnswer(nil))
	d := s.Box("source")
	d.Converse("source", cartTurns)
	s.list(d, "")
	d.Close()
	return s
}

func (s *shop) wantPool(want []string) {
	s.t.Helper()
	texts := listed(s.list(s.Box("empty"), ""))
	wantSame(s.t, slices.DeleteFunc(slices.Clone(cartStarters), func(text string) bool { return !slices.Contains(texts, text) }), want)
}

func wantNoStarter(t *testing.T, d *lsptest.Document) {
	t.Helper()
	if ghost := d.Ghost(); slices.Contains(cartStarters, ghost) {
		t.Errorf("the ghost text is the starter %q", ghost)
	}
}

func TestStartersWithNoModel(t *testing.T) {
	s := offlineShop(t, "").restart()
	for i, opener := range []string{"read the backlog and pick a task", "a thing asked only once", "read the backlog and pick a task"} {
		s.Teach(fmt.Sprint(i), opener)
	}
	list := s.list(s.Box("new"), "")
	texts := listed(list)
	if !list.Starters || list.Source != "local" || slices.Contains(texts, "a thing asked only once") ||
		!slices.Contains(texts, "read the backlog and pick a task") || !slices.Contains(texts, "Finish the uncommitted work in cart.py") {
		t.Errorf("got %+v", list)
	}
	wantSaid(t, strings.Join(listed(s.restart(object{"locale": "ja"}).list(s.Box("new"), "")), "\n"), "cart.py の変更をコミットしてください")

	gittest.Commit(t, s.root)
	wantSame(t, listed(s.restart().list(s.Box("new"), "")), []string{"read the backlog and pick a task"})
}

func TestStartersOutliveTheirConversation(t *testing.T) {
	s := stockedShop(t, "").restart()
	d := s.Box("new")
	wantGhost(t, d, cartStarters[0])
	s.wantPool(cartStarters)
	list := s.list(d, "")
	wantSame(t, len(list.Items), 10)
	wantSame(t, list.Topics, []string{"Coupon stacking", "Rounding money", "Tax law"})
	wantSame(t, listed(s.list(d, "")), listed(list))
	wantSame(t, listed(s.list(d, "giftcards")), cartStarters[:1])
	s.wantCalls(1)

	elsewhere := s.Box("other")
	elsewhere.Converse("other", nil, object{"root": lsptest.URI(t.TempDir())})
	wantSame(t, listed(s.list(elsewhere, "")), []string(nil))
	d.Converse("private", nil, object{"incognito": true})
	wantNoStarter(t, d)
}

func TestASentStarterIsRemoved(t *testing.T) {
	s := stockedShop(t, "")
	s.Teach("as it was", cartStarters[0])
	s.Teach("added to", cartStarters[1]+" and show me a flame graph")
	s.wantPool(cartStarters[2:])
	s.restart().wantPool(cartStarters[2:])
}

func TestAStarterIsGhostTextOnlyWhileLikelyEnough(t *testing.T) {
	wantNoStarter(t, stockedShop(t, "show_from = 0.6").Box("new"))

	s := stockedShop(t, "")
	for i, prompt := range []string{"why is the build slow", "rename the orders table", "bump every dependency"} {
		d := s.Box(fmt.Sprint(i))
		wantSaid(t, d.Ghost(), cartStarters[0])
		d.Converse(fmt.Sprint(i), lsptest.Turns(prompt))
	}
	wantNoStarter(t, s.Box("new"))
	wantNoStarter(t, s.restart().Box("new"))
}

func TestStartersAreVettedAndInTheLanguageOfTheEditor(t *testing.T) {
	s := openShop(t, "", cartAnswer(object{"starters": []any{
		"/compact and keep the cart notes", object{"text": "the last change to the cart", "command": "/undo"},
		"/invented Füge Gutscheine zur Kasse hinzu", "/audit die Preise für den Versand", "Teste bitte auch die Datei ghost.py",
	}}))
	gittest.Commit(t, s.root)
	s.restart(object{"locale": "de"}).list(s.Box("source", cartTurns...), "")
	wantSaid(t, s.calls()[0].Text(), "German")
	wantSame(t, slices.Sorted(slices.Values(listed(s.list(s.Box("new"), "")))), []string{"/audit die Preise für den Versand", "Füge Gutscheine zur Kasse hinzu"})
}

func TestThePoolKeepsTheNewestThirty(t *testing.T) {
	s := openShop(t, "", cartAnswer(nil))
	gittest.Commit(t, s.root)
	starter := func(call, i int) string { return fmt.Sprintf("close ticket %d%d in the tracker", call, i) }
	for call := 1; call <= 6; call++ {
		s.script(cartAnswer(object{"starters": []string{starter(call, 0), starter(call, 1), starter(call, 2), starter(call, 3), starter(call, 4), starter(call, 5), starter(call, 6)}}))
		s.list(s.Box(fmt.Sprint(call), cartTurns...), "")
	}
	seen := map[string]bool{}
	for range 5 { // sending what is listed drains the pool
		texts := listed(s.list(s.Box("new"), ""))
		for _, text := range texts {
			seen[text] = true
			s.Teach(text, text)
		}
	}
	if len(seen) != 30 || seen[starter(1, 0)] || seen[starter(6, 6)] || !seen[starter(2, 5)] {
		t.Errorf("the pool held %d: %v", len(seen), seen)
	}
}

func TestForgettingAPromptRemovesWhatItsConversationLeft(t *testing.T) {
	s := stockedShop(t, "")
	d := s.Box("new")
	wantGhost(t, d, cartStarters[0])
	if n, err := admin.Forget(t.Context(), userSettings(t), admin.Selection{Text: "fix the discount"}); n != 1 || err != nil {
		t.Fatalf("forgot %d prompts: %v", n, err)
	}
	s.Until("the starter to go", func() bool { return d.Ghost() != cartStarters[0] })
	s.wantPool([]string{})
	wantSame(t, s.list(d, "").Topics, []string{})
	if list := s.list(s.Box("source", cartTurns...), ""); list.Summary != "" {
		t.Errorf("the summary is still %q", list.Summary)
	}
	s.wantCalls(1) // the forgotten turn is not sent again
}
