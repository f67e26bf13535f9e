package files

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/project"
)

const storeGo = "package app\n\nfunc Load() int {\n\treturn 1\n}\n\nfunc Save() int {\n\treturn 2\n}\n"

func open(t testing.TB, roots ...string) *Workspace {
	t.Helper()
	w := Open(roots, slog.New(slog.DiscardHandler))
	t.Cleanup(w.Close)
	return w
}

// later is a last prompt that came after every save.
func later() time.Time { return time.Now().Add(time.Hour) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// age makes everything in dir a day old.
func age(t testing.TB, dir string) {
	t.Helper()
	then := time.Now().Add(-24 * time.Hour)
	must(t, filepath.WalkDir(dir, func(name string, _ os.DirEntry, _ error) error { return os.Chtimes(name, then, then) }))
}

func wantOrder(t *testing.T, s Snapshot, want ...string) {
	t.Helper()
	var got []string
	for _, change := range s.Changes {
		got = append(got, change.Status+" "+change.Path)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func wantChanges(t *testing.T, s Snapshot, want ...Change) {
	t.Helper()
	byPath := func(changes []Change) map[string]Change {
		m := map[string]Change{}
		for _, change := range changes {
			m[change.Path] = change
		}
		return m
	}
	if diff := cmp.Diff(byPath(want), byPath(s.Changes)); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func TestUncommittedChangesAreDescribed(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{
		"my app/störe.go": storeGo, "old.py": "def gone():\n    pass\n", "a.txt": strings.Repeat("same\n", 9), "moved.txt": "moved\n",
	})
	gittest.Write(t, dir, "my app/störe.go", strings.Replace(storeGo, "return 2", "n := 3\n\treturn n", 1))
	gittest.Write(t, dir, "new.js", "export function fresh() {\n  return 1\n}\n")
	gittest.Git(t, dir, "mv", "a.txt", "b.txt")
	gittest.Write(t, dir, "b.txt", strings.Repeat("same\n", 9)+"++ more\n")
	must(t, os.Remove(filepath.Join(dir, "old.py")))
	must(t, os.Rename(filepath.Join(dir, "moved.txt"), filepath.Join(dir, "there.txt")))

	s := open(t, dir).Snapshot(t.Context(), Hints{})
	wantChanges(t, s,
		Change{Path: "my app/störe.go", Status: "modified", Added: 2, Removed: 1, Functions: []string{"Save"}},
		Change{Path: "new.js", Status: "added", Added: 3, Functions: []string{"fresh"}},
		Change{Path: "b.txt", Status: "renamed", From: "a.txt", Added: 1},
		Change{Path: "there.txt", Status: "renamed", From: "moved.txt"},
		Change{Path: "old.py", Status: "deleted", Removed: 2, Functions: []string{"gone"}},
	)
	for _, name := range []string{"old.py", "a.txt", "moved.txt"} {
		if s.Has(name) || !s.Deleted(name) {
			t.Errorf("%s: Has = %v, Deleted = %v", name, s.Has(name), s.Deleted(name))
		}
	}
}

func TestEvidenceIsRanked(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{
		"edited.go": "", "earlier.go": "", "saved.go": "", "dirty.go": "", "pkg/named.go": "", "quiet.go": "", "go.sum": "", "chat.md": "",
		"a/twin.go": "", "b/twin.go": "",
	})
	gittest.Write(t, dir, "dirty.go", "x")
	age(t, dir)
	for _, name := range []string{"edited.go", "saved.go", "go.sum", "chat.md", ".saved.go.swp"} {
		gittest.Write(t, dir, name, "x")
	}
	s := open(t, dir).Snapshot(t.Context(), Hints{
		Edited: []string{filepath.Join(dir, "edited.go"), "./earlier.go", "/elsewhere/quiet.go"},
		Reply:  "See `named.go:12`, twin.go and absent.go.",
		Since:  time.Now().Add(-time.Hour),
		Except: []string{filepath.Join(dir, "chat.md")},
	})
	wantOrder(t, s, "modified edited.go", "modified saved.go", "modified earlier.go", "modified dirty.go", "mentioned pkg/named.go", "modified go.sum")
}

func TestSavedAndCommittedFileIsListed(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a.go": "", "b.go": ""})
	age(t, dir)
	gittest.Write(t, dir, "b.go", "x")
	gittest.Commit(t, dir)
	w := open(t, dir)
	wantOrder(t, w.Snapshot(t.Context(), Hints{Since: time.Now().Add(-time.Hour)}), "modified b.go")
	wantOrder(t, w.Snapshot(t.Context(), Hints{}))
}

func TestPrivateFilesAreNeverListed(t *testing.T) {
	for name, create := range map[string]func(testing.TB, map[string]string) string{"repository": gittest.Repo, "plain folder": gittest.Folder} {
		t.Run(name, func(t *testing.T) {
			outside := gittest.Folder(t, map[string]string{"x.go": "func Outside() {}\n"})
			dir := create(t, map[string]string{".gitignore": "*.log\nbuild/\n", "sub/.gitignore": "local.go\n", ".env": "A=1\n"})
			age(t, dir)
			private := []string{".env", "conf/.env.production", "id_ed25519", "tls/server.KEY", "secrets.yaml", "run.log", "build/out.go", "sub/local.go"}
			for _, name := range private {
				gittest.Write(t, dir, name, "func Hidden() {}\n")
			}
			gittest.Link(t, dir, "link.go", filepath.Join(outside, "x.go"))
			gittest.Link(t, dir, "linked", outside)
			gittest.Link(t, dir, "env.go", ".env")
			gittest.Write(t, dir, "blob.go", "func Binary() {}\n\x00")
			private = append(private, "link.go", "linked/x.go", "env.go", ".git/config", filepath.Join(outside, "x.go"))

			s := open(t, dir).Snapshot(t.Context(), Hints{Edited: private, Reply: strings.Join(private, " ")})
			if len(s.Changes) != 1 || s.Changes[0].Path != "blob.go" || s.Changes[0].Added != 0 || s.Changes[0].Functions != nil {
				t.Errorf("changes = %+v, want only blob.go, unread", s.Changes)
			}
			if !s.Has(".env") || !s.Has("build/out.go") {
				t.Error("secret and ignored files exist, so a prompt may name them")
			}
		})
	}
}

func TestRenamedSecretStaysSecret(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{".env": "A=1\n", "id_rsa": "B=2\n"})
	gittest.Git(t, dir, "mv", ".env", "a.txt")
	must(t, os.Rename(filepath.Join(dir, "id_rsa"), filepath.Join(dir, "b.txt")))
	wantOrder(t, open(t, dir).Snapshot(t.Context(), Hints{}))
}

func TestHas(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"src/store/db.go": "", "README.md": "", "data.go": ""})
	gittest.Write(t, dir, "new/untracked.go", "")
	s := open(t, dir).Snapshot(t.Context(), Hints{})
	for name, want := range map[string]bool{
		"src/store/db.go": true, "store/db.go": true, "db.go": true, "./src/": true, "store": true, `src\store\db.go`: true, "readme.md": true,
		"untracked.go": true, "../store/db.go": true, dir: true, filepath.Join(dir, "data.go"): true, filepath.Base(dir) + "/data.go": true,
		"b.go": false, "a.go": false, "src/db.go": false, "": false, filepath.Join(dir, "db.go"): false, dir + "x/data.go": false,
	} {
		if s.Has(name) != want || s.Deleted(name) {
			t.Errorf("%q: Has = %v, want %v; Deleted = %v", name, s.Has(name), want, s.Deleted(name))
		}
	}
	if (Snapshot{}).Has("db.go") || (Snapshot{}).Deleted("db.go") {
		t.Error("the zero snapshot knows a file")
	}
}

