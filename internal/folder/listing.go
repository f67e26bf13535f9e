// Package folder says what one project folder holds, and which of it may be read.
// Paths are slash-separated and relative to the folder.
package folder

import (
	"context"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/internal/git"
	"predict-lsp/internal/project"
)

// A Listing is a folder at one moment. It never changes.
type Listing struct {
	Dir      string      // with links resolved
	GitDir   string      // empty outside a repository
	Status   *git.Status // nil where git did not answer
	Refs     git.Refs    // known with Status
	GitErr   error       // why it did not, in a repository
	Personal bool        // it is the home folder or the top of a disk, of which only the first level is listed
	Entries  []Entry     // the shallowest first
	Walked   bool        // Entries is everything
	Capped   bool        // there may be files that Ending does not know

	base, prefix string // see rules
	tracked      Index  // shared between listings until git's index changes
	submodules   []string
	found        Index           // everything else, ignored names included
	missing      map[string]bool // tracked, but not on disk
	ignoredByGit map[string]bool
	ignored      map[string]bool // those, and what the walk found to be ignored
	nested       map[string]bool // submodules and other repositories, about which git says nothing
	gitStamps    []Stamp         // of git.StateFiles
	refsSettled  bool            // the same gitStamps prove that no branch moved
	reusable     bool            // a walk that finds the same stamps proves that nothing changed
}

// List looks at dir. If nothing changed since previous, which may be nil, it returns previous and has not run git.
// A folder that does not exist is empty.
func List(ctx context.Context, dir string, previous *Listing) *Listing {
	started := time.Now()
	dir = project.Real(dir)
	l := &Listing{Dir: dir, base: dir, Personal: project.Personal(dir)}
	if top, ok := project.Repository(dir); ok {
		l.GitDir, l.base = git.Dir(top), top
		if rel, _ := filepath.Rel(top, dir); rel != "." {
			l.prefix = filepath.ToSlash(rel) + "/"
		}
		l.gitStamps = gitStampsOf(l.GitDir)
	}
	if previous != nil && previous.reusable && previous.Dir == dir && slices.Equal(previous.gitStamps, l.gitStamps) {
		if entries, _ := previous.walk(ctx); slices.Equal(entries, previous.Entries) {
			return previous
		}
	}
	if l.GitDir != "" {
		l.GitErr = l.askGit(ctx, previous)
	}
	entries, complete := l.walk(ctx)
	l.Entries, l.Walked = entries, complete
	l.Capped = !complete && (l.Status == nil || len(l.nested) > 0)
	fresh := func(s Stamp) bool { return s.freshAt(started) }
	settled := l.GitErr == nil && ctx.Err() == nil && !slices.ContainsFunc(l.gitStamps, fresh)
	l.refsSettled = settled && l.Status != nil
	l.reusable = settled && complete && !slices.ContainsFunc(entries, func(e Entry) bool { return fresh(e.Stamp) })
	l.index()
	return l
}

func gitStampsOf(gitDir string) []Stamp {
	var stamps []Stamp
	for _, file := range git.StateFiles(gitDir) {
		stamps = append(stamps, stampOf(os.Stat(file)))
	}
	return stamps
}

