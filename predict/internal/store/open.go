package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Each file in migrations raises currentFormat by one, and none changes once released.
const currentFormat = 2

const applicationID = 0x70726564 // "pred"

var (
	errNotCreated = errors.New("the store has no tables yet")
	errNewer      = errors.New("a newer predict-lsp wrote it")
)

func (s *Store) open(ctx context.Context) error {
	var key []byte
	if len(s.options.KeyCommand) > 0 {
		var err error
		if key, err = runKeyCommand(ctx, s.options.KeyCommand); err != nil {
			return err
		}
	}
	prepare := s.openForWriting
	if s.options.ReadOnly {
		prepare = s.openForReading
	}
	err := prepare(ctx)
	if unwritable(err) && !s.options.ReadOnly {
		// What it holds is still of use. Each write fails with the cause.
		s.db.Close()
		if s.openForReading(ctx) == nil {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	return s.unlock(ctx, key)
}

const forWriting = "mode=rw&_txlock=immediate&_pragma=secure_delete(1)&_pragma=synchronous(normal)"

func (s *Store) openForWriting(ctx context.Context) error {
	if err := os.MkdirAll(s.options.Dir, 0o700); err != nil {
		return err
	}
	// SQLite gives its side files the mode of this one. An existing file is not opened here,
	// because closing it would drop the locks that this process holds on it.
	file, err := os.OpenFile(s.path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	} else if errors.Is(err, os.ErrExist) {
		err = keepPrivate(s.path)
	}
	if err != nil {
		return err
	}
	if s.db, err = s.connect(forWriting); err != nil {
		return err
	}
	return whileBusy(ctx, func() error {
		if version, err := versionOf(ctx, s.db); err != nil || version > 0 {
			return err
		}
		if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
			return err
		}
		return s.migrate(ctx, s.db)
	})
}

// keepPrivate takes back the access that others gained when a store was copied or restored.
func keepPrivate(path string) error {
	info, err := os.Stat(path)
	if err != nil || info.Mode().Perm()&0o077 == 0 {
		return err
	}
	return os.Chmod(path, info.Mode().Perm()&0o700)
}

func (s *Store) openForReading(ctx context.Context) error {
	// Only a connection that could write removes the side files it makes, but it would also fold in a log that was there.
	access := "mode=rw&_pragma=query_only(1)"
	if _, err := os.Stat(s.path + "-wal"); err == nil {
		access = "mode=ro"
	}
	var version int
	attempt := func(access string) (err error) {
		if s.db, err = s.connect(access); err != nil {
			return err
		}
		s.db.SetMaxIdleConns(0)
		return whileBusy(ctx, func() (err error) {
			version, err = versionOf(ctx, s.db)
			return err
		})
	}
	err := attempt(access)
	if unwritable(err) {
		s.db.Close()
		err = attempt("immutable=1") // a read-only disk has no room for side files, and no writer either
	}
	if err == nil && version == 0 {
		return errNotCreated
	}
	return err
}

func (s *Store) connect(access string) (*sql.DB, error) {
	path, err := filepath.Abs(s.path)
	if err != nil {
		return nil, err
	}
	// The page cache is small, in KiB, since the system keeps the file's pages as well.
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: access + "&_pragma=busy_timeout(100)&_pragma=temp_store(memory)&_pragma=cache_size(-256)",
	}
	return sql.Open("sqlite", address.String())
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// versionOf returns 0 for an empty database, and an error for one that this release must not touch.
func versionOf(ctx context.Context, db querier) (int, error) {
	var application, version, tables int
	err := db.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	switch {
	case err != nil:
		return 0, err
	case version > currentFormat:
		return 0, fmt.Errorf("%w (format %d, and this one reads up to %d); upgrade to use it", errNewer, version, currentFormat)
	case application != applicationID && (tables > 0 || version != 0):
		return 0, errors.New("it is another program's database, and was left as it is; move it aside")
	}
	return version, nil
}

// Check reads the whole file and reports damage. It runs by itself before the first write.
func (s *Store) Check(ctx context.Context) error { return s.explain(s.check(ctx)) }

func (s *Store) check(ctx context.Context) error {
	var verdict string
	if err := s.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errDamaged
	}
	s.sound.Store(true)
	return nil
}