func TestWindowsPathsAreFoundUnderTheirRoot(t *testing.T) {
	if rel, ok := under(slashed(`C:\Users\Ann\app`), slashed(`c:\users\ann\app\src\Main.go`)); !ok || rel != "src/Main.go" {
		t.Errorf("under = %q, %v", rel, ok)
	}
	if _, ok := under("/home/app", "/home/App/main.go"); ok {
		t.Error("letter case was ignored in a Unix root")
	}
}

func TestDeletionIsRememberedUntilTheFileReturns(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"pkg/old.go": "", "keep.go": ""})
	w := open(t, dir)
	w.Snapshot(t.Context(), Hints{})
	gittest.Git(t, dir, "rm", "-r", "pkg")
	gittest.Commit(t, dir)
	if s := w.Snapshot(t.Context(), Hints{}); !s.Deleted("old.go") || !s.Deleted("pkg/") {
		t.Error("a committed deletion was not seen")
	}
	gittest.Write(t, dir, "old.go", "")
	if s := w.Snapshot(t.Context(), Hints{}); s.Deleted("old.go") || !s.Deleted("pkg/old.go") {
		t.Error("old.go is back, but not pkg/old.go")
	}
}

func TestKindsOfWorkspace(t *testing.T) {
	added := Change{Path: "store.go", Status: "added", Added: 9, Functions: []string{"Load", "Save"}}
	edit := strings.Replace(storeGo, "return 1", "return 0", 1)
	modified := Change{Path: "store.go", Status: "modified", Added: 1, Removed: 1, Functions: []string{"Load"}}
	saved := Change{Path: "store.go", Status: "modified"}

	t.Run("no commit", func(t *testing.T) {
		dir := gittest.Folder(t, map[string]string{"store.go": storeGo})
		gittest.Git(t, dir, "init")
		gittest.Git(t, dir, "add", ".")
		wantChanges(t, open(t, dir).Snapshot(t.Context(), Hints{}), added)
	})
	t.Run("linked worktree", func(t *testing.T) {
		dir := filepath.Join(gittest.Folder(t, nil), "tree")
		gittest.Git(t, gittest.Repo(t, map[string]string{"store.go": storeGo}), "worktree", "add", dir)
		gittest.Write(t, dir, "store.go", edit)
		wantChanges(t, open(t, project.Of(filepath.Join(dir, "sub")).Root).Snapshot(t.Context(), Hints{}), modified)
	})
	t.Run("folder inside a repository, opened through a link", func(t *testing.T) {
		dir, links := gittest.Repo(t, map[string]string{"app/store.go": storeGo, "other.go": ""}), gittest.Folder(t, nil)
		gittest.Write(t, dir, "app/store.go", edit)
		gittest.Write(t, dir, "other.go", "x")
		gittest.Link(t, links, "app", filepath.Join(dir, "app"))
		wantChanges(t, open(t, filepath.Join(links, "app")).Snapshot(t.Context(), Hints{}), modified)
	})
	t.Run("folder that its repository ignores", func(t *testing.T) {
		dir := gittest.Repo(t, map[string]string{".gitignore": "scratch/\n", "scratch/app/store.go": storeGo})
		wantChanges(t, open(t, filepath.Join(dir, "scratch", "app")).Snapshot(t.Context(), Hints{}), saved)
	})
	t.Run("nested repository", func(t *testing.T) {
		dir := gittest.Repo(t, nil)
		must(t, os.Rename(gittest.Repo(t, map[string]string{"store.go": storeGo, ".gitignore": "x.go", "x.go": ""}), filepath.Join(dir, "lib")))
		s := open(t, dir).Snapshot(t.Context(), Hints{Edited: []string{"store.go", "lib/x.go"}, Since: later()})
		wantOrder(t, s, "modified lib/store.go")
	})
	t.Run("git not installed", func(t *testing.T) {
		dir := gittest.Repo(t, map[string]string{".gitignore": "x.go\n", "store.go": storeGo})
		age(t, dir)
		gittest.Write(t, dir, "store.go", edit)
		gittest.Write(t, dir, "x.go", edit)
		t.Setenv("PATH", "")
		wantChanges(t, open(t, dir).Snapshot(t.Context(), Hints{}), saved)
	})
	t.Run("several folders", func(t *testing.T) {
		first, second := gittest.Repo(t, map[string]string{"a.go": ""}), gittest.Repo(t, map[string]string{"store.go": storeGo})
		gittest.Write(t, second, "store.go", edit)
		s := open(t, first, second, first).Snapshot(t.Context(), Hints{Edited: []string{"a.go"}, Since: later()})
		wantOrder(t, s, "modified a.go", "modified "+filepath.Base(second)+"/store.go")
		if !s.Has(s.Changes[1].Path) || s.Changes[1].Added != 1 {
			t.Errorf("second root: %+v", s.Changes[1])
		}
	})
	t.Run("none", func(t *testing.T) {
		s := open(t).Snapshot(t.Context(), Hints{Edited: []string{`C:\app\main.go`, "src/db.go", ".env", "src/db.go", "a\x1b[2J.go"}})
		wantOrder(t, s, "modified main.go", "modified src/db.go")
	})
	t.Run("home", func(t *testing.T) {
		home := gittest.Repo(t, map[string]string{"app/store.go": "", "app/deep.go": "", "app/.gitignore": "x.go", "app/x.go": "", ".config/token.json": ""})
		t.Setenv("HOME", home)
		t.Setenv("USERPROFILE", home)
		s := open(t, home).Snapshot(t.Context(), Hints{Edited: []string{"app/store.go", "app/x.go", ".config/token.json"}})
		wantOrder(t, s, "modified app/store.go")
		if !s.Has("anything.go") {
			t.Error("a home is not listed, so no file can be ruled out")
		}
	})
}

