package store

import (
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/predict/internal/candidate"
)

// bellName is a file that is written after a commit. The database's own files change before a commit can be read.
const bellName = "changed"

// An Update is news of the store.
type Update struct {
	// Forgot says that something was forgotten. Prompts is then all that is left, and replaces what was learnt.
	Forgot  bool
	Prompts []candidate.Prompt // oldest first
}

// A mark is how far a reader has got.
type mark struct{ prompt, forgettings int64 }

type news struct {
	wake chan struct{}

	mu   sync.Mutex
	told mark
	own  map[int64]bool // prompts beyond told that came through Add
}

func markOf(tx *sql.Tx) (m mark, err error) {
	err = tx.QueryRow("SELECT coalesce((SELECT max(id) FROM prompts), 0), forgettings FROM vault").Scan(&m.prompt, &m.forgettings)
	return m, err
}

func (n *news) markOwn(ids []int64, own bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.own == nil {
		n.own = map[int64]bool{}
	}
	for _, id := range ids {
		n.own[id] = own
	}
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
	err := s.read(s.closed, func(tx *sql.Tx) error {
		now, err := markOf(tx)
		if err != nil {
			return err
		}
		told, own := s.news.position()
		if update.Forgot = now.forgettings != told.forgettings; update.Forgot {
			told, own = mark{}, nil
		}
		if update.Prompts, err = s.promptsAfter(tx, told.prompt, own); err == nil {
			s.news.advance(now)
		}
		return err
	})
	if err != nil {
		if s.closed.Err() == nil {
			s.options.Log.Warn("cannot read other editors' changes", "error", err)
		}
		return Update{}
	}
	return update
}
