package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dropOnlyTouched removes the files that git may call modified only because their filter is off, as it does a Git LFS file
// with a new time. They cannot be compared without running the filter, so they count as changed when their size has.
func (r *Repo) dropOnlyTouched(ctx context.Context, changes map[string]Entry) error {
	const perCommand = 100 // Windows has little room for arguments
	var modified []string
	for path, entry := range changes {
		if entry.Kind == Modified && !entry.Staged {
			modified = append(modified, path)
		}
	}
	for paths := range slices.Chunk(modified, perCommand) {
		filtered, err := r.filtered(ctx, paths)
		if err != nil {
			return err
		}
		if len(filtered) == 0 {
			continue
		}
		out, err := r.Output(ctx, append([]string{"ls-files", "-z", "--debug", "--"}, filtered...)...)
		if err != nil {
			return err
		}
		indexedSize := regexp.MustCompile(`([^\x00]+)\x00(?:  .*\n)*?  size: (\d+).*\n`)
		for _, match := range indexedSize.FindAllStringSubmatch(out, -1) {
			if info, err := os.Lstat(filepath.Join(r.dir, match[1])); err == nil && match[2] == strconv.FormatUint(uint64(uint32(info.Size())), 10) {
				delete(changes, match[1])
			}
		}
	}
	return nil
}

// filtered returns the paths that have a filter.
func (r *Repo) filtered(ctx context.Context, paths []string) (found []string, err error) {
	out, err := r.Output(ctx, append([]string{"check-attr", "-z", "filter", "--"}, paths...)...)
	for fields := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(fields) == 3 && fields[2] != "unspecified" && fields[2] != "unset" {
			found = append(found, fields[0])
		}
	}
	return found, err
}