func TestUnchangedRepositoryNeedsNoGit(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"store.go": storeGo, ".gitignore": "*.log\n"})
	gittest.Write(t, dir, "store.go", storeGo+"// more\n")
	gittest.Write(t, dir, "run.log", "1")
	age(t, dir)
	w := open(t, dir)
	w.Snapshot(t.Context(), Hints{})
	gittest.Write(t, dir, "run.log", "22")
	t.Setenv("PATH", "")
	wantChanges(t, w.Snapshot(t.Context(), Hints{}), Change{Path: "store.go", Status: "modified", Added: 1})
}

func TestSaveJustBeforeASnapshotIsInIt(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a.txt": ""})
	w := open(t, dir)
	for _, text := range []string{"1\n2\n", "123\n", "\n\n\n\n"} {
		gittest.Write(t, dir, "a.txt", text)
		var snapshots sync.WaitGroup
		for range 3 {
			snapshots.Go(func() {
				wantChanges(t, w.Snapshot(t.Context(), Hints{}), Change{Path: "a.txt", Status: "modified", Added: strings.Count(text, "\n")})
			})
		}
		snapshots.Wait()
	}
}

func TestChangesAreCapped(t *testing.T) {
	dir := gittest.Repo(t, nil)
	for i := range 2 * listedChanges {
		gittest.Write(t, dir, fmt.Sprintf("f%d.txt", i), "x\n")
	}
	s := open(t, dir).Snapshot(t.Context(), Hints{})
	if len(s.Changes) != listedChanges || s.Changes[describedChanges-1].Added != 1 || s.Changes[describedChanges].Added != 0 {
		t.Errorf("changes = %+v", s.Changes)
	}
}
