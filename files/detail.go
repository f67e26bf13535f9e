package files

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/internal/folder"
	"predict-lsp/internal/git"
)

// A detail says how a file differs from HEAD.
type detail struct {
	added, removed int
	functions      []string
}

// describe fills in the details of those files that are in this root, remembering them while its listing holds.
func (v *view) describe(ctx context.Context, files []*ranked, log *slog.Logger) {
	if v.Status == nil {
		return
	}
	known := map[string]detail{}
	v.root.mu.Lock()
	if v.root.listing == v.Listing {
		maps.Copy(known, v.root.details)
	}
	v.root.mu.Unlock()

	files = slices.DeleteFunc(slices.Clone(files), func(file *ranked) bool {
		_, uncommitted := v.Status.Changes[file.rel]
		return file.view != v || !uncommitted
	})
	unknown := slices.DeleteFunc(slices.Clone(files), func(file *ranked) bool {
		_, ok := known[file.rel]
		return ok
	})
	if err := v.compare(ctx, unknown, known); err != nil {
		log.Debug("changed lines were not counted", "folder", v.Dir, "error", err)
	}
	for _, file := range files {
		file.detail = known[file.rel]
	}

	v.root.mu.Lock()
	defer v.root.mu.Unlock()
	if v.root.listing == v.Listing {
		v.root.details = known
	}
}

// compare adds the details of files to known.
func (v *view) compare(ctx context.Context, files []*ranked, known map[string]detail) error {
	disk, err := os.OpenRoot(v.Dir)
	if err != nil {
		return err
	}
	defer disk.Close()
	texts := map[string]string{}
	var paths []string
	staged := false
	for _, file := range files {
		content, err := folder.ReadText(disk, file.rel)
		switch {
		case err != nil && (file.Kind != git.Deleted || text.IsBinary(file.rel)), file.Untracked && file.Kind == git.Renamed:
			known[file.rel] = detail{}
		case file.Kind == git.Added:
			lines := linesOf(content)
			known[file.rel] = detailOf(file.rel, lines, []git.Hunk{{Line: 1, Added: len(lines)}})
		default:
			texts[file.rel], staged = content, staged || file.Staged || file.From != ""
			paths = append(paths, file.rel)
			if file.From != "" {
				paths = append(paths, file.From)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	repo, err := git.Open(ctx, v.Dir)
	if err != nil {
		return err
	}
	hunks, err := repo.Hunks(ctx, paths, staged)
	if err != nil {
		return err
	}
	for rel, text := range texts {
		known[rel] = detailOf(rel, linesOf(text), hunks[rel])
	}
	return nil
}

func linesOf(text string) []string {
	return slices.Collect(strings.Lines(strings.TrimPrefix(text, "\ufeff")))
}

func detailOf(rel string, lines []string, hunks []git.Hunk) detail {
	d := detail{functions: changedFunctions(rel, lines, hunks)}
	for _, hunk := range hunks {
		d.added += hunk.Added
		d.removed += len(hunk.Removed)
	}
	return d
}
