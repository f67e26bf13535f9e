package settings

import (
	"fmt"
	"path/filepath"
	"testing"

	"predict-lsp/internal/git/gittest"
)

func wantIncognito(t *testing.T, want bool, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		if got, err := Load(dir, nil); err != nil || got.Incognito != want {
			t.Errorf("in %s, incognito is %v (%v)", dir, got.Incognito, err)
		}
	}
}

func TestAProjectsIncognitoHoldsHoweverItIsReached(t *testing.T) {
	emptyHome(t)
	repo, elsewhere := gittest.Repo(t, map[string]string{"src/a": ""}), gittest.Folder(t, nil)
	link, tree := filepath.Join(elsewhere, "link"), filepath.Join(elsewhere, "tree")
	gittest.Link(t, elsewhere, "link", repo)
	gittest.Git(t, repo, "worktree", "add", tree)
	gittest.Write(t, repo, "vendor/lib/.git/HEAD", "")
	ways := []string{repo, link, tree, filepath.Join(tree, "src"), filepath.Join(repo, "vendor", "lib")}
	for _, setAt := range []string{repo, link, tree} {
		// A file may be named after any of the project's paths.
		write(t, setAt, fmt.Sprintf("# Settings for %q\nincognito = true\n", setAt))
		wantIncognito(t, true, ways...)
		wantIncognito(t, false, elsewhere)
		if _, err := Unset(link, "incognito"); err != nil {
			t.Fatal(err)
		}
		wantIncognito(t, false, ways...)
	}
}

func TestOnlyPrivacySpreadsToOtherFolders(t *testing.T) {
	emptyHome(t)
	parent := gittest.Folder(t, map[string]string{"app/docs/a": ""})
	app := filepath.Join(parent, "app")
	for _, name := range []string{"incognito", "allow_remote"} {
		if _, err := Set(app, name, "true"); err != nil {
			t.Fatal(err)
		}
	}
	wantIncognito(t, false, parent)
	check := func(dir string) {
		t.Helper()
		if got, err := Load(dir, nil); err != nil || !got.Incognito || got.AllowRemote {
			t.Errorf("in %s: %+v, %v", dir, got.Sources, err)
		}
	}
	check(filepath.Join(app, "docs"))
	gittest.Git(t, parent, "init")
	check(app)
	check(parent)
}
