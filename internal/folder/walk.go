package folder

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// walkLimit is how many entries a listing looks at itself. In a larger repository git supplies the rest.
const walkLimit = 10_000

// An Entry is a file or folder found on disk.
type Entry struct {
	Path    string
	Type    fs.FileMode
	Ignored bool
	Stamp   // of a regular file that is not ignored
}

// A Stamp changes when a file does.
type Stamp struct {
	Modified int64 // Unix nanoseconds
	Size     int64
}

func stampOf(info fs.FileInfo, err error) Stamp {
	if err != nil {
		return Stamp{}
	}
	return Stamp{Modified: info.ModTime().UnixNano(), Size: info.Size()}
}

// walk lists the folder breadth first, without entering links or ignored folders, and reports whether that was all.
func (l *Listing) walk(ctx context.Context) (entries []Entry, complete bool) {
	rules := l.newRules()
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		// Entering the folders of a home makes macOS ask the person for permission.
		if len(entries) >= walkLimit || ctx.Err() != nil || l.Personal && dir != "" {
			return entries, false
		}
		askGit := l.Status != nil && !l.inNested(dir+"/x")
		for _, child := range readDir(filepath.Join(l.Dir, dir), walkLimit-len(entries)) {
			if child.Name() == ".git" {
				continue
			}
			entry := Entry{Path: path.Join(dir, child.Name()), Type: child.Type()}
			entry.Ignored = l.ignoredByGit[entry.Path] || !askGit && rules.ignore(entry.Path, child.IsDir())
			switch {
			case entry.Ignored:
			case child.IsDir():
				queue = append(queue, entry.Path)
			case entry.Type.IsRegular():
				entry.Stamp = stampOf(child.Info())
			}
			entries = append(entries, entry)
		}
	}
	return entries, len(entries) < walkLimit
}

// readDir treats a folder that cannot be read as empty.
func readDir(dir string, limit int) []fs.DirEntry {
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	children, _ := file.ReadDir(limit)
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return children
}
