package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Borrow makes dir a repository whose HEAD is the commit head of the one at lender, which may be empty before the first commit.
// It reads lender's objects in place, takes none of its configuration or hooks, and writes nothing there or among dir's files.
func Borrow(ctx context.Context, dir, lender, head string) error {
	from, err := Open(ctx, lender)
	if err != nil {
		return err
	}
	out, err := from.Output(ctx, "rev-parse", "--show-object-format", "--git-path", "objects")
	if err != nil {
		return err
	}
	format, objects, _ := strings.Cut(strings.TrimSpace(out), "\n")
	objects = resolve(lender, objects)
	if _, err := (&Repo{dir: dir}).Output(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil || head == "" {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, ".git", "objects", "info", "alternates"), []byte(filepath.ToSlash(objects)+"\n"), 0o600); err != nil {
		return err
	}
	to, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	if _, err := to.Output(ctx, "update-ref", "HEAD", head); err != nil {
		return err
	}
	_, err = to.Output(ctx, "read-tree", "HEAD")
	return err
}
