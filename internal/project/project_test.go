package project

import (
	"path/filepath"
	"testing"

	"predict-lsp/internal/git/gittest"
)

func TestEveryWayIntoARepositoryLeadsToOneProject(t *testing.T) {
	repo, elsewhere := gittest.Repo(t, map[string]string{"src/a.go": ""}), gittest.Folder(t, nil)
	gittest.Link(t, elsewhere, "whole", repo)
	gittest.Link(t, elsewhere, "part", filepath.Join(repo, "src"))
	at := func(name string) string { return filepath.Join(elsewhere, name) }
	gittest.Git(t, repo, "worktree", "add", at("tree"))
	for dir, root := range map[string]string{
		repo: repo, filepath.Join(repo, "src"): repo, filepath.Join(repo, "not", "yet"): repo,
		at("whole"): at("whole"), at("whole/src"): at("whole"), at("part"): repo, at("tree/src"): at("tree"),
	} {
		if got, want := Of(dir), (Project{root, repo}); got != want {
			t.Errorf("Of(%s) = %+v, want %+v", dir, got, want)
		}
	}
}

func TestWhatAProjectHolds(t *testing.T) {
	home := gittest.Folder(t, map[string]string{"notes/old/a": "", "notes/lib/.git/HEAD": "", "notes2/a": "", ".git/HEAD": ""})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	of := func(name string) Project { return Of(filepath.Join(home, name)) }
	for _, test := range []struct {
		outer, inner string
		want         bool
	}{
		{"notes", "notes", true}, {"notes", "notes/old", true}, {"notes", "notes/lib", true}, {".", ".", true},
		{"notes/old", "notes", false}, {"notes", "notes2", false}, {".", "notes", false},
	} {
		if got := of(test.outer).Holds(of(test.inner)); got != test.want {
			t.Errorf("%s holds %s: %v", test.outer, test.inner, got)
		}
	}
}

func TestAFolderThatIsGoneStaysApart(t *testing.T) {
	gone := filepath.Join(gittest.Repo(t, map[string]string{"a": ""}), "gone")
	if got := Recorded(gone).ID; got != gone {
		t.Errorf("got %s", got)
	}
}
