package lsp_test

import (
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

func TestOnlyOrdinaryFilesAreNamedToTheModel(t *testing.T) {
	for name, sourceEdited := range map[string]bool{"beside a source file": true, "on their own": false} {
		t.Run(name, func(t *testing.T) {
			lsptest.Home(t)
			model := lsptest.Model(t)
			root := gittest.Repo(t, map[string]string{".gitignore": "*.log\n"})
			private := map[string]string{".env": "A=1", "deploy.pem": "key", "logo.png": "", "dump.dat": "\x00\x01", "run.log": "text"}
			for file, content := range private {
				gittest.Write(t, root, file, content)
			}
			if sourceEdited {
				gittest.Write(t, root, "cart.py", "def total():\n    return 1\n")
			}
			reply := chat.Turn{Role: chat.Assistant, Content: "Done.", Files: []string{".env", "logo.png"}}
			lsptest.Start(t, root).Box("c", chat.Turn{Role: chat.User, Content: "set it up"}, reply).Items()

			told := model.Wait(1)[0].Text()
			wantSame(t, strings.Contains(told, "cart.py (added, +2 -0) total"), sourceEdited)
			for file := range private {
				if strings.Contains(told, file) {
					t.Errorf("the model was told of %s:\n%s", file, told)
				}
			}
		})
	}
}

func TestASuggestionGoesWithItsFile(t *testing.T) {
	lsptest.Home(t)
	lsptest.Model(t, modeltest.Text("explain store.go", "explain absent.go", "create fresh.go", "format the *.go files"))
	root := gittest.Repo(t, map[string]string{"db/store.go": "package db\n"})
	c := lsptest.Start(t, root)
	d := c.Box("c", lsptest.Turns("tidy the code", "It is tidy now.")...)
	wantGhost(t, d, "explain store.go")
	gittest.Git(t, root, "mv", "db/store.go", "db/table.go")
	c.Until("the suggestion is gone", func() bool { return d.Ghost() != "explain store.go" })
	for _, item := range d.Items() {
		if strings.HasPrefix(item.Ghost, "explain") {
			t.Errorf("%q names no file", item.Ghost)
		}
	}
}
