// Package files says which files of a workspace changed lately, from git, the disk and fsnotify.
package files

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"predict-lsp/internal/folder"
)

// rememberedPaths caps each root's record of saved files, and of deleted ones.
const rememberedPaths = 2000

// A Workspace is the folders an editor has open. Its methods may be called concurrently.
type Workspace struct {
	roots []*root
	log   *slog.Logger

	lifetime context.Context // Close ends the watchers through it
	stop     context.CancelFunc
	watch    sync.Once
	watchers sync.WaitGroup
}

// A root is one folder of a workspace.
type root struct {
	dir    string
	prefix string                         // what its paths start with in a Snapshot: nothing for the first root, else its name and a slash
	stale  chan struct{}                  // tells the watcher that a snapshot found a change
	given  atomic.Pointer[folder.Listing] // what it found

	mu      sync.Mutex // guards the fields below, whose values are replaced and never changed
	listing *folder.Listing
	gone    folder.Index      // seen once, then not
	saved   []string          // reported by the watcher, oldest first
	details map[string]detail // of listing's files
}

// Open returns the workspace made of roots, of which the first is the primary one. There may be none. It touches no disk.
func Open(roots []string, log *slog.Logger) *Workspace {
	w := &Workspace{log: log}
	w.lifetime, w.stop = context.WithCancel(context.Background())
	for _, given := range roots {
		dir, err := filepath.Abs(given)
		if given == "" || err != nil || slices.ContainsFunc(w.roots, func(r *root) bool { return r.dir == dir }) {
			continue
		}
		r := &root{dir: dir, stale: make(chan struct{}, 1)}
		if len(w.roots) > 0 {
			r.prefix = filepath.Base(dir) + "/"
		}
		w.roots = append(w.roots, r)
	}
	return w
}

// Close stops watching and waits for that to end.
func (w *Workspace) Close() {
	w.stop()
	w.watch.Do(func() {}) // waits for a Watch under way, and disarms later ones
	w.watchers.Wait()
}

// A view is what was known of a root at one moment.
type view struct {
	*folder.Listing
	root  *root
	gone  folder.Index
	saved []string
}

func (r *root) last() view {
	r.mu.Lock()
	defer r.mu.Unlock()
	return view{Listing: r.listing, root: r, gone: r.gone, saved: r.saved}
}

// look lists the root anew, and reports whether it may have changed. Naming the only files that were written makes that cheap.
func (r *root) look(ctx context.Context, log *slog.Logger, written ...string) (now view, changed bool) {
	before := r.last()
	now = view{root: r, gone: before.gone, saved: before.saved}
	if before.Listing != nil {
		now.Listing = before.Touch(ctx, written)
	}
	touched := now.Listing != nil
	if !touched {
		now.Listing = folder.List(ctx, r.dir, before.Listing)
	}
	if now.Listing == before.Listing || ctx.Err() != nil {
		return now, false
	}
	if now.GitErr != nil && (before.Listing == nil || before.GitErr == nil) {
		log.Warn("git did not answer, so changes come from file times alone", "folder", r.dir, "error", now.GitErr)
	}
	now.gone = goneSince(before, now.Listing)

	r.mu.Lock()
	defer r.mu.Unlock()
	details := maps.Clone(r.details)
	maps.DeleteFunc(details, func(rel string, _ detail) bool {
		return !touched || r.listing != before.Listing || slices.Contains(written, rel)
	})
	r.listing, r.gone, r.details = now.Listing, now.gone, details
	return now, true
}

func goneSince(before view, now *folder.Listing) folder.Index {
	gone := map[string]bool{}
	note := func(rel string) {
		if rel != "" && len(gone) < rememberedPaths && !now.Contains(rel) && !now.Skipped(rel) && !scratch(rel) {
			gone[rel] = true
		}
	}
	if now.Status != nil {
		for rel, entry := range now.Status.Changes {
			note(rel)
			note(entry.From)
		}
	}
	if before.Listing != nil && !now.Capped {
		for rel := range now.Lacks(before.Listing) {
			note(rel)
		}
	}
	for _, rel := range before.gone {
		note(rel)
	}
	return folder.NewIndex(slices.Collect(maps.Keys(gone)))
}