func (l *Listing) askGit(ctx context.Context, previous *Listing) error {
	repo, err := git.Open(ctx, l.Dir)
	if err != nil {
		return err
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(status.Ignored, "./") {
		// The person opened a folder that the repository around it disowns, so it stands alone.
		l.base, l.prefix = l.Dir, ""
		return nil
	}
	if previous != nil && previous.Status != nil && previous.Dir == l.Dir && previous.gitStamps[0] == l.gitStamps[0] {
		l.tracked, l.submodules = previous.tracked, previous.submodules
	} else {
		files, submodules, err := repo.Tracked(ctx)
		if err != nil {
			return err
		}
		l.tracked, l.submodules = NewIndex(append(files, foldersOf(files)...)), submodules
	}
	if previous != nil && previous.refsSettled && previous.Dir == l.Dir && slices.Equal(previous.gitStamps, l.gitStamps) {
		l.Refs = previous.Refs
	} else if l.Refs, err = repo.Refs(ctx, l.GitDir, status); err != nil {
		return err
	}
	l.Status, l.ignoredByGit, l.nested = &status, map[string]bool{}, map[string]bool{}
	for _, rel := range status.Ignored {
		l.ignoredByGit[strings.TrimSuffix(rel, "/")] = true
	}
	for _, rel := range l.submodules {
		l.nested[rel] = true
	}
	for rel := range status.Changes {
		if dir, ok := strings.CutSuffix(rel, "/"); ok {
			l.nested[dir] = true
			delete(status.Changes, rel)
		}
	}
	return nil
}

// freshAt reports whether another write at that moment could leave the stamp as it is. File clocks tick coarsely.
func (s Stamp) freshAt(moment time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Modified%int64(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT, HFS+ and some network disks
	}
	return s.Modified > moment.Add(-tick).UnixNano()
}

func (l *Listing) index() {
	found := slices.Collect(maps.Keys(l.ignoredByGit))
	l.ignored = map[string]bool{}
	maps.Copy(l.ignored, l.ignoredByGit)
	for _, entry := range l.Entries {
		if entry.Ignored {
			l.ignored[entry.Path] = true
		}
		if !l.tracked.Contains(entry.Path) {
			found = append(found, entry.Path)
		}
	}
	l.missing = map[string]bool{}
	if l.Status != nil {
		for rel, change := range l.Status.Changes {
			if change.Untracked {
				found = append(found, rel)
			} else if change.Kind == git.Deleted {
				l.markMissing(rel)
			}
		}
	}
	l.found = NewIndex(append(found, foldersOf(found)...))
}

func (l *Listing) markMissing(rel string) {
	l.missing[rel] = true
	for dir := range Parents(rel) {
		if l.missing[dir] {
			return
		}
		if _, err := os.Lstat(filepath.Join(l.Dir, dir)); err == nil {
			return
		}
		l.missing[dir] = true
	}
}

// Ending yields the files and folders, ignored and secret ones too, whose last whole parts are suffix in any letter case.
func (l *Listing) Ending(suffix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rel := range l.tracked.Ending(suffix) {
			if !l.missing[rel] && !yield(rel) {
				return
			}
		}
		l.found.Ending(suffix)(yield)
	}
}

// Contains reports whether exactly rel was there.
func (l *Listing) Contains(rel string) bool {
	return l.tracked.Contains(rel) && !l.missing[rel] || l.found.Contains(rel)
}

// All yields everything that Contains knows, in no useful order.
func (l *Listing) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, rel := range l.tracked {
			if !l.missing[rel] && !yield(rel) {
				return
			}
		}
		slices.Values(l.found)(yield)
	}
}

// Skipped reports whether rel is, or lies in, something that was found to be ignored. It touches no disk.
func (l *Listing) Skipped(rel string) bool {
	return l.ignored[rel] || below(rel, l.ignored)
}

// Ignored reports whether the ignore rules cover rel, which need not exist. It may read ignore files.
func (l *Listing) Ignored(rel string) bool {
	if l.Skipped(rel) {
		return true
	}
	return !l.Contains(rel) && !l.missing[rel] && l.newRules().ignore(rel, false)
}

func (l *Listing) inNested(rel string) bool { return below(rel, l.nested) }

func below(rel string, folders map[string]bool) bool {
	for dir := range Parents(rel) {
		if folders[dir] {
			return true
		}
	}
	return false
}

// Lacks yields the paths of an earlier listing that are no longer there.
func (l *Listing) Lacks(earlier *Listing) iter.Seq[string] {
	suspects := earlier.All()
	if l.Status != nil && earlier.Status != nil && earlier.gitStamps[0] == l.gitStamps[0] {
		// The same files are tracked, so there is no need to look each one up.
		suspects = slices.Values(slices.AppendSeq(slices.Clone(earlier.found), maps.Keys(l.missing)))
	}
	return func(yield func(string) bool) {
		for rel := range suspects {
			if !l.Contains(rel) && !earlier.Skipped(rel) && !yield(rel) {
				return
			}
		}
	}
}
