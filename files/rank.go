package files

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/internal/folder"
	"predict-lsp/internal/git"
)

const (
	listedChanges    = 30
	describedChanges = 5
	weighedHints     = 200
	weighedChanges   = 5000             // uncommitted files looked at, in one root
	bulkSave         = 50               // more unchanged files than this with new times are a checkout, not someone's work
	lately           = 10 * time.Minute // stands in for Hints.Since
)

// What each piece of evidence adds to a file's score. Between equal scores, the newer file comes first.
const (
	newestEditScore  = 4.0 // the nth newest edit gets an nth of it, on top of editScore
	editScore        = 1.0
	savedScore       = 4.0
	uncommittedScore = 2.0
	mentionScore     = 1.5
	generatedShare   = 0.2 // lock files and binaries change along with the files that matter
)

var lockFiles = []string{"go.sum", "package-lock.json", "pnpm-lock.yaml"}

// A ranked file is a Change in the making.
type ranked struct {
	view   *view
	disk   *os.Root // open only while ranking
	rel    string
	binary bool
	git.Entry
	detail
	score    float64
	modified time.Time
}

func (f *ranked) change() Change {
	c := Change{Path: f.view.root.prefix + f.rel, Status: cmp.Or(string(f.Kind), "mentioned"), Added: f.added, Removed: f.removed, Functions: f.functions, Binary: f.binary}
	if f.From != "" {
		c.From = f.view.root.prefix + f.From
	}
	return c
}

// A ranking gathers the evidence about one root.
type ranking struct {
	view  *view
	disk  *os.Root
	files map[string]*ranked // nil for one that may not be listed
}

func (s Snapshot) rank(hints Hints) []*ranked {
	var rankings []*ranking
	for i := range s.views {
		disk, err := os.OpenRoot(s.views[i].Dir)
		if err != nil {
			continue
		}
		defer disk.Close()
		r := &ranking{view: &s.views[i], disk: disk, files: map[string]*ranked{}}
		r.weighUncommitted()
		r.weighSaved(hints.Since)
		rankings = append(rankings, r)
	}
	for i, file := range lookUp(rankings, hints.Edited) {
		file.score += editScore + newestEditScore/float64(i+1)
		file.Kind = cmp.Or(file.Kind, git.Modified)
	}
	for _, file := range lookUp(rankings, text.Paths(hints.Reply)) {
		file.score += mentionScore
	}
	for _, file := range lookUp(rankings, hints.Except) {
		file.score = 0
	}

	var all []*ranked
	seen := map[string]bool{} // one root may lie inside another
	for _, r := range rankings {
		for rel, file := range r.files {
			whole := slashed(r.view.Dir) + "/" + rel
			if file != nil && file.score > 0 && !seen[whole] {
				if text.IsBinary(rel) || path.Ext(rel) == ".lock" || slices.Contains(lockFiles, path.Base(rel)) {
					file.score *= generatedShare
				}
				all = append(all, file)
			}
			seen[whole] = true
		}
	}
	slices.SortStableFunc(all, func(a, b *ranked) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.modified.Compare(a.modified), strings.Compare(a.rel, b.rel))
	})
	all = all[:min(len(all), listedChanges)]
	for _, file := range all {
		file.binary = text.IsBinary(file.rel) || file.Kind != git.Deleted && folder.StartsBinary(file.disk, file.rel)
	}
	return all
}

// file returns the record of rel, or nil if it is not a file that may be listed.
func (r *ranking) file(rel string) *ranked {
	if file, ok := r.files[rel]; ok {
		return file
	}
	r.files[rel] = nil
	file := &ranked{view: r.view, disk: r.disk, rel: rel}
	info, err := folder.Stat(r.disk, rel)
	switch {
	case err == nil && info.Mode().IsRegular():
		file.modified = info.ModTime()
	case os.IsNotExist(err) && r.view.gone.Contains(rel):
		file.Kind = git.Deleted
	default:
		return nil
	}
	if !listable(rel) || r.view.Ignored(rel) { // after the look, as most names in a reply are no file and these take longer
		return nil
	}
	r.files[rel] = file
	return file
}

