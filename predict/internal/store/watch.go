package store

import (
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/predict/internal/candidate"
)

// bellName is a file that is written after a commit. The database's own files change before a commit can be read.
const bellName = "changed"

// An Update is news of the store.
type Update struct {
	// Forgot says that something was forgotten. Prompts is then all that is left, and replaces what was learnt;
	// call [Store.Relearnt] at the moment that it does.
	Forgot  bool
	Prompts []candidate.Prompt // oldest first
}

// A mark is how far a reader has got.
type mark struct{ prompt, forgettings int64 }

type news struct {
	wake    chan struct{}
	refused atomic.Bool // Add was given a forgotten prompt, which its caller has learnt

	mu       sync.Mutex
	told     mark
	own      map[int64]bool // prompts beyond told that came through Add
	relearnt int            // how often the caller has replaced what it had learnt
}

func markOf(tx *sql.Tx) (m mark, err error) {
	err = tx.QueryRow("SELECT coalesce((SELECT max(id) FROM prompts), 0), forgettings FROM vault").Scan(&m.prompt, &m.forgettings)
	return m, err
}

// An added is a prompt that came through Add, and the count of relearnings at that time.
type added struct {
	id       int64
	relearnt int
}

func (n *news) markOwn(prompts []added, own bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range prompts {
		n.own[p.id] = own && p.relearnt == n.relearnt
	}
}

func (n *news) relearnings() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.relearnt
}

// Relearnt says that the caller now knows only an update's prompts. Those it added meanwhile are then reported like any other.
func (s *Store) Relearnt() {
	s.news.mu.Lock()
	defer s.news.mu.Unlock()
	s.news.relearnt++
	clear(s.news.own)
	nudge(s.news.wake)
}

func (n *news) advance(to mark) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.told = to
	maps.DeleteFunc(n.own, func(id int64, _ bool) bool { return id <= to.prompt })
}

func (n *news) position() (mark, map[int64]bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.told, maps.Clone(n.own)
}

func (s *Store) announce() {
	nudge(s.news.wake)
	if s.path == "" {
		return
	}
	// Truncating it would make some file systems wait for the disk.
	bell, err := os.OpenFile(filepath.Join(s.options.Dir, bellName), os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = bell.WriteString("\n")
		err = errors.Join(err, bell.Close())
	}
	if err != nil {
		s.options.Log.Warn("cannot tell other editors of a change", "error", err)
	}
}

// Watch calls tell, from one goroutine and until Close, with what has changed since [Store.Load]:
// prompts from other processes and from imports, and forgettings. Call it once.
// After an error, other processes' changes are still told, but only when this one next saves a prompt.
func (s *Store) Watch(tell func(Update)) error {
	var watcher *fsnotify.Watcher
	var events <-chan fsnotify.Event
	var failures <-chan error
	var err error
	if s.path != "" {
		if watcher, err = fsnotify.NewWatcher(); err == nil {
			events, failures, err = watcher.Events, watcher.Errors, watcher.Add(s.options.Dir)
		}
	}
	nudge(s.news.wake)
	s.workers.Go(func() {
		if watcher != nil {
			defer watcher.Close()
		}
		for {
			select {
			case <-s.closed.Done():
				return
			case event := <-events:
				if filepath.Base(event.Name) == bellName {
					nudge(s.news.wake)
				}
			case <-failures: // events were lost
				nudge(s.news.wake)
			case <-s.news.wake:
				if update := s.update(); update.Forgot || len(update.Prompts) > 0 {
					tell(update)
				}
			}
		}
	})
	return err
}

func (s *Store) update() (update Update) {
	refused := s.news.refused.Swap(false)
	err := s.read(s.closed, func(tx *sql.Tx) error {
		now, err := markOf(tx)
		if err != nil {
			return err
		}
		told, own := s.news.position()
		if update.Forgot = refused || now.forgettings != told.forgettings; update.Forgot {
			told, own = mark{}, nil
		}
		if update.Prompts, err = s.promptsAfter(tx, told.prompt, own); err == nil {
			s.news.advance(now)
		}
		return err
	})
	if errors.Is(err, errRekeyed) || errors.Is(err, errNewer) {
		// There is no telling any more what was forgotten, so all of it may have been.
		s.reportFailure(err)
		return Update{Forgot: true}
	}
	if err != nil {
		if refused { // it is still to be told
			s.news.refused.Store(true)
		}
		if s.closed.Err() == nil {
			s.options.Log.Warn("cannot read other editors' changes", "error", err)
		}
		return Update{}
	}
	return update
}
