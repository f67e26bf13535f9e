package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
)

func TestOnlyWhatThisPersonSentIsLearnt(t *testing.T) {
	const prompt, answered = "rename the lexer", "\n\n## Assistant\n\nRenamed.\n\n## User\n\n"
	compose := func(c *lsptest.Client) *lsptest.Document {
		d := c.Open("untitled:chat", planChat)
		for _, key := range prompt {
			d.Type(string(key))
		}
		return d
	}
	sent := lsptest.Turns("/plan the parser", "The plan is written.", prompt)
	for name, test := range map[string]struct {
		act    func(*lsptest.Client)
		learnt int
	}{
		"turns at first sight":   {func(c *lsptest.Client) { c.Box("a", sent...) }, 0},
		"a turn appended":        {func(c *lsptest.Client) { c.Box("a", planTurns...).Converse("a", sent) }, 1},
		"another conversation":   {func(c *lsptest.Client) { c.Box("a", planTurns...).Converse("b", sent) }, 0},
		"an incognito turn":      {func(c *lsptest.Client) { c.Box("a", planTurns...).Converse("a", sent, object{"incognito": true}) }, 0},
		"a prompt with no reply": {func(c *lsptest.Client) { compose(c).Close() }, 0},
		"a prompt with a reply":  {func(c *lsptest.Client) { compose(c).Type(answered) }, 1},
		"a reload":               {func(c *lsptest.Client) { c.Open("untitled:chat", planChat).Set(planChat + prompt + answered) }, 0},
		"a document of prose":    {func(c *lsptest.Client) { c.Open("untitled:notes", "Notes\n").Type(prompt + "\n") }, 0},
		"the same turn told twice": {func(c *lsptest.Client) {
			box := c.Box("a", planTurns...)
			box.Converse("a", sent)
			box.Converse("a", planTurns)
			box.Converse("a", sent)
		}, 1},
		"a reply that streams in": {func(c *lsptest.Client) {
			d := compose(c)
			for _, key := range answered {
				d.Type(string(key))
			}
		}, 1},
		"undo and redo": {func(c *lsptest.Client) {
			d := compose(c)
			d.Type(answered)
			d.Set(planChat + prompt)
			d.Type(answered)
		}, 1},
		"an edit to an earlier turn": {func(c *lsptest.Client) {
			d := c.Open("untitled:chat", planChat)
			d.Set(strings.Replace(planChat, "parser", "printer", 1))
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			lsptest.Home(t)
			c := lsptest.Start(t, "")
			test.act(c)
			c.Stop()
			if memory := lsptest.Start(t, "").Status("").Memory; !strings.HasPrefix(memory, fmt.Sprint(test.learnt, " prompt")) {
				t.Errorf("the next start has %q, want %d", memory, test.learnt)
			}
		})
	}
}

func TestAProjectsPromptStaysInIt(t *testing.T) {
	lsptest.Home(t)
	const habit, typed = "deploy ledger/tariffs.yaml to staging", "deploy led"
	ledger, other := gittest.Folder(t, nil), gittest.Folder(t, nil)
	c := lsptest.Start(t, ledger)
	c.Teach("earlier", habit, habit, habit)
	ghost := func(id string) string {
		box := c.Box(id, planTurns...)
		box.Type(typed)
		return box.Ghost()
	}
	if got := ghost("here"); !strings.Contains(got, "tariffs.yaml") {
		t.Errorf("in its own project the ghost text is %q", got)
	}
	c.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{
		"removed": []object{{"uri": lsptest.URI(ledger), "name": "ledger"}}, "added": []object{{"uri": lsptest.URI(other), "name": "other"}},
	}})
	if got := ghost("there"); strings.Contains(got, "tariffs") {
		t.Errorf("in another project the ghost text is %q", got)
	}
}
