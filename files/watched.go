package files

import (
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/git"
)

const watchLimit = 1000 // folders in each root; with kqueue, which opens every file of a watched folder, files count too

// placeWatches brings the watches in line with the listing, and reports whether it added any.
func (w *watcher) placeWatches() (added bool) {
	wanted := foldersToWatch(w.seen.Listing, runtime.GOOS != "linux" && runtime.GOOS != "windows")
	if w.gitFolders = nil; w.seen.GitDir != "" {
		w.gitFolders = append(git.RefFolders(w.seen.GitDir), w.seen.GitDir, filepath.Join(w.seen.GitDir, "logs"))
	}
	for _, dir := range w.gitFolders {
		wanted[dir] = true
	}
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
