package ahead

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/git"
)

const copiedBytes = 2 << 30

// dependencies are ignored folders that checks cannot run without. They are copied, since tools write caches into them.
var dependencies = []string{"node_modules", "deps"}

// A worktree is a throwaway copy of the project. It is a repository of its own that borrows the project's objects,
// because git worktree add would write into the project's .git and run its hooks and filters.
type worktree struct {
	dir      string
	disarm   func()
	from, to *os.Root
	size     int64
}

func worktreesDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "predict-lsp", "worktrees"), err
}

func newWorktree() (*worktree, error) {
	Sweep()
	parent, err := worktreesDir()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, strconv.Itoa(os.Getpid())+"-")
	if err != nil {
		return nil, err
	}
	return &worktree{dir: dir, disarm: removeOnCrash(dir)}, nil
}

func (w *worktree) temp() string { return filepath.Join(w.dir, "tmp") }

func (w *worktree) remove() {
	removeAll(w.dir)
	w.disarm()
}

// Sweep removes the worktrees of servers that are no longer running.
func Sweep() {
	parent, err := worktreesDir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		owner, _, _ := strings.Cut(entry.Name(), "-")
		pid, err := strconv.ParseInt(owner, 10, 32)
		if err != nil {
			continue
		}
		if running, err := process.PidExists(int32(pid)); err == nil && !running {
			removeAll(filepath.Join(parent, entry.Name()))
		}
	}
}

// removeAll copes with the read-only folders that some tools leave. What still fails waits for a later Sweep.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

// fill copies in the project with its uncommitted changes, lays the draft over it, and returns the copy of the draft's root.
func (w *worktree) fill(ctx context.Context, d *Draft) (project string, err error) {
	listing := folder.List(ctx, d.root, nil)
	below := "."
	if top, _ := git.Top(listing.Dir); listing.Status != nil && top != listing.Dir {
		// A folder inside a repository may need the files above it.
		below, _ = filepath.Rel(top, listing.Dir)
		listing = folder.List(ctx, top, nil)
	}
	if listing.Capped {
		return "", errors.New("the project has too many files outside git to copy")
	}
	tree := filepath.Join(w.dir, filepath.Base(listing.Dir)+".draft")
	if err := errors.Join(os.Mkdir(tree, 0o700), os.Mkdir(w.temp(), 0o700)); err != nil {
		return "", err
	}
	if w.from, err = os.OpenRoot(listing.Dir); err != nil {
		return "", err
	}
	defer w.from.Close()
	if w.to, err = os.OpenRoot(tree); err != nil {
		return "", err
	}
	defer w.to.Close()
	if err := w.copyProject(ctx, listing); err != nil {
		return "", err
	}
	if listing.Status != nil {
		if err := git.Borrow(ctx, tree, listing.Dir, listing.Status.Head); err != nil {
			return "", err
		}
	}
	project = filepath.Join(tree, below)
	return project, d.writeInto(project)
}

func (w *worktree) copyProject(ctx context.Context, listing *folder.Listing) error {
	for rel := range listing.All() {
		var err error
		switch {
		case folder.Secret(rel):
		case !listing.Skipped(rel):
			err = w.copy(ctx, rel)
		case slices.Contains(dependencies, path.Base(rel)):
			err = fs.WalkDir(w.from.FS(), rel, func(inner string, _ fs.DirEntry, _ error) error { return w.copy(ctx, inner) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copy copies a file, or a link that stays inside the project. Anything else is left out.
func (w *worktree) copy(ctx context.Context, rel string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, err := folder.Stat(w.from, path.Dir(rel)); err != nil {
		return nil
	}
	info, err := w.from.Lstat(rel)
	if err != nil || info.IsDir() {
		return nil
	}
	if err := w.to.MkdirAll(path.Dir(rel), 0o700); err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		if target, err := w.from.Readlink(rel); err == nil && !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(path.Dir(rel), target)) {
			_ = w.to.Symlink(target, rel) // Windows may not allow it
		}
		return nil
	}
	if w.size += info.Size(); w.size > copiedBytes {
		return fmt.Errorf("the project is over the limit of %d GB for a worktree", copiedBytes>>30)
	}
	source, err := w.from.Open(rel)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := w.to.OpenFile(rel, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// writeInto applies the unsaved buffers and the draft to a copy of its project.
func (d *Draft) writeInto(project string) error {
	if err := os.MkdirAll(project, 0o700); err != nil {
		return err
	}
	for rel, text := range d.unsaved {
		if err := os.WriteFile(filepath.Join(project, rel), []byte(text), 0o600); err != nil {
			return err
		}
	}
	copied := &Draft{root: project, files: d.files}
	plan, err := copied.Fit(func(string) (string, bool) { return "", false })
	for _, file := range plan.Files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file.Path), 0o700), os.WriteFile(file.Path, []byte(file.After), 0o600))
	}
	return err
}
