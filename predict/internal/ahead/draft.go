package ahead

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"predict-lsp/internal/folder"
)

// A Draft is a prepared turn. It never changes, and nothing in it has touched the project.
type Draft struct {
	Prompt string
	Reply  string // the model's closing words, redacted
	Check  Check

	root    string
	files   map[string]revision
	unsaved map[string]string // the buffers that it was made on
}

// Paths lists the files the draft changes.
func (d *Draft) Paths() []string { return slices.Sorted(maps.Keys(d.files)) }

// Label sums the draft up, such as "draft: 2 files, +14 -3, tests pass".
func (d *Draft) Label() string {
	if len(d.files) == 0 {
		return "draft: a reply, no edits"
	}
	var added, removed int
	for _, file := range d.files {
		a, r := countLines(file.before, file.after)
		added, removed = added+a, removed+r
	}
	noun := "files"
	if len(d.files) == 1 {
		noun = "file"
	}
	label := fmt.Sprintf("draft: %d %s, +%d -%d", len(d.files), noun, added, removed)
	if d.Check.Verdict != "" {
		label += ", " + string(d.Check.Verdict)
	}
	return label
}

func countLines(before, after string) (added, removed int) {
	count := func(text string) int { return len(slices.Collect(strings.Lines(text))) }
	for _, edit := range udiff.Lines(before, after) {
		added, removed = added+count(edit.New), removed+count(before[edit.Start:edit.End])
	}
	return added, removed
}

func unified(files map[string]revision) string {
	var diff strings.Builder
	for _, rel := range slices.Sorted(maps.Keys(files)) {
		file, from := files[rel], "a/"+rel
		if file.created {
			from = "/dev/null"
		}
		// The edits were just made from this text, so they apply.
		patch, _ := udiff.ToUnified(from, "b/"+rel, file.before, udiff.Lines(file.before, file.after), udiff.DefaultContextLines)
		diff.WriteString(patch)
	}
	return diff.String()
}

// A Plan is a draft fitted to the files as they are now.
type Plan struct {
	Files   []FileEdit
	Diff    string // unified
	Changes string // such as "a.go (+2 -1), b.go (+1 -0); tests pass"
}

// A FileEdit is the change to one file. Its texts have the file's own line endings and, as in an editor, no byte order mark.
type FileEdit struct {
	Path          string // absolute
	Create        bool
	Before, After string
	Edits         []udiff.Edit // of Before, in order
}

// errConflict means that a file has changed where the draft changes it.
var errConflict = errors.New("changed since the draft was made")

// Fit replays the draft on the current text of its files: what unsaved returns for an absolute path, or else what is on disk.
// It fails unless every file fits.
func (d *Draft) Fit(unsaved func(path string) (string, bool)) (Plan, error) {
	disk, err := os.OpenRoot(d.root)
	if err != nil {
		return Plan{}, err
	}
	defer disk.Close()
	var plan Plan
	fitted, replayed := map[string]revision{}, false
	for _, rel := range d.Paths() {
		file, absolute := d.files[rel], filepath.Join(d.root, rel)
		current, err := folder.ReadText(disk, rel)
		absent := errors.Is(err, fs.ErrNotExist)
		if absent && !file.created || err != nil && !absent {
			return Plan{}, fmt.Errorf("%s %w: %w", rel, errConflict, err)
		}
		if text, open := unsaved(absolute); open && (!absent || strings.TrimSpace(text) != "") {
			current = text
		}
		current = strings.TrimPrefix(current, byteOrderMark)
		after, exact, ok := file.replay(plain(current))
		if !ok || !utf8.ValidString(current) {
			return Plan{}, fmt.Errorf("%s %w", rel, errConflict)
		}
		replayed = replayed || !exact
		if after != plain(current) || absent {
			fitted[rel] = revision{before: plain(current), after: after, created: absent}
			edits := editsTo(current, after)
			written, _ := udiff.Apply(current, edits)
			plan.Files = append(plan.Files, FileEdit{Path: absolute, Create: absent, Before: current, After: written, Edits: edits})
		}
	}
	plan.Diff, plan.Changes = unified(fitted), d.changes(fitted, replayed)
	return plan, nil
}

// replay merges the revision with whatever else turned its first text into current. exact means that nothing did.
func (r revision) replay(current string) (after string, exact, ok bool) {
	if unended := func(text string) bool { return text != "" && !strings.HasSuffix(text, "\n") }; unended(r.before) && !unended(current) {
		// Neovim reports a final newline whether or not the file has one.
		if r.before += "\n"; unended(r.after) {
			r.after += "\n"
		}
	}
	if current == r.before || current == r.after {
		return r.after, current == r.before, true
	}
	ours, theirs := udiff.Lines(r.before, r.after), udiff.Lines(r.before, current)
	for _, a := range ours {
		// Merge would keep both of two insertions at one place, though they may well do the same job.
		if slices.ContainsFunc(theirs, func(b udiff.Edit) bool { return a != b && a.Start == b.Start && a.End == b.End }) {
			return "", false, false
		}
	}
	merged, ok := udiff.Merge(ours, theirs)
	if !ok {
		return "", false, false
	}
	after, err := udiff.Apply(r.before, merged)
	return after, false, err == nil
}

// editsTo returns the edits that make current read as after, which is plain, and leave the ending of every other line alone.
func editsTo(current, after string) []udiff.Edit {
	offsets := map[int]int{0: 0} // of each line's end, from the plain text to current
	at, plainAt := 0, 0
	for line := range strings.Lines(current) {
		at, plainAt = at+len(line), plainAt+len(line)-strings.Count(line, "\r\n")
		offsets[plainAt] = at
	}
	mostlyCRLF := 2*strings.Count(current, "\r\n") > strings.Count(current, "\n")
	edits := udiff.Lines(strings.ReplaceAll(current, "\r\n", "\n"), after)
	for i, edit := range edits {
		edits[i].Start, edits[i].End = offsets[edit.Start], offsets[edit.End]
		if mostlyCRLF {
			edits[i].New = strings.ReplaceAll(edit.New, "\n", "\r\n")
		}
	}
	return edits
}

const notedFiles = 8

func (d *Draft) changes(files map[string]revision, replayed bool) string {
	var changes []string
	for i, rel := range slices.Sorted(maps.Keys(files)) {
		if i == notedFiles {
			changes = append(changes, fmt.Sprintf("and %d more", len(files)-i))
			break
		}
		added, removed := countLines(files[rel].before, files[rel].after)
		changes = append(changes, fmt.Sprintf("%s (+%d -%d)", rel, added, removed))
	}
	summary := strings.Join(changes, ", ")
	// A pass says nothing about text that has changed since.
	if d.Check.Verdict == Failed || d.Check.Verdict == Passed && !replayed {
		summary += "; " + string(d.Check.Verdict)
	}
	return summary
}
