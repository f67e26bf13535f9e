package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A Hunk is one run of changed lines.
type Hunk struct {
	Line    int // in the new text, from 1: the first added line, or the line before a pure removal
	Added   int
	Removed []string
}

// Hunks compares files in the working tree with HEAD. Give both paths of a renamed file; the result has its new one.
// Unless some are staged, the index stands in for HEAD: older git takes seconds to find a few paths in a large commit.
func (r *Repo) Hunks(ctx context.Context, paths []string, staged bool) (map[string][]Hunk, error) {
	command := []string{"diff-files"}
	if staged {
		command = []string{"diff-index", "HEAD"}
	}
	options := []string{"--patch", "--unified=0", "--find-renames", "--relative", "--no-prefix"}
	out, err := r.Output(ctx, slices.Concat(command, options, NoDiffPrograms(), []string{"--"}, paths)...)
	if err != nil {
		return nil, err
	}
	hunks := map[string][]Hunk{}
	var path string
	var inHeader bool
	for line := range strings.SplitSeq(out, "\n") {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHeader = true
		case strings.HasPrefix(line, "@@ "):
			inHeader = false
			hunks[path] = append(hunks[path], parseHunk(line))
		case inHeader:
			if (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && line[4:] != "/dev/null" {
				path = unquote(line[4:])
			}
		case strings.HasPrefix(line, "-"):
			last := &hunks[path][len(hunks[path])-1]
			last.Removed = append(last.Removed, line[1:])
		}
	}
	return hunks, nil
}

// parseHunk reads a header such as "@@ -3,2 +4,5 @@", where a count left out is 1.
func parseHunk(header string) Hunk {
	start, count, counted := strings.Cut(strings.Fields(header)[2][1:], ",")
	hunk := Hunk{Added: 1}
	hunk.Line, _ = strconv.Atoi(start)
	if counted {
		hunk.Added, _ = strconv.Atoi(count)
	}
	return hunk
}

func unquote(path string) string {
	path = strings.TrimSuffix(path, "\t")
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
