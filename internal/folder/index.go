package folder

import (
	"iter"
	"slices"
	"strings"
)

// An Index finds paths by their last parts. It holds them sorted from the end backwards, without regard to ASCII case,
// so those that share an ending are neighbours. A folder's path has no final slash.
type Index []string

// NewIndex takes over paths and sorts them.
func NewIndex(paths []string) Index {
	slices.SortFunc(paths, func(a, b string) int {
		if order := compareBackwards(a, b); order != 0 {
			return order
		}
		return strings.Compare(a, b)
	})
	return slices.Compact(paths)
}

// Ending yields the paths whose last whole parts are suffix, in any letter case. One that equals suffix comes first.
func (x Index) Ending(suffix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		first, _ := slices.BinarySearchFunc(x, suffix, compareBackwards)
		for _, p := range x[first:] {
			start := len(p) - len(suffix)
			if start < 0 || compareBackwards(p[start:], suffix) != 0 || start > 0 && p[start-1] != '/' || !yield(p) {
				return
			}
		}
	}
}

// Contains reports whether the index holds exactly rel.
func (x Index) Contains(rel string) bool {
	for p := range x.Ending(rel) {
		if len(p) != len(rel) {
			break
		}
		if p == rel {
			return true
		}
	}
	return false
}

func compareBackwards(a, b string) int {
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if a[i] != b[j] {
			if order := weight(a[i]) - weight(b[j]); order != 0 {
				return order
			}
		}
	}
	return len(a) - len(b)
}

// weight puts the slash first, so that "x/a.go" sorts before "data.go" and a search for a.go can stop at the first miss.
func weight(c byte) int {
	switch {
	case c == '/':
		return -1
	case 'A' <= c && c <= 'Z':
		return int(c) + 'a' - 'A'
	default:
		return int(c)
	}
}

// Parents yields the folders above rel, nearest first, without the root.
func Parents(rel string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rel := rel; ; {
			end := strings.LastIndexByte(rel, '/')
			if end <= 0 || !yield(rel[:end]) {
				return
			}
			rel = rel[:end]
		}
	}
}

// foldersOf lists every folder above files.
func foldersOf(files []string) []string {
	var folders []string
	seen := map[string]bool{}
	for _, file := range files {
		for dir := range Parents(file) {
			if seen[dir] {
				break
			}
			seen[dir] = true
			folders = append(folders, dir)
		}
	}
	return folders
}
