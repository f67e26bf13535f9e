package files

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/internal/folder"
)

const (
	settleTime = 150 * time.Millisecond
	restFactor = 5 // after a look, the watcher rests this many times as long, so constant saves cannot keep it busy

	// Files that are written again and again, such as a log, are looked at ever more rarely.
	backOffFactor  = 4
	longestBackOff = 10 * time.Second
	idleFactor     = 100 // the back-off may also grow to this many times a look
)

// Watch starts watching in the background, the first time it is called. A burst of saves, or a commit, checkout or push, calls
// changed once. Ignored files and git's own bookkeeping never do. changed must not call Close.
func (w *Workspace) Watch(changed func()) {
	w.watch.Do(func() {
		for _, r := range w.roots {
			w.watchers.Go(func() {
				defer func() {
					if cause := recover(); cause != nil {
						w.log.Error("watching stopped", "folder", r.dir, "panic", cause)
					}
				}()
				events, err := fsnotify.NewWatcher()
				if err != nil {
					w.log.Warn("saves will be noticed only when a turn ends", "folder", r.dir, "error", err)
					return
				}
				defer events.Close()
				(&watcher{root: r, log: w.log, events: events, changed: changed}).run(w.lifetime)
			})
		}
	})
}

// A watcher follows one root. It watches folders, because saving by rename ends the watch on a file.
type watcher struct {
	root    *root
	log     *slog.Logger
	events  *fsnotify.Watcher
	changed func()

	seen       view
	disputed   *folder.Listing // what a snapshot saw, if that was something else
	pending    map[string]bool // paths with events since the last look
	overflow   bool            // events were lost
	thorough   bool            // more than the files in pending may have changed
	gitFolders []string        // those that are watched
	repeating  map[string]bool // the files that the last looks found saved
}

func (w *watcher) run(ctx context.Context) {
	w.pending = map[string]bool{}
	w.seen, _ = w.root.look(ctx, w.log)
	var due <-chan time.Time
	var looked time.Time
	rest, backOff := settleTime, settleTime
	// A file saved in a folder before its watch began raises no event, so new watches are followed by another look.
	w.thorough = w.placeWatches()
	for urgent, waiting := w.thorough, false; ; {
		if urgent && (due == nil || waiting) {
			due, waiting = time.After(max(settleTime, rest-time.Since(looked))), false
		} else if due == nil && len(w.pending) > 0 {
			due, waiting = time.After(backOff-time.Since(looked)), true
		}
		urgent = false
		select {
		case <-ctx.Done():
			return
		case event := <-w.events.Events:
			if due == nil && time.Since(looked) > backOff {
				w.repeating = nil
			}
			urgent = w.note(event)
		case err := <-w.events.Errors:
			urgent = errors.Is(err, fsnotify.ErrEventOverflow)
			w.overflow = w.overflow || urgent
			w.log.Debug("watching", "folder", w.root.dir, "error", err)
		case <-w.root.stale:
			// The folder may be back after being deleted, or have changed between a snapshot and our own first look.
			if given := w.root.given.Load(); differ(given, w.seen.Listing) {
				w.disputed = given
			}
			urgent = w.disputed != nil || len(w.events.WatchList()) == 0
			w.thorough = w.thorough || urgent
		case <-due:
			if due = nil; !waiting && w.onlyRepeats() {
				continue // the news was a temporary file, as when saving by rename
			}
			if w.onlyRepeats() {
				backOff *= backOffFactor
			} else {
				backOff = settleTime * backOffFactor
			}
			started := time.Now()
			changed := w.catchUp(ctx)
			w.thorough = w.placeWatches()
			urgent, looked = w.thorough, time.Now()
			took := looked.Sub(started)
			rest, backOff = restFactor*took, min(max(backOff, restFactor*took), max(longestBackOff, idleFactor*took))
			if changed && ctx.Err() == nil {
				w.changed()
			}
		}
	}
}

