package folder

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"predict-lsp/internal/project"
)

// ignoredEverywhere holds the person's own ignore rules. The library reads only those when it is given no folder that exists.
var ignoredEverywhere = sync.OnceValue(func() *gitignore.Matcher { return gitignore.New(os.DevNull) })

// Names says which files may be named to a model, without listing their folder. It is safe for concurrent use.
type Names struct {
	root string

	mu    sync.Mutex
	rules map[string]*rules // by the folder that they are for
}

// NewNames returns the judge for paths as a chat tool in the project at root spells them.
func NewNames(root string) *Names { return &Names{root: root, rules: map[string]*rules{}} }

// Public reports whether a file is neither secret nor ignored. It need not exist, and may lie in another project.
func (n *Names) Public(path string) bool {
	path = filepath.FromSlash(strings.ReplaceAll(strings.TrimPrefix(path, "file://"), `\`, "/"))
	if Secret(filepath.ToSlash(path)) {
		return false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(n.root, path)
	}
	if !filepath.IsAbs(path) {
		return true
	}
	path = project.Real(path)
	top, versioned := project.Repository(filepath.Dir(path))
	if !versioned {
		top = project.Real(n.root)
	}
	rel, err := filepath.Rel(top, path)
	if err != nil || !filepath.IsLocal(rel) {
		return true
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.rules[top] == nil {
		n.rules[top] = &rules{base: top, matcher: gitignore.New(""), loaded: map[string]bool{}}
	}
	rel = filepath.ToSlash(rel)
	return !n.rules[top].ignore(rel, false) && (!versioned || !ignoredEverywhere().Match(rel))
}
