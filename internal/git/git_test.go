package git_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/internal/git"
	"predict-lsp/internal/git/gittest"
)

// use runs every kind of command the product does. Some fail in some repositories, which is as safe as succeeding.
func use(t *testing.T, dir string) map[string][]git.Hunk {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = repo.Status(t.Context())
	_, _, _ = repo.Tracked(t.Context())
	for _, command := range [][]string{{"diff"}, {"log", "--patch"}, {"show"}} {
		_, _ = repo.Output(t.Context(), slices.Concat(command, git.NoDiffPrograms())...)
	}
	_, _ = repo.Hunks(t.Context(), []string{"a.txt"}, true) // it must start nothing either
	hunks, _ := repo.Hunks(t.Context(), []string{"a.txt"}, false)
	return hunks
}

func touch(t *testing.T, file string) {
	t.Helper()
	then := time.Now().Add(-time.Hour)
	if err := os.Chtimes(file, then, then); err != nil {
		t.Fatal(err)
	}
}

// witness returns a program, and a function that reports whether it has run.
func witness(t *testing.T) (program string, ran func() bool) {
	t.Helper()
	dir := filepath.ToSlash(gittest.Folder(t, nil))
	program = dir + "/post-index-change"
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho >'"+dir+"/ran'\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return program, func() bool {
		_, err := os.Stat(dir + "/ran")
		return err == nil
	}
}

func TestConfiguredProgramsNeverRun(t *testing.T) {
	tests := map[string]struct{ config, attributes, trigger string }{
		"fsmonitor":       {"[core]\nfsmonitor = PROGRAM", "", "status"},
		"clean filter":    {"[filter \"x\"]\nclean = PROGRAM\nrequired = true", "* filter=x", "status"},
		"process filter":  {"[filter \"x\"]\nprocess = PROGRAM", "* filter=x", "status"},
		"odd filter name": {"[filter \"A=b.c\"]\nclean = PROGRAM", "* filter=A=b.c", "status"},
		"textconv":        {"[diff \"x\"]\ntextconv = PROGRAM", "* diff=x", "diff"},
		"diff driver":     {"[diff \"x\"]\ncommand = PROGRAM", "* diff=x", "diff"},
		"external diff":   {"[diff]\nexternal = PROGRAM", "", "diff"},
		"hook":            {"[core]\nhooksPath = FOLDER", "", "status"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			program, ran := witness(t)
			dir := gittest.Repo(t, map[string]string{"a.txt": "one\n", "b.txt": "same\n"})
			config := strings.NewReplacer("PROGRAM", program, "FOLDER", filepath.ToSlash(filepath.Dir(program))).Replace(test.config)
			gittest.Write(t, dir, ".git/included", config+"\n[core]\npager = "+program+"\n[pager]\nstatus = true\n")
			gittest.Git(t, dir, "config", "include.path", "included")
			gittest.Write(t, dir, ".gitattributes", test.attributes+"\n")
			gittest.Write(t, dir, "a.txt", "three\n")
			touch(t, filepath.Join(dir, "b.txt"))

			hunks := use(t, dir)
			if ran() {
				t.Fatal("the program ran")
			}
			if diff := cmp.Diff([]git.Hunk{{Line: 1, Added: 1, Removed: []string{"one"}}}, hunks["a.txt"]); diff != "" {
				t.Error(diff)
			}
			if _ = gittest.Command(t, dir, test.trigger).Run(); !ran() {
				t.Error("plain git does not run the program either, so this proves nothing")
			}
		})
	}
}

func TestAFilteredFileIsNotModifiedByANewTime(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{".gitattributes": "*.big filter=stored\n", "art/plain.txt": "one\n"})
	gittest.Git(t, dir, "config", "filter.stored.clean", "git hash-object --stdin")
	for _, name := range []string{"touched", "also touched", "edited"} {
		gittest.Write(t, dir, "art/"+name+".big", "pixels\n")
		old := time.Now().Add(-time.Hour)
		if err := os.Chtimes(filepath.Join(dir, "art", name+".big"), old, old); err != nil {
			t.Fatal(err)
		}
	}
	gittest.Commit(t, dir)
	for name, text := range map[string]string{"touched.big": "pixels\n", "also touched.big": "pixels\n", "edited.big": "more pixels\n", "plain.txt": "two\n"} {
		gittest.Write(t, dir, "art/"+name, text)
	}
	repo, err := git.Open(t.Context(), filepath.Join(dir, "art"))
	if err != nil {
		t.Fatal(err)
	}
	status, err := repo.Status(t.Context())
	if got := slices.Sorted(maps.Keys(status.Changes)); err != nil || !slices.Equal(got, []string{"edited.big", "plain.txt"}) {
		t.Errorf("modified: %q, %v", got, err)
	}
}

