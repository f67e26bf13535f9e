package files

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/git/gittest"
)

// A stepped watcher is moved on by the test, which can then show that something is not reported without waiting.
type stepped struct {
	*watcher
	t      *testing.T
	marker string
}

func step(t *testing.T, dir string) stepped {
	t.Helper()
	events, err := fsnotify.NewWatcher()
	must(t, err)
	t.Cleanup(func() { must(t, events.Close()) })
	w := open(t, dir)
	s := stepped{&watcher{root: w.roots[0], log: w.log, events: events, pending: map[string]bool{}}, t, gittest.Folder(t, nil)}
	s.seen, _ = s.root.look(t.Context(), s.log)
	s.placeWatches()
	return s
}

// reports takes in the events so far, and says whether they lead to a call of changed.
func (s stepped) reports() bool {
	must(s.t, s.events.Add(s.marker))
	last, err := os.MkdirTemp(s.marker, "") // its event marks the end of the queue
	must(s.t, err)
	wanted := false
	for event := range s.events.Events {
		if event.Name == last {
			break
		}
		wanted = s.note(event) || wanted
	}
	defer s.placeWatches()
	return (wanted || len(s.pending) > 0) && s.catchUp(s.t.Context())
}

func TestWhatTheWatcherReports(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only inotify orders the events of different folders")
	}
	dir := gittest.Repo(t, map[string]string{"pkg/a.go": "", ".gitignore": "*.log\nbuild/\n"})
	write := func(names ...string) func() {
		return func() {
			for _, name := range names {
				gittest.Write(t, dir, name, time.Now().String())
			}
		}
	}
	git := func(args ...string) func() { return func() { gittest.Git(t, dir, args...) } }
	atomicSave := func() {
		write("pkg/a.go.tmp")()
		must(t, os.Rename(filepath.Join(dir, "pkg/a.go.tmp"), filepath.Join(dir, "pkg/a.go")))
	}
	w := step(t, dir)
	for _, test := range []struct {
		name string
		do   func()
		want bool
	}{
		{"a save", write("pkg/a.go"), true},
		{"an atomic save", atomicSave, true},
		{"another atomic save", atomicSave, true},
		{"new ignored files", write("run.log", "build/x/out.go"), false},
		{"known ignored files", write("run.log", "build/x/out.go"), false},
		{"a secret and a swap file", write(".env", "pkg/.a.go.swp"), false},
		{"a file in new folders", write("new/deep/b.go"), true},
		{"that file again", write("new/deep/b.go"), true},
		{"git status", git("status"), false},
		{"git add", git("add", "pkg"), false},
		{"a commit", git("commit", "-m", "x"), true},
		{"git gc", git("gc"), false},
		{"a checkout", git("checkout", "-b", "other"), true},
		{"deleting the workspace", func() { must(t, os.RemoveAll(dir)) }, true},
	} {
		if test.do(); w.reports() != test.want {
			t.Errorf("%s: want reported = %v", test.name, test.want)
		}
	}
}

func TestLostEventsAreMadeUpFor(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a.go": ""})
	w := step(t, dir)
	gittest.Write(t, dir, "a.go", "x")
	if w.overflow = true; !w.catchUp(t.Context()) {
		t.Error("a save whose event was lost went unreported")
	}
	if w.overflow = true; w.catchUp(t.Context()) {
		t.Error("an overflow with nothing behind it was reported")
	}
}

func TestWatchOutlivesItsFolder(t *testing.T) {
	dir := gittest.Folder(t, map[string]string{"a.go": ""})
	w := open(t, dir)
	changed := make(chan struct{}, 1)
	w.Watch(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	w.Watch(func() { t.Error("the second Watch took effect") })
	// Nothing says when the watch is in place, so save until it is.
	saveUntilSeen := func(name string) {
		for again := time.Tick(settleTime / 3); ; {
			gittest.Write(t, dir, name, time.Now().String())
			if !w.Snapshot(t.Context(), Hints{}).Has(name) {
				t.Fatalf("%s is not in the snapshot", name)
			}
			select {
			case <-changed:
				return
			case <-again:
			}
		}
	}
	saveUntilSeen("a.go")
	must(t, os.RemoveAll(dir))
	<-changed
	if s := w.Snapshot(t.Context(), Hints{}); len(s.Changes) > 0 || !s.Deleted("a.go") {
		t.Errorf("after the folder was deleted: %+v", s.Changes)
	}
	saveUntilSeen("b.go")
}

func TestWatchesAreCapped(t *testing.T) {
	dir := gittest.Repo(t, nil)
	for i := range watchLimit + 10 {
		must(t, os.Mkdir(filepath.Join(dir, fmt.Sprint("d", i)), 0o700))
	}
	gittest.Write(t, dir, "z/deep/busy.go", "")
	listing := folder.List(t.Context(), dir, nil)
	for _, filesCount := range []bool{false, true} {
		wanted := foldersToWatch(listing, filesCount)
		if len(wanted) > watchLimit+2 || !wanted[filepath.Join(dir, "z", "deep")] || wanted[dir] == filesCount {
			t.Errorf("files count %v: %d folders, root %v", filesCount, len(wanted), wanted[dir])
		}
	}
}

func TestAChangeBetweenASnapshotAndTheWatchIsReported(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"store.go": "package db\n"})
	w := open(t, dir)
	w.Snapshot(t.Context(), Hints{})
	gittest.Git(t, dir, "mv", "store.go", "table.go")
	changed := make(chan struct{})
	w.Watch(sync.OnceFunc(func() { close(changed) }))
	select {
	case <-changed:
	case <-time.After(time.Minute):
		t.Fatal("the rename was never reported")
	}
}

func TestOnlyRepeatedWritesWait(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"busy.txt": "", "b.go": "", "c.go": ""})
	w := step(t, dir)
	urgent := func(name string, op fsnotify.Op) bool {
		return w.note(fsnotify.Event{Name: filepath.Join(dir, name), Op: op})
	}
	gittest.Write(t, dir, "busy.txt", "1\n")
	if !urgent("busy.txt", fsnotify.Write) || !w.catchUp(t.Context()) {
		t.Fatal("the first write had to wait")
	}
	gittest.Write(t, dir, "busy.txt", "1\n2\n")
	if urgent("busy.txt", fsnotify.Write) || !urgent("busyXYZ", fsnotify.Create) || !w.onlyRepeats() {
		t.Error("a second write, or a temporary file that is gone, did not wait")
	}
	gittest.Write(t, dir, "b.go", "package b\n")
	if !urgent("b.go", fsnotify.Write) || w.onlyRepeats() || !w.catchUp(t.Context()) {
		t.Error("a save of another file had to wait")
	}
	wantChanges(t, (&Workspace{roots: []*root{w.root}}).Latest(t.Context(), Hints{}),
		Change{Path: "busy.txt", Status: "modified", Added: 2}, Change{Path: "b.go", Status: "modified", Added: 1})
	must(t, os.Remove(filepath.Join(dir, "busy.txt")))
	if !urgent("busy.txt", fsnotify.Remove) || w.onlyRepeats() {
		t.Error("deleting the busy file had to wait")
	}
}
