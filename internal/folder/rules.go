package folder

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// dependencyFolders are ignored wherever git cannot be asked, since such a folder often has no .gitignore.
const dependencyFolders = "node_modules/\n__pycache__/\nvenv/\ntarget/\n.*/\n!.github/\n"

// rules applies ignore files where git cannot: outside a repository, inside a nested one, or to a file not yet written.
type rules struct {
	base    string // the folder whose .gitignore applies first
	prefix  string // the listed folder, from base
	matcher *gitignore.Matcher
	loaded  map[string]bool
}

func (l *Listing) newRules() *rules {
	r := &rules{base: l.base, prefix: l.prefix, matcher: gitignore.New(""), loaded: map[string]bool{}}
	if l.Status == nil {
		r.matcher.AddPatterns([]byte(dependencyFolders), strings.TrimSuffix(l.prefix, "/"))
	}
	if l.Personal {
		r.matcher.AddPatterns([]byte("/.*\n/Library/\n/AppData/\n"), "")
	}
	return r
}

func (r *rules) ignore(rel string, isDir bool) bool {
	rel = r.prefix + rel
	for _, dir := range slices.Backward(append(slices.Collect(Parents(rel)), "")) {
		if !r.loaded[dir] {
			r.loaded[dir] = true
			r.load(dir)
		}
	}
	if isDir {
		rel += "/"
	}
	return r.matcher.Match(rel)
}

func (r *rules) load(dir string) {
	root, err := os.OpenRoot(r.base)
	if err != nil {
		return
	}
	defer root.Close()
	for _, name := range []string{".git/info/exclude", ".gitignore"} {
		name = path.Join(dir, name)
		if info, err := Stat(root, name); err == nil && info.Mode().IsRegular() && info.Size() <= LargestFile {
			patterns, _ := root.ReadFile(name)
			r.matcher.AddPatterns(patterns, dir)
		}
	}
}
