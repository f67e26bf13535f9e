package files

import (
	"context"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/text"
	"predict-lsp/internal/folder"
)

// Hints are what the caller knows about recent work.
type Hints struct {
	Edited []string  // paths that were edited, newest first, absolute or relative
	Reply  string    // text whose paths are of interest
	Since  time.Time // files saved after this count as just saved
	Except []string  // paths to leave out of the changes, such as the chat's own file
}

// A Change is a file that recent work touched or named.
type Change struct {
	Path   string // slash-separated and relative; under any root but the first, it starts with that root's name
	Status string // modified, added, deleted, renamed, or mentioned for a file that was only named
	From   string // the old path of a renamed file
	Binary bool   // its name may be completed, but is not for a language model

	// These are known for the first few changes in a repository, and are counted against HEAD.
	Added, Removed int
	Functions      []string
}

// A Snapshot is a workspace at one moment. It never changes, and its zero value is an empty workspace.
type Snapshot struct {
	Changes []Change // the most relevant first
	Repo    Repo
	views   []view
}

// Snapshot looks at the workspace now. It runs git unless it can tell that nothing changed, so keep it off the keystroke path.
func (w *Workspace) Snapshot(ctx context.Context, hints Hints) Snapshot {
	var s Snapshot
	for _, r := range w.roots {
		now, changed := r.look(ctx, w.log)
		if changed {
			r.given.Store(now.Listing)
			select {
			case r.stale <- struct{}{}:
			default:
			}
		}
		s.views = append(s.views, now)
	}
	return s.completed(ctx, hints, w.log)
}

// Latest is Snapshot for the caller that Watch has just told of a change. It goes by what was last seen, and does not look again.
func (w *Workspace) Latest(ctx context.Context, hints Hints) Snapshot {
	var s Snapshot
	for _, r := range w.roots {
		now := r.last()
		if now.Listing == nil {
			return w.Snapshot(ctx, hints)
		}
		s.views = append(s.views, now)
	}
	return s.completed(ctx, hints, w.log)
}

func (s Snapshot) completed(ctx context.Context, hints Hints, log *slog.Logger) Snapshot {
	if len(s.views) == 0 {
		return Snapshot{Changes: hintedOnly(hints)}
	}
	s.Repo = s.views[0].repo(hints.Except)
	ranked := s.rank(hints)
	for i := range s.views {
		s.views[i].describe(ctx, ranked[:min(len(ranked), describedChanges)], log)
	}
	for _, file := range ranked {
		s.Changes = append(s.Changes, file.change())
	}
	return s
}

// Has reports whether name is a file or folder of the workspace, given as an absolute path or as the last parts of one,
// in any letter case. It is also true when that cannot be told: in an ignored folder, or past the cap on listing.
// It touches no disk.
func (s Snapshot) Has(name string) bool {
	for _, v := range s.views {
		rel, exact, ok := v.relative(name)
		if ok && (rel == "." || v.holds(rel, exact) || v.Skipped(rel) || v.Capped && !v.lost(rel, exact)) {
			return true
		}
	}
	return false
}

// Lacks reports whether name, given as for Has, would be listed if it existed, and is not. An empty folder vouches for nothing.
func (s Snapshot) Lacks(name string) bool {
	if strings.HasPrefix(name, "~") || strings.HasPrefix(slashed(name), "../") || s.Has(name) {
		return false
	}
	return s.Deleted(name) || slices.ContainsFunc(s.views, func(v view) bool {
		if rel, _, inside := v.relative(name); inside && !v.Ignored(rel) {
			for range v.All() {
				return true
			}
		}
		return false
	})
}

// Deleted reports whether name, given as for Has, was seen to be deleted or renamed, and nothing else goes by it.
func (s Snapshot) Deleted(name string) bool {
	for _, v := range s.views {
		if rel, exact, ok := v.relative(name); ok && v.lost(rel, exact) {
			return !s.Has(name)
		}
	}
	return false
}

// relative spells name from the root. The result is exact unless it may be only the end of a path.
func (v view) relative(name string) (rel string, exact, ok bool) {
	if name == "" {
		return "", false, false
	}
	name = slashed(name)
	if isAbsolute(name) {
		for _, dir := range [...]string{v.root.dir, v.Dir} {
			if rel, ok := under(slashed(dir), name); ok {
				return rel, true, true
			}
		}
		return "", false, false
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	if rel, ok := under(filepath.Base(v.root.dir), name); ok && !v.holds(name, false) && !v.lost(name, false) {
		return rel, true, true
	}
	return name, false, true
}

// holds reports whether rel names something that is there, and lost whether it names something that was.
func (v view) holds(rel string, exact bool) bool {
	for found := range v.Ending(rel) {
		if !exact || len(found) == len(rel) {
			return true
		}
	}
	return false
}

func (v view) lost(rel string, exact bool) bool {
	for found := range v.gone.Ending(rel) {
		return !exact || len(found) == len(rel)
	}
	return false
}

// slashed cleans a path spelled for any platform, since a transcript may come from another.
func slashed(name string) string {
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func hasDrive(name string) bool { return len(name) > 2 && name[1] == ':' && name[2] == '/' }

func isAbsolute(name string) bool { return strings.HasPrefix(name, "/") || hasDrive(name) }

// under returns the part of name below dir. Editors and agents disagree on the letter case of Windows paths.
func under(dir, name string) (string, bool) {
	dir = strings.TrimSuffix(dir, "/")
	if len(name) < len(dir) || name[:len(dir)] != dir && (!hasDrive(name) || !strings.EqualFold(name[:len(dir)], dir)) {
		return "", false
	}
	if len(name) == len(dir) {
		return ".", true
	}
	return strings.CutPrefix(name[len(dir):], "/")
}

// hintedOnly lists the edited files when there is no folder to look them up in.
func hintedOnly(hints Hints) []Change {
	var changes []Change
	seen := map[string]bool{}
	for _, name := range hints.Edited {
		name = slashed(name)
		if folder.Secret(name) || !printable(name) {
			continue
		}
		if isAbsolute(name) || strings.HasPrefix(name, "../") {
			name = path.Base(name)
		}
		if name != "." && !seen[name] && len(changes) < listedChanges {
			seen[name] = true
			changes = append(changes, Change{Path: name, Status: "modified", Binary: text.IsBinary(name)})
		}
	}
	return changes
}
