package folder_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/git/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// age makes every stamp old enough to be trusted.
func age(t *testing.T, dir string) {
	t.Helper()
	then := time.Now().Add(-time.Hour)
	must(t, filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error { return os.Chtimes(name, then, then) }))
}

func TestIndexFindsWholeLastParts(t *testing.T) {
	index := folder.NewIndex([]string{"data.go", "x/a.go", "A.go", "y/x/a.go", "x/a.go"})
	for suffix, want := range map[string]string{"a.go": "A.go x/a.go y/x/a.go", "X/A.GO": "x/a.go y/x/a.go", "ta.go": "", "z/a.go": ""} {
		if got := strings.Join(slices.Collect(index.Ending(suffix)), " "); got != want {
			t.Errorf("ending in %s: %q, want %q", suffix, got, want)
		}
	}
	if !index.Contains("x/a.go") || index.Contains("a.go") {
		t.Error("Contains must be exact")
	}
}

func TestIgnoreRulesHoldWithAndWithoutGit(t *testing.T) {
	content := map[string]string{".gitignore": "*.log\nout/\n", "src/.gitignore": "!keep.log\n", "src/a.go": "", "src/keep.log": "", "run.log": "", "out/x.js": ""}
	for name, dir := range map[string]string{"repository": gittest.Repo(t, content), "folder": gittest.Folder(t, content)} {
		l := folder.List(t.Context(), dir, nil)
		for rel, want := range map[string]bool{
			"src/a.go": false, "src/keep.log": false, "src/unwritten.go": false, "run.log": true, "out/x.js": true, "unwritten.log": true,
			"node_modules/x/y.js": name == "folder",
		} {
			if l.Ignored(rel) != want {
				t.Errorf("in a %s, %s ignored: want %v", name, rel, want)
			}
		}
	}
}

func TestAListingIsReusedUntilSomethingChanges(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a.go": "", "old/b.go": ""})
	age(t, dir)
	first := folder.List(t.Context(), dir, nil)
	if folder.List(t.Context(), dir, first) != first {
		t.Error("an unchanged folder was listed anew")
	}
	gittest.Git(t, dir, "branch", "topic")
	if got := folder.List(t.Context(), dir, first).Refs.Branches; !slices.Contains(got, "topic") {
		t.Errorf("a new branch is missing from %q", got)
	}
	must(t, os.RemoveAll(filepath.Join(dir, "old")))
	now := folder.List(t.Context(), dir, first)
	if got := slices.Sorted(now.Lacks(first)); !slices.Equal(got, []string{"old", "old/b.go"}) || !first.Contains("old/b.go") {
		t.Errorf("lacks %q", got)
	}
}

func TestTouchAgreesWithList(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a.go": "a", "b.go": "b", "c.go": "c", "gone.go": "", ".gitignore": ""})
	gittest.Write(t, dir, "b.go", "changed")
	gittest.Write(t, dir, "c.go", "changed")
	gittest.Write(t, dir, "new.go", "new")
	before := folder.List(t.Context(), dir, nil)
	for name, content := range map[string]string{"a.go": "changed", "b.go": "b", "new.go": "newer"} {
		gittest.Write(t, dir, name, content)
	}
	touched, listed := before.Touch(t.Context(), []string{"a.go", "b.go", "new.go"}), folder.List(t.Context(), dir, nil)
	if diff := cmp.Diff(listed.Status, touched.Status) + cmp.Diff(listed.Entries, touched.Entries); diff != "" {
		t.Errorf("(-listed +touched):\n%s", diff)
	}
	if _, changed := before.Status.Changes["a.go"]; changed {
		t.Error("the earlier listing changed")
	}
	gittest.Write(t, dir, "unknown.go", "")
	must(t, os.Remove(filepath.Join(dir, "gone.go")))
	for _, name := range []string{"unknown.go", "gone.go", ".gitignore"} {
		if before.Touch(t.Context(), []string{name}) != nil {
			t.Errorf("%s did not call for a new listing", name)
		}
	}
	if gittest.Commit(t, dir); before.Touch(t.Context(), []string{"a.go"}) != nil {
		t.Error("a commit did not call for a new listing")
	}
}

func TestSecret(t *testing.T) {
	for want, names := range map[bool]string{
		true:  ".env app/.ENV.local .env. .env::$DATA .ssh/config a/id_rsa tls/site.pem secrets.yaml secrets/db credentials.json .git/config",
		false: "env.go secrets.go secrets/load.py docs/passwords.md keyboard.ts .github/ci.yml",
	} {
		for name := range strings.FieldsSeq(names) {
			if folder.Secret(name) != want {
				t.Errorf("Secret(%s): want %v", name, want)
			}
		}
	}
}

func TestReadTextRefusesWhatMayNotBeRead(t *testing.T) {
	dir := gittest.Folder(t, map[string]string{
		"src/a.go": "package a\n", ".env": "x", "logo.png": "x", "blob": "a\x00b", "big.txt": strings.Repeat("x", folder.LargestFile+1),
	})
	gittest.Link(t, dir, "settings.txt", ".env")
	gittest.Link(t, dir, "lib", "src")
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	for name, want := range map[string]error{
		"src/a.go": nil, ".env": folder.ErrSecret, "logo.png": folder.ErrNotText, "blob": folder.ErrNotText, "src": folder.ErrNotText,
		"big.txt": folder.ErrTooLarge, "settings.txt": folder.ErrLink, "lib/a.go": folder.ErrLink, "absent": fs.ErrNotExist,
	} {
		if got, err := folder.ReadText(root, name); !errors.Is(err, want) || (got == "package a\n") != (want == nil) {
			t.Errorf("%s: %.20q, %v; want %v", name, got, err, want)
		}
	}
}
