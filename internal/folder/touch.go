package folder

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/internal/git"
)

// touchLimit is how many files Touch asks about by name.
const touchLimit = 50

// Touch returns the listing after some of its files were written, at a cost that hardly depends on the size of the repository.
// It returns nil if more may have happened, which takes a new List.
func (l *Listing) Touch(ctx context.Context, written []string) *Listing {
	if l.Status == nil || len(written) == 0 || len(written) > touchLimit || !slices.Equal(l.gitStamps, gitStampsOf(l.GitDir)) {
		return nil
	}
	stamps := map[string]Stamp{}
	for _, rel := range written {
		info, err := os.Lstat(filepath.Join(l.Dir, rel))
		if err != nil || !info.Mode().IsRegular() || !l.Contains(rel) || l.inNested(rel) ||
			l.Status.Changes[rel].From != "" || strings.HasPrefix(path.Base(rel), ".git") {
			return nil
		}
		stamps[rel] = stampOf(info, nil)
	}
	repo, err := git.Open(ctx, l.Dir)
	if err != nil {
		return nil
	}
	part, err := repo.Status(ctx, written...)
	if err != nil {
		return nil
	}
	touched, status := *l, *l.Status
	status.Changes = maps.Clone(status.Changes)
	maps.DeleteFunc(status.Changes, func(rel string, _ git.Entry) bool { return slices.Contains(written, rel) })
	maps.Copy(status.Changes, part.Changes)
	touched.Status, touched.Entries, touched.reusable = &status, slices.Clone(l.Entries), false
	for i, entry := range touched.Entries {
		if stamp, ok := stamps[entry.Path]; ok {
			touched.Entries[i].Stamp = stamp
		}
	}
	return &touched
}
