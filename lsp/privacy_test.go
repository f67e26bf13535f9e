package lsp_test

import (
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/settings"
)

func incognitoProject(t *testing.T) string {
	root := gittest.Repo(t, map[string]string{"src/a.go": ""})
	if _, err := settings.Set(root, "incognito", "true"); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestAnIncognitoProjectsChatFileIsIncognitoInAnyWorkspace(t *testing.T) {
	lsptest.Home(t)
	model, private, open := lsptest.Model(t), incognitoProject(t), gittest.Folder(t, nil)
	gittest.Write(t, private, "chat.md", "")
	gittest.Link(t, open, "linked.md", filepath.Join(private, "chat.md"))
	c := lsptest.Start(t, open)
	for _, path := range []string{filepath.Join(private, "src", "chat.md"), filepath.Join(open, "linked.md")} {
		const start = "## User\n\nhello\n\n## Assistant\n\nHello.\n\n## User\n\n"
		d := c.Open(lsptest.URI(path), start)
		d.Type(memoryHabit)
		d.Type("\n\n## Assistant\n\nShipped.\n\n## User\n\n")
		d.Items()
		wantSame(t, d.Status().State, "incognito")
	}
	c.Stop()
	if len(model.Requests()) > 0 || memoryOnDisk(t, memoryWord) {
		t.Error("it was sent or stored")
	}
}

func TestAnIncognitoFolderOfAWorkspaceStaysOut(t *testing.T) {
	lsptest.Home(t)
	model, private, open := lsptest.Model(t), incognitoProject(t), gittest.Repo(t, map[string]string{"a": ""})
	gittest.Write(t, private, "surprise.go", "package party\n")
	gittest.Write(t, open, "cart.go", "package shop\n")
	c := lsptest.Start(t, open, object{"workspaceFolders": []object{{"uri": lsptest.URI(open), "name": "a"}, {"uri": lsptest.URI(private), "name": "b"}}})
	d := c.Box("a")
	wantSame(t, d.Status().State, "incognito")

	d.Converse("b", lsptest.Turns("tidy up", "Tidied."), object{"root": lsptest.URI(open)})
	d.Items()
	if told := model.Wait(1)[0].Text(); !strings.Contains(told, "cart.go") || strings.Contains(told, "surprise") {
		t.Errorf("the model was told:\n%s", told)
	}
}
