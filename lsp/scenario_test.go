package lsp_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

const cursorMark = "‸"

// TestScenarios runs testdata/scenarios, whose README gives the format.
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/scenarios/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) { runScenario(t, archive, "", "\n") })
		t.Run(name+"/saved on Windows", func(t *testing.T) { runScenario(t, archive, "\ufeff", "\r\n") })
	}
}

func runScenario(t *testing.T, archive *txtar.Archive, byteOrderMark, lineBreak string) {
	lsptest.Home(t)
	parts, edited := map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		if path, ok := strings.CutPrefix(file.Name, "edited/"); ok {
			edited[path] = string(file.Data)
		}
		parts[file.Name] = strings.TrimSuffix(string(file.Data), "\n")
	}
	root := gittest.Folder(t, nil)
	if len(edited) > 0 {
		root = gittest.Repo(t, map[string]string{"README.md": "A project.\n"})
		for path, content := range edited {
			gittest.Write(t, root, path, content)
		}
	}
	lsptest.Configure(t, parts["config.toml"])
	if history, ok := parts["history"]; ok {
		earlier := lsptest.Start(t, root)
		earlier.Teach("earlier", strings.Split(history, "\n")...)
		earlier.Stop()
	}
	if reply, ok := parts["model"]; ok {
		lsptest.Model(t, modeltest.Text(reply))
	}

	c := lsptest.Start(t, root)
	before, after, _ := strings.Cut(byteOrderMark+strings.ReplaceAll(parts["buffer"], "\n", lineBreak), cursorMark)
	d := c.Open(lsptest.URI(filepath.Join(root, "chat.md")), before+after)
	ghosts := func() (all []string) {
		items, err := d.Ask(len(before), false).Items()
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range items {
			all = append(all, item.Ghost)
		}
		return all
	}
	for _, key := range parts["keys"] {
		ghosts()
		before += string(key)
		d.Set(before + after)
	}
	checkGhosts(t, c, parts, ghosts)
}

func checkGhosts(t *testing.T, c *lsptest.Client, parts map[string]string, ghosts func() []string) {
	want, exact := parts["ghost"]
	start, begins := parts["ghost begins"]
	never, forbids := parts["never"]
	if !exact && !begins && !forbids {
		t.Fatal("the scenario expects nothing")
	}
	first := func() string { return append(ghosts(), "")[0] }
	if _, waits := parts["waits for files"]; waits {
		c.Until("the ghost text begins with "+start, func() bool { return strings.HasPrefix(first(), start) })
	}
	if got := first(); exact && got != want || !strings.HasPrefix(got, start) {
		t.Errorf("the ghost text is %q, want %q", got, want+start)
	}
	for text := range strings.Lines(never) {
		text = strings.TrimSpace(text)
		if all := ghosts(); slices.ContainsFunc(all, func(ghost string) bool { return strings.Contains(ghost, text) }) {
			t.Errorf("%q was offered in %q", text, all)
		}
	}
}
