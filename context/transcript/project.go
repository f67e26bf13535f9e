package transcript

import (
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/internal/git"
)

// A project is the folders in which the agent that opened an editor may have been started.
type project struct {
	root    string
	top     string   // of its repository; empty without one
	parents []string // root and the folders above it, up to its repository's top
	below   bool     // folders below root count too
	names   []string // those folders as agents spell them in the names of their own
}

func newProject(root string) project {
	if root == "" {
		return project{}
	}
	given, _ := filepath.Abs(root)
	p := project{root: resolved(given), names: []string{spelling(given)}}
	// The home folder and those above it hold many projects, so they match only themselves.
	home := resolved(homeFolder())
	shared := func(folder string) bool { return folder == filepath.Dir(folder) || within(folder, home) }
	p.below = !shared(p.root)
	p.top, _ = git.Top(p.root)
	for folder := p.root; ; folder = filepath.Dir(folder) {
		p.parents = append(p.parents, folder)
		p.names = append(p.names, spelling(folder))
		if folder == p.top || shared(filepath.Dir(folder)) {
			return p
		}
	}
}

func (p project) includes(cwd string) bool {
	if p.below && within(p.root, cwd) {
		top, _ := git.Top(cwd)
		return top == p.top // a repository inside it is another project, with settings of its own
	}
	return slices.ContainsFunc(p.parents, func(parent string) bool { return samePath(parent, cwd) })
}

// mayBeNamed reports whether an agent's folder of this name could hold the project's logs. The logs themselves settle it.
func (p project) mayBeNamed(name string) bool {
	name = spelling(name)
	return slices.ContainsFunc(p.names, func(known string) bool {
		const kept = 100 // Claude Code shortens a long name
		return strings.HasPrefix(name, known[:min(len(known), kept)])
	})
}

// spelling keeps the part of a path that survives every agent's way of making a name of it.
func spelling(path string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(path))
}

// within reports whether path is folder or lies below it.
func within(folder, path string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// samePath ignores letter case where the platform does.
func samePath(a, b string) bool {
	rest, err := filepath.Rel(a, b)
	return err == nil && rest == "."
}