func (r *ranking) weighUncommitted() {
	if r.view.Status == nil {
		return
	}
	changes := r.view.Status.Changes
	// Tracked files go first, so that a heap of untracked ones cannot crowd them out.
	var tracked, untracked []string
	for _, rel := range slices.Sorted(maps.Keys(changes)) {
		if changes[rel].Untracked {
			untracked = append(untracked, rel)
		} else {
			tracked = append(tracked, rel)
		}
	}
	for _, rel := range slices.Concat(tracked, untracked)[:min(len(changes), weighedChanges)] {
		if from := changes[rel].From; from != "" && !listable(from) {
			r.files[rel] = nil // a secret under a new name
		} else if file := r.file(rel); file != nil {
			file.Entry, file.score = changes[rel], uncommittedScore
		}
	}
	r.pairMoves(tracked, untracked)
}

func (r *ranking) weighSaved(since time.Time) {
	// With no time to go by, a committed file's new stamp says little: the repository may just have been cloned.
	trustStamps := !since.IsZero() || r.view.Status == nil
	if since.IsZero() {
		since = time.Now().Add(-lately)
	}
	var stamped []folder.Entry
	for _, entry := range r.view.Entries {
		if trustStamps && entry.Modified > since.UnixNano() {
			stamped = append(stamped, entry)
		}
	}
	if len(stamped) > bulkSave && r.view.Status != nil {
		stamped = nil
	}
	slices.SortStableFunc(stamped, func(a, b folder.Entry) int { return cmp.Compare(b.Modified, a.Modified) })
	for _, entry := range stamped[:min(len(stamped), bulkSave)] {
		r.file(entry.Path)
	}
	for _, rel := range r.view.saved {
		r.file(rel)
	}
	for _, file := range r.files {
		if file != nil && file.modified.After(since) {
			file.score += savedScore
			file.Kind = cmp.Or(file.Kind, git.Modified)
		}
	}
}

// lookUp returns the files that names stand for, each once.
func lookUp(rankings []*ranking, names []string) []*ranked {
	var files []*ranked
	for _, name := range names[:min(len(names), weighedHints)] {
		var best *ranked
		for _, r := range rankings {
			if file := r.named(name); file != nil && (best == nil || file.score > best.score) {
				best = file
			}
		}
		if best != nil && !slices.Contains(files, best) {
			files = append(files, best)
		}
	}
	return files
}

// named resolves a path or the end of one. Of several files with that ending, only one that changed can be meant.
func (r *ranking) named(name string) *ranked {
	rel, exact, ok := r.view.relative(name)
	if !ok {
		return nil
	}
	if file := r.file(rel); file != nil || exact {
		return file
	}
	var matches []string
	var changed *ranked
	for match := range r.view.Ending(rel) {
		matches = append(matches, match)
		if file := r.files[match]; file != nil && file.score > 0 && (changed == nil || file.modified.After(changed.modified)) {
			changed = file
		}
	}
	if len(matches) == 1 {
		return r.file(matches[0])
	}
	return changed
}

func listable(rel string) bool { return !folder.Secret(rel) && !scratch(rel) && printable(rel) }

// printable keeps out names that could carry escape sequences to a screen, or new lines into a model's brief.
func printable(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) })
}

// scratch reports whether rel is an editor's or a chat tool's own working file.
func scratch(rel string) bool {
	name := path.Base(rel)
	return slices.Contains([]string{".swp", ".swo", ".swx", ".tmp", ".crswap", ".bck", ".DS_Store"}, path.Ext(name)) ||
		name == "4913" || strings.HasSuffix(name, "~") || strings.HasSuffix(name, "___") || strings.Contains(name, ".tmp.") ||
		strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "#") ||
		strings.HasPrefix(rel, ".aider") || strings.HasPrefix(rel, ".specstory/")
}
