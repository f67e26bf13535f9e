// Package project says which project a path belongs to, however it was reached.
package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/internal/git"
)

// A Project is a repository, or a folder that lies in none. The zero value is no project.
type Project struct {
	// Root is the working tree or the folder, spelled as it was reached. Files are read there.
	Root string
	// ID is the same through every link and every worktree: the main working tree's real path.
	// Settings and memory are kept under it.
	ID string
}

// Of returns the project that holds dir. A path of another kind of machine is a project by itself.
func Of(dir string) Project {
	if !filepath.IsAbs(dir) {
		return Project{dir, dir}
	}
	dir = filepath.Clean(dir)
	top, versioned := Repository(Real(dir))
	if !versioned {
		return Project{dir, Real(dir)}
	}
	root := top
	if spelled, ok := git.Top(dir); ok && Real(spelled) == top {
		root = spelled
	}
	return Project{root, mainTree(top)}
}

// Recorded returns the project of a folder that was noted some time ago. One that is gone keeps its old path,
// and does not become part of the repository around it.
func Recorded(dir string) Project {
	if _, err := os.Stat(dir); err != nil && filepath.IsAbs(dir) {
		return Project{filepath.Clean(dir), Real(filepath.Clean(dir))}
	}
	return Of(dir)
}

// Repository returns the top of the working tree that holds a real path. A repository of dotfiles in the home folder is none.
func Repository(dir string) (top string, ok bool) {
	if top, ok = git.Top(dir); !ok || Personal(top) {
		return "", false
	}
	return top, true
}

// mainTree follows a linked worktree back to the one that it was made from.
func mainTree(top string) string {
	own := Real(git.Dir(top))
	worktrees := filepath.Dir(own)
	if _, err := os.Stat(filepath.Join(own, "commondir")); err != nil || filepath.Base(worktrees) != "worktrees" {
		return top
	}
	common := filepath.Dir(worktrees)
	if strings.HasPrefix(filepath.Base(common), ".") { // .git, or a bare repository kept beside its worktrees
		return filepath.Dir(common)
	}
	return common
}

// Holds reports whether other is p or lies in it, as a subfolder or a nested repository does.
// The home folder holds many projects, so it holds only itself.
func (p Project) Holds(other Project) bool {
	if p.ID == "" || other.ID == "" {
		return false
	}
	isOwn := func(folder string) bool { return sameFolder(p.ID, folder) || sameFolder(p.Root, folder) }
	return p.Is(other) || slices.ContainsFunc(other.Lineage(), isOwn)
}

// Includes reports whether other is p or a part of it. A repository inside p is a project of its own.
func (p Project) Includes(other Project) bool {
	top, versioned := Repository(other.ID)
	return p.Is(other) || p.Holds(other) && (!versioned || sameFolder(top, p.ID))
}

func (p Project) isRepository() bool {
	top, versioned := Repository(p.ID)
	return versioned && filepath.IsAbs(top) && top == p.ID
}

// Above returns the folders above a project that is only a folder, nearest first, since its top may be any of them.
func (p Project) Above() []string {
	if _, err := os.Stat(p.ID); err != nil || p.isRepository() {
		return nil
	}
	return slices.DeleteFunc(Project{p.ID, p.ID}.Lineage(), func(folder string) bool { return folder == p.ID })
}

// Tops returns the folders that dir's project is known by, or can have been: a repository may have been made around dir since.
func Tops(dir string) []string {
	p := Of(dir)
	tops, root := append(p.Above(), p.ID), Real(p.Root)
	for folder := Real(dir); folder != root && Inside(root, folder); folder = filepath.Dir(folder) {
		tops = append(tops, folder)
	}
	return tops
}

// Is reports whether p and other are one project.
func (p Project) Is(other Project) bool { return sameFolder(p.ID, other.ID) }

// Lineage returns the project's folders and those above them, nearest first, up to but without the home folder.
func (p Project) Lineage() []string {
	if !filepath.IsAbs(p.ID) {
		return nil
	}
	var folders []string
	seen := map[string]bool{}
	for _, folder := range []string{p.ID, Real(p.Root), p.Root} {
		for ; !seen[folder] && !Personal(Real(folder)); folder = filepath.Dir(folder) {
			seen[folder], folders = true, append(folders, folder)
		}
	}
	return folders
}

// sameFolder asks the disk, which may ignore letter case.
func sameFolder(a, b string) bool {
	if a == b {
		return true
	}
	if !strings.EqualFold(a, b) {
		return false
	}
	first, _ := os.Stat(a) // one that cannot be read is the same as no other
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// Inside reports whether path is folder or lies below it, going by their spelling.
func Inside(folder, path string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// Real returns an absolute path with the links on its way resolved. The file need not exist.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Personal reports whether dir, which has its links resolved, is the home folder or the top of a disk.
func Personal(dir string) bool {
	return dir == filepath.Dir(dir) || dir == realHome()
}

func realHome() string {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return home
}
