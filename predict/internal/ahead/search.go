package ahead

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

const (
	readLines    = 400
	listedPaths  = 200
	matchedLines = 100
	longestMatch = 240
	longestReply = 16 << 10 // bytes of one tool result
)

// read returns count lines of a file, from line first. A negative first counts from the end.
func (t *tree) read(name string, first, count int) (string, error) {
	text, err := t.open(name)
	if err != nil {
		return "", err
	}
	lines := slices.Collect(strings.Lines(text))
	from := min(max(first-1, 0), len(lines))
	if first < 0 {
		from = max(len(lines)+first, 0)
	}
	if count <= 0 || count > readLines {
		count = readLines
	}
	to, size := from, 0
	for to < min(from+count, len(lines)) && (to == from || size+len(lines[to]) < longestReply-100) {
		size += len(lines[to])
		to++
	}
	excerpt := strings.Join(lines[from:to], "")
	if to < len(lines) {
		excerpt += fmt.Sprintf("[lines %d-%d of %d]", from+1, to, len(lines))
	}
	return excerpt, nil
}

func (t *tree) ls(name string) (string, error) {
	dir, paths, err := t.below(name)
	if len(paths) > 1 {
		paths = slices.DeleteFunc(paths, func(rel string) bool { return path.Dir(rel) != dir })
	}
	return t.list(paths, anyKind), err
}

// What a search for names is after.
const (
	anyKind     = ""
	filesOnly   = "f"
	foldersOnly = "d"
)

type findQuery struct {
	dir, glob, kind string
	ignoreCase      bool
	depth           int // 0 is any
}

func (t *tree) find(q findQuery) (string, error) {
	matches, err := globMatcher([]string{q.glob}, q.ignoreCase)
	if err != nil {
		return "", err
	}
	dir, paths, err := t.below(q.dir)
	return t.list(slices.DeleteFunc(paths, func(rel string) bool {
		inside := strings.TrimPrefix(rel, dir+"/")
		return !matches(rel) && !matches(inside) || q.depth > 0 && strings.Count(inside, "/") >= q.depth
	}), q.kind), err
}

// globMatcher reads globs as .gitignore does, which is also how ripgrep and most agents' tools do. With none to choose files, all are chosen.
func globMatcher(globs []string, ignoreCase bool) (func(rel string) bool, error) {
	fold := func(s string) string { return s }
	if ignoreCase {
		fold = strings.ToLower
	}
	chosen, excluded, all := gitignore.New(""), gitignore.New(""), true
	for _, glob := range globs {
		if path.IsAbs(glob) || slices.Contains(strings.Split(glob, "/"), "..") {
			return nil, fmt.Errorf("%q is refused: %w", glob, errOutside)
		}
		if glob, negated := strings.CutPrefix(fold(strings.TrimPrefix(glob, "./")), "!"); negated {
			excluded.AddPatterns([]byte(glob), "")
		} else if glob != "" {
			chosen.AddPatterns([]byte(glob), "")
			all = false
		}
	}
	return func(rel string) bool { return (all || chosen.Match(fold(rel))) && !excluded.Match(fold(rel)) }, nil
}

func (t *tree) list(paths []string, kind string) string {
	var lines []string
	for _, rel := range paths {
		isFolder, ok := t.isFolder(rel)
		if !ok || kind != anyKind && isFolder != (kind == foldersOnly) {
			continue
		}
		if len(lines) == listedPaths {
			lines = append(lines, fmt.Sprintf("[only the first %d are shown]", listedPaths))
			break
		}
		if isFolder {
			rel += "/"
		}
		lines = append(lines, rel)
	}
	return strings.Join(lines, "\n")
}

type grepQuery struct {
	pattern, dir string
	globs        []string
	namesOnly    bool
	around       int // lines shown on each side of a match
}

func (t *tree) grep(ctx context.Context, q grepQuery) (string, error) {
	pattern, err := regexp.Compile("(?m)" + q.pattern)
	if err != nil {
		return "", err
	}
	matches, err := globMatcher(q.globs, false)
	if err != nil {
		return "", err
	}
	_, paths, err := t.below(q.dir)
	if err != nil {
		return "", err
	}
	var found []string
	for _, rel := range paths {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		if !matches(rel) {
			continue
		}
		// The pattern meets only what is redacted, or it could test guesses at a secret.
		if text, err := t.text(rel); err == nil {
			found = append(found, q.excerpts(rel, t.cleared(text), pattern)...)
		}
		if len(found) > matchedLines {
			found = append(found[:matchedLines], fmt.Sprintf("[only the first %d lines are shown]", matchedLines))
			break
		}
	}
	return strings.Join(found, "\n"), nil
}

func (q grepQuery) excerpts(rel, text string, pattern *regexp.Regexp) []string {
	if !pattern.MatchString(text) {
		return nil
	}
	var found []string
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	around, next := min(max(q.around, 0), matchedLines), 0
	for i := 0; i < len(lines) && len(found) <= matchedLines; i++ {
		if !pattern.MatchString(lines[i]) {
			continue
		}
		if q.namesOnly {
			return []string{rel}
		}
		for next = max(next, i-around); next < min(i+around+1, len(lines)); next++ {
			found = append(found, fmt.Sprintf("%s:%d:%s", rel, next+1, shorten(lines[next], longestMatch)))
		}
	}
	return found
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "[cut]"
}
