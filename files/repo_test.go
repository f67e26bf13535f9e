package files

import (
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/internal/git"
	"predict-lsp/internal/git/gittest"
)

// eachRefFormat runs a test on a new repository for each way of storing refs that this git has.
func eachRefFormat(t *testing.T, test func(t *testing.T, dir string)) {
	for name, options := range map[string][]string{"files": nil, "reftable": {"--ref-format=reftable"}} {
		t.Run(name, func(t *testing.T) {
			dir := gittest.Folder(t, map[string]string{"sum.py": "def sum():\n    return 1\n"})
			if gittest.Command(t, dir, append([]string{"init", "--template=", "--initial-branch=main"}, options...)...).Run() != nil {
				t.Skip("reftable needs git 2.45")
			}
			gittest.Commit(t, dir)
			test(t, dir)
		})
	}
}

func TestRepoFollowsTheWork(t *testing.T) {
	eachRefFormat(t, func(t *testing.T, dir string) {
		remote := gittest.Folder(t, nil)
		gittest.Git(t, remote, "init", "--bare", "--template=")
		w := open(t, dir)
		want := Repo{Present: true, Refs: git.Refs{Branch: "main", Default: "main", Branches: []string{"main"}}}
		check := func(args ...string) {
			t.Helper()
			_ = gittest.Command(t, dir, args...).Run() // a conflict is a failure
			age(t, dir)
			got := w.Snapshot(t.Context(), Hints{Except: []string{filepath.Join(dir, "chat.md")}}).Repo
			slices.Sort(got.Branches)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("after git %v (-want +got):\n%s", args, diff)
			}
		}
		edit := func(value string) { gittest.Write(t, dir, "sum.py", "def sum():\n    return "+value+"\n") }
		gittest.Write(t, dir, "chat.md", "")
		check("status")
		want.HasRemote, want.Ahead = true, 1
		check("remote", "add", "origin", remote)
		want.Ahead = 0
		check("push", "-u", "origin", "main")
		edit("2")
		want.Branch, want.Branches, want.Dirty = "fix/sum", []string{"fix/sum", "main"}, 1
		check("checkout", "-b", "fix/sum")
		want.Dirty, want.Ahead, want.Unmerged = 0, 1, 1
		check("commit", "-am", "Two")
		want.Ahead = 0
		check("push", "-u", "origin", "fix/sum")
		want.Behind, want.Unmerged = 1, 0
		check("reset", "--hard", "main")
		edit("3")
		want.Ahead, want.Unmerged = 1, 1
		check("commit", "-am", "Three")
		want.Dirty, want.Conflicts = 1, []string{"sum.py"}
		for _, operation := range []string{"merge", "cherry-pick", "rebase"} {
			if want.Operation = operation; operation == "rebase" {
				want.Ahead, want.Behind = 0, 0
			}
			check(operation, "origin/fix/sum")
			if got := w.Snapshot(t.Context(), Hints{}).Changes; got[0].Path == "sum.py" && !slices.Equal(got[0].Functions, []string{"sum"}) {
				t.Errorf("in a %s the changed functions are %q", operation, got[0].Functions)
			}
			gittest.Git(t, dir, operation, "--abort")
		}
	})
}

func TestNoRepo(t *testing.T) {
	if repo := open(t, gittest.Folder(t, nil)).Snapshot(t.Context(), Hints{}).Repo; repo.Present || repo.OnDefault() {
		t.Errorf("a plain folder has %+v", repo)
	}
}

func TestMovedBranchesAreReported(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only inotify orders the events of different folders")
	}
	eachRefFormat(t, func(t *testing.T, main string) {
		remote, linked := gittest.Folder(t, nil), gittest.Folder(t, nil)
		gittest.Git(t, remote, "init", "--bare", "--template=")
		gittest.Git(t, main, "remote", "add", "origin", remote)
		gittest.Git(t, main, "worktree", "add", "-b", "side", linked)
		for _, dir := range []string{main, linked} {
			gittest.Git(t, dir, "push", "-u", "origin", "HEAD")
			w := step(t, dir)
			for _, args := range [][]string{{"commit", "--allow-empty", "-m", "x"}, {"push"}, {"reset", "--soft", "HEAD~"}, {"checkout", "--detach"}} {
				if gittest.Git(t, dir, args...); !w.reports() {
					t.Errorf("git %v went unreported (linked worktree: %v)", args, dir == linked)
				}
			}
		}
	})
}

func TestConflictMarksAreNoFunctions(t *testing.T) {
	for _, mark := range []string{"<<<<<<< main (Fix it)", "||||||| parent of abc1234 (Fix it)", ">>>>>>> abc1234 (Fix it)", "> quoted (text)"} {
		lines := []string{"def sum():\n", mark + "\n"}
		if got := changedFunctions("a.py", lines, []git.Hunk{{Line: 2, Added: 1}}); len(got) > 0 {
			t.Errorf("%s names %q", mark, got)
		}
	}
}
