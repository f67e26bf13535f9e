package lsp_test

import (
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
)

func TestAMissingTypingModelIsToldOnceAndCostsNothingElse(t *testing.T) {
	lsptest.Home(t)
	t.Setenv("PREDICT_LSP_TYPING_MODEL", t.TempDir())
	c := lsptest.Start(t, "")
	c.Teach("earlier", "polish the wicker basket", "polish the wicker basket")
	d := c.Box("c")
	d.Type("polish the w")
	wantGhost(t, d, "icker basket")
	wantToldOnce(t, c, "setup --typing-model")
}

func TestTheProjectsOwnWordsAreCompletedOnTheFirstDay(t *testing.T) {
	lsptest.Home(t)
	root := gittest.Repo(t, map[string]string{
		".claude/commands/triage-inbox.md": "Sort it.", ".claude/skills/write-notes/SKILL.md": "Write them.",
		"Makefile": "smoke-tests:\n\ttrue\n", "package.json": `{"scripts": {"test:browser": "x"}}`,
		"cart.go": "package cart\n\nfunc SettleInvoice() {}\n\n\n\n\n\n\n\nfunc other() {\n}\n",
	})
	gittest.Git(t, root, "branch", "feature/refund-window")
	gittest.Write(t, root, "cart.go", "package cart\n\nfunc SettleInvoice() {}\n\n\n\n\n\n\n\nfunc other() {\n\treturn\n}\n")
	c := lsptest.Start(t, root)
	d := c.Box("c", lsptest.Turns("tidy the code", "It is tidy now.")...)
	for typed, want := range map[string]string{
		"/tria": "ge-inbox", "/wri": "te-notes", "run make smo": "ke-tests", "try npm run test:b": "rowser",
		"compare with feature/r": "efund-window", "why does SettleI": "nvoice",
	} {
		d.Set(typed)
		c.Until(typed+" is completed", func() bool { return strings.HasPrefix(d.Ghost(), want) })
	}
}
