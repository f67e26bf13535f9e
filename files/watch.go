package files

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/internal/folder"
)

const (
	watchLimit = 1000 // folders in each root; with kqueue, which opens every file of a watched folder, files count too
	settleTime = 150 * time.Millisecond
	restFactor = 5 // after a look, the watcher rests this many times as long, so constant saves cannot keep it busy
)

// Watch starts watching in the background, the first time it is called. A burst of saves, or a commit or checkout, calls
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

	seen     view
	disputed *folder.Listing // what a snapshot saw, if that was something else
	pending  map[string]bool // paths with events since the last look
	overflow bool            // events were lost
}

func (w *watcher) run(ctx context.Context) {
	w.pending = map[string]bool{}
	w.seen, _ = w.root.look(ctx, w.log)
	var due <-chan time.Time
	wait := settleTime
	// A file saved in a folder before its watch began raises no event, so new watches are followed by another look.
	for wanted := w.placeWatches(); ; {
		if wanted && due == nil {
			due = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return
		case event := <-w.events.Events:
			wanted = w.note(event)
		case err := <-w.events.Errors:
			wanted = errors.Is(err, fsnotify.ErrEventOverflow)
			w.overflow = w.overflow || wanted
			w.log.Debug("watching", "folder", w.root.dir, "error", err)
		case <-w.root.stale:
			// The folder may be back after being deleted, or have changed between a snapshot and our own first look.
			if given := w.root.given.Load(); differ(given, w.seen.Listing) {
				w.disputed = given
			}
			wanted = w.disputed != nil || len(w.events.WatchList()) == 0
		case <-due:
			started := time.Now()
			changed := w.catchUp(ctx)
			wanted, due, wait = w.placeWatches(), nil, max(settleTime, restFactor*time.Since(started))
			if changed && ctx.Err() == nil {
				w.changed()
			}
		}
	}
}

// note records an event, and reports whether it calls for a look.
func (w *watcher) note(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod {
		return false
	}
	if w.seen.GitDir != "" {
		if rel, ok := under(slashed(w.seen.GitDir), slashed(event.Name)); ok {
			return rel == "HEAD" || rel == "logs/HEAD" || rel == "logs"
		}
	}
	rel, ok := under(slashed(w.seen.Dir), slashed(event.Name))
	if !ok || w.seen.Skipped(rel) || !listable(rel) {
		return rel == ".git"
	}
	if len(w.pending) < rememberedPaths {
		w.pending[rel] = true
	} else {
		w.overflow = true
	}
	return true
}

// catchUp looks at the root again, and reports whether anything that could be listed has changed.
func (w *watcher) catchUp(ctx context.Context) bool {
	before := w.seen
	w.seen, _ = w.root.look(ctx, w.log)
	var saved []string
	for rel := range w.pending {
		if (w.seen.Contains(rel) || before.Contains(rel)) && !w.seen.Skipped(rel) {
			saved = append(saved, rel)
		}
	}
	changed := len(saved) > 0 || differ(before.Listing, w.seen.Listing) || w.overflow && !w.seen.Walked ||
		w.disputed != nil && differ(w.disputed, w.seen.Listing)
	clear(w.pending)
	w.overflow, w.disputed = false, nil
	if len(saved) <= bulkSave {
		w.root.mu.Lock()
		defer w.root.mu.Unlock()
		saved = slices.Concat(w.root.saved, saved)
		w.root.saved = saved[max(0, len(saved)-bulkSave):]
	}
	return changed
}

// differ compares two listings by what can be listed, which finds the changes whose events were missed.
func differ(a, b *folder.Listing) bool {
	return a != b && (checkedOut(a) != checkedOut(b) || !maps.Equal(stamps(a), stamps(b)))
}

func checkedOut(l *folder.Listing) string {
	if l.Status == nil {
		return ""
	}
	return l.Status.Branch + " " + l.Status.Head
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

// placeWatches brings the watches in line with the listing, and reports whether it added any.
func (w *watcher) placeWatches() (added bool) {
	wanted := foldersToWatch(w.seen.Listing, runtime.GOOS != "linux" && runtime.GOOS != "windows")
	for _, dir := range w.events.WatchList() {
		if !wanted[dir] {
			_ = w.events.Remove(dir) // it fails only if the folder took its watch with it
		}
		delete(wanted, dir)
	}
	for dir := range wanted {
		if err := w.events.Add(dir); err != nil {
			w.log.Debug("not watching", "folder", dir, "error", err)
		} else {
			added = true
		}
	}
	return added
}

// foldersToWatch prefers the folders where work is going on, then the shallowest.
func foldersToWatch(l *folder.Listing, filesCount bool) map[string]bool {
	folders := []string{"."}
	if l.Status != nil {
		for _, rel := range slices.Sorted(maps.Keys(l.Status.Changes)) {
			folders = append(folders, path.Dir(rel))
		}
	}
	children := map[string]int{}
	for _, entry := range l.Entries {
		children[path.Dir(entry.Path)]++
		if entry.Type.IsDir() && !entry.Ignored && !l.Personal && !folder.Secret(entry.Path) {
			folders = append(folders, entry.Path)
		}
	}
	wanted := map[string]bool{}
	if l.GitDir != "" {
		wanted[l.GitDir], wanted[filepath.Join(l.GitDir, "logs")] = true, true
	}
	left := watchLimit
	for _, rel := range folders {
		cost := 1
		if filesCount {
			if cost += children[rel]; cost == 1 && !l.Walked {
				continue // the walk did not reach it, so it may hold any number of files
			}
		}
		if dir := filepath.Join(l.Dir, rel); !wanted[dir] && cost <= left {
			wanted[dir], left = true, left-cost
		}
	}
	return wanted
}
