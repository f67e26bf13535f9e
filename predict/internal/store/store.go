// Package store keeps what predict-lsp remembers in one SQLite file, which several processes share.
// It takes text only from the privacy gate, and encrypts it if the person has set a key command.
// Methods that take no context are queued and never wait for the disk.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"predict-lsp/internal/settings"
)

const fileName = "store.db"

// Options says where a store is and how to open it.
type Options struct {
	Dir        string
	KeyCommand []string
	ReadOnly   bool     // create nothing, and drop every write; a store that does not exist is empty
	Folders    []string // the workspace, in which projects that came with an export are looked for
	Log        *slog.Logger
	OnFailure  func(error) // told once, from another goroutine, when queued writes cannot be saved
	OnLoss     func(error) // told on opening that an earlier process could not save its prompts
}

// A Store is safe for concurrent use.
type Store struct {
	db      *sql.DB
	path    string // empty in memory
	options Options
	vault   vault

	outdated error    // why it is still in an older format, and so can only be read
	found    sync.Map // the folder of a project on another machine, to its id on this one

	compiled sync.Map // a query that writers use, to its *sql.Stmt

	sound    atomic.Bool // the file passed its check
	damaged  atomic.Bool // nothing more may be written
	reported sync.Once

	queue queue
	news  news

	closed  context.Context
	close   context.CancelFunc
	workers sync.WaitGroup
}

// Open opens the store in options.Dir, creating or upgrading it as needed.
// A store that is damaged, newer or locked with another key is an error, and is left as it was.
func Open(ctx context.Context, options Options) (*Store, error) {
	s := newStore(options)
	s.path = filepath.Join(options.Dir, fileName)
	if _, err := os.Stat(s.path); options.ReadOnly && errors.Is(err, fs.ErrNotExist) {
		return emptyStore(options), nil
	}
	if err := s.open(ctx); err != nil {
		s.close()
		if s.db != nil {
			s.db.Close()
		}
		if errors.Is(err, errNotCreated) {
			return emptyStore(options), nil
		}
		return nil, s.explain(err)
	}
	s.takeUpUnsaved(ctx)
	s.Recognise(ctx, options.Folders...)
	s.workers.Go(s.drainQueue)
	return s, nil
}

// Use opens the person's own store for the length of one command.
func Use(ctx context.Context, config settings.Settings, readOnly bool, use func(*Store) error) error {
	dir, err := settings.DataDir()
	if err != nil {
		return fmt.Errorf("cannot tell where the store is: %w", err)
	}
	s, err := Open(ctx, Options{Dir: dir, KeyCommand: config.StoreKeyCommand, ReadOnly: readOnly && len(unsavedIn(dir)) == 0})
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

// InMemory returns an empty store that keeps nothing on disk.
func InMemory() *Store { return emptyStore(Options{}) }

func emptyStore(options Options) *Store {
	s := newStore(options)
	s.sound.Store(true)
	var err error
	if s.db, err = sql.Open("sqlite", ":memory:"); err == nil {
		s.db.SetMaxOpenConns(1) // each connection would be a database of its own
		err = s.migrate(context.Background(), s.db)
	}
	if err == nil {
		s.vault, err = s.readVault(context.Background(), nil)
	}
	if err != nil {
		panic("store: cannot create a database in memory: " + err.Error())
	}
	s.workers.Go(s.drainQueue)
	return s
}

func newStore(options Options) *Store {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	s := &Store{options: options}
	s.queue.wake, s.queue.purged = make(chan struct{}, 1), map[hash]bool{}
	s.news.wake, s.news.own = make(chan struct{}, 1), map[int64]bool{}
	s.closed, s.close = context.WithCancel(context.Background())
	return s
}

// Path returns the store's file, or "" if it has none.
func (s *Store) Path() string { return s.path }

// Encrypted reports whether stored text is encrypted.
func (s *Store) Encrypted() bool { return s.vault.text != nil }

// Close saves what is queued, waiting briefly for a lock, and stops the store's goroutines.
// If prompts are left over, the error is an [*Unsaved].
func (s *Store) Close() error {
	s.close()
	s.workers.Wait()
	return errors.Join(s.queue.lastFailure(), s.db.Close())
}