// note records an event, and reports whether it calls for a look without waiting out the back-off.
func (w *watcher) note(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod {
		return false
	}
	if slices.Contains(w.gitFolders, filepath.Dir(event.Name)) {
		moved := w.movesRefs(event)
		w.thorough = w.thorough || moved
		return moved
	}
	rel, ok := under(slashed(w.seen.Dir), slashed(event.Name))
	if !ok || w.seen.Skipped(rel) || !listable(rel) {
		w.thorough = w.thorough || rel == ".git"
		return rel == ".git"
	}
	if len(w.pending) < rememberedPaths {
		w.pending[rel] = true
	} else {
		w.overflow = true
	}
	return !w.repeating[rel] || event.Has(fsnotify.Remove|fsnotify.Rename)
}

// movesRefs tells a commit, checkout or push from git's bookkeeping.
func (w *watcher) movesRefs(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	if filepath.Dir(event.Name) == w.seen.GitDir {
		return name == "HEAD" || name == "logs" || name == "config" || strings.HasPrefix(name, "rebase-") || name == "MERGE_HEAD"
	}
	return !strings.HasSuffix(name, ".lock")
}

// onlyRepeats reports whether nothing has happened but more writes to the files that were last saved.
// It forgets the pending files that came and went.
func (w *watcher) onlyRepeats() bool {
	only := !w.thorough && !w.overflow
	for rel := range w.pending {
		if _, err := os.Lstat(filepath.Join(w.seen.Dir, rel)); err != nil && !w.seen.Contains(rel) && !w.root.last().Contains(rel) {
			delete(w.pending, rel)
		} else {
			only = only && err == nil && w.repeating[rel]
		}
	}
	return only
}

// catchUp looks at the root again, and reports whether anything that could be listed has changed.
func (w *watcher) catchUp(ctx context.Context) bool {
	before := w.seen
	var written, saved []string
	if !w.thorough && !w.overflow {
		written = slices.Collect(maps.Keys(w.pending))
	}
	w.seen, _ = w.root.look(ctx, w.log, written...)
	if w.repeating == nil || len(w.repeating) > bulkSave {
		w.repeating = map[string]bool{}
	}
	for rel := range w.pending {
		if (w.seen.Contains(rel) || before.Contains(rel)) && !w.seen.Skipped(rel) {
			saved, w.repeating[rel] = append(saved, rel), w.seen.Contains(rel)
		}
	}
	changed := len(saved) > 0 || differ(before.Listing, w.seen.Listing) || w.overflow && !w.seen.Walked ||
		w.disputed != nil && differ(w.disputed, w.seen.Listing)
	clear(w.pending)
	w.overflow, w.thorough, w.disputed = false, false, nil
	if len(saved) <= bulkSave {
		w.root.mu.Lock()
		defer w.root.mu.Unlock()
		earlier := slices.DeleteFunc(slices.Clone(w.root.saved), func(rel string) bool { return slices.Contains(saved, rel) })
		saved = append(earlier, saved...)
		w.root.saved = saved[max(0, len(saved)-bulkSave):]
	}
	return changed
}

// differ compares two listings by what can be listed, which finds the changes whose events were missed.
func differ(a, b *folder.Listing) bool {
	return a != b && (headOf(a) != headOf(b) || !reflect.DeepEqual(a.Refs, b.Refs) || !maps.Equal(stamps(a), stamps(b)))
}

func headOf(l *folder.Listing) string {
	if l.Status == nil {
		return ""
	}
	return l.Status.Head
}

func stamps(l *folder.Listing) map[string]folder.Stamp {
	all := map[string]folder.Stamp{}
	if l.Status != nil {
		for rel := range l.Status.Changes {
			all[rel] = folder.Stamp{}
		}
	}
	for _, entry := range l.Entries {
		// Where a walk is cut short, one more ignored file moves the cut.
		if l.Walked && entry.Type.IsRegular() && !entry.Ignored {
			all[entry.Path] = entry.Stamp
		}
	}
	maps.DeleteFunc(all, func(rel string, _ folder.Stamp) bool { return !listable(rel) })
	return all
}
