package files

import (
	"maps"
	"slices"

	"predict-lsp/internal/git"
)

// A Repo is the state of the repository that holds the primary folder. Its zero value says that there is none, or that git did not answer.
type Repo struct {
	Present bool
	git.Refs
	Dirty     int      // uncommitted files that could be listed as changes, so not the chat's own
	Conflicts []string // files with unresolved conflicts
}

// OnDefault reports whether the default branch is checked out.
func (r Repo) OnDefault() bool { return r.Branch != "" && r.Branch == r.Default }

func (v view) repo(except []string) Repo {
	if v.Status == nil {
		return Repo{}
	}
	repo := Repo{Present: true, Refs: v.Refs}
	repo.Branches = slices.DeleteFunc(slices.Clone(repo.Branches), func(name string) bool { return !printable(name) })
	if !printable(repo.Branch + repo.Default) {
		repo.Branch, repo.Default = "", ""
	}
	changes := maps.Clone(v.Status.Changes)
	for _, name := range except {
		if rel, _, ok := v.relative(name); ok {
			delete(changes, rel)
		}
	}
	for rel, change := range changes {
		if !listable(rel) {
			continue
		}
		repo.Dirty++
		if change.Conflicted {
			repo.Conflicts = append(repo.Conflicts, rel)
		}
	}
	slices.Sort(repo.Conflicts)
	return repo
}