func TestSubmoduleConfigurationIsNotRun(t *testing.T) {
	program, ran := witness(t)
	dir := gittest.Repo(t, map[string]string{"a.txt": "one\n"})
	gittest.Git(t, dir, "submodule", "add", gittest.Repo(t, map[string]string{"s.txt": "one\n", ".gitattributes": "* filter=x\n"}), "sub")
	gittest.Commit(t, dir)
	gittest.Git(t, dir, "config", "submodule.sub.ignore", "none")
	gittest.Git(t, filepath.Join(dir, "sub"), "config", "filter.x.clean", program)
	gittest.Write(t, dir, "sub/s.txt", "two\n")
	if use(t, dir); ran() {
		t.Fatal("the program ran")
	}
	if gittest.Git(t, dir, "status"); !ran() {
		t.Error("plain git does not run the program either")
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	program, ran := witness(t)
	dir := gittest.Repo(t, map[string]string{"a.txt": "one\n"})
	blob := strings.TrimSpace(gittest.Git(t, dir, "rev-parse", "HEAD:a.txt"))
	if err := os.Remove(filepath.Join(dir, ".git", "objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{
		"remote.origin.url": gittest.Repo(t, nil), "remote.origin.promisor": "true", "remote.origin.uploadpack": program, "protocol.file.allow": "always",
	} {
		gittest.Git(t, dir, "config", key, value)
	}
	gittest.Write(t, dir, "a.txt", "two\n")
	if use(t, dir); ran() {
		t.Fatal("the program ran")
	}
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	if _ = gittest.Command(t, dir, "diff").Run(); !ran() {
		t.Error("plain git does not run the program either")
	}
}

func TestIndexIsNeverWritten(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a.txt": "one\n"})
	touch(t, filepath.Join(dir, "a.txt"))
	touch(t, filepath.Join(dir, ".git"))
	stamp := func() time.Time {
		info, err := os.Stat(filepath.Join(dir, ".git"))
		if err != nil {
			t.Fatal(err)
		}
		return info.ModTime() // even a lock that is taken and dropped moves it
	}
	before, stampBefore := gittest.Contents(t, dir), stamp()
	use(t, dir)
	if !cmp.Equal(before, gittest.Contents(t, dir)) || !stamp().Equal(stampBefore) {
		t.Fatal("something was written in .git")
	}
	if gittest.Git(t, dir, "status"); cmp.Equal(before, gittest.Contents(t, dir)) {
		t.Error("plain git does not refresh the index either")
	}
}

func TestCommandsCannotBeRedirected(t *testing.T) {
	dir, other := gittest.Repo(t, map[string]string{"a.txt": "one\n"}), gittest.Repo(t, map[string]string{"elsewhere.txt": ""})
	gittest.Git(t, dir, "config", "core.worktree", other)
	t.Setenv("GIT_DIR", filepath.Join(other, ".git"))
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if status, err := repo.Status(t.Context()); err != nil || len(status.Changes) > 0 || status.Branch != "main" {
		t.Errorf("status = %+v, %v", status, err)
	}
}

func TestConflictIsAModification(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a b.txt": "base\n"})
	gittest.Git(t, dir, "branch", "other")
	for _, branch := range []string{"other", "main"} {
		gittest.Git(t, dir, "checkout", branch)
		gittest.Write(t, dir, "a b.txt", branch+"\n")
		gittest.Commit(t, dir)
	}
	_ = gittest.Command(t, dir, "merge", "other").Run()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if status, err := repo.Status(t.Context()); err != nil || !cmp.Equal(status.Changes, map[string]git.Entry{"a b.txt": {Kind: git.Modified, Conflicted: true, Staged: true}}) {
		t.Errorf("status = %+v, %v", status, err)
	}
}
