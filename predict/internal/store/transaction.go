package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"maps"
	"sync"
	"time"

	codes "modernc.org/sqlite/lib"
)

// patience is how long a caller waits for another process's lock.
const patience = 15 * time.Second

var errLocked = errors.New("another process keeps it locked")

// A writer is one transaction.
type writer struct {
	ctx        context.Context
	tx         *sql.Tx
	vault      vault
	statements map[string]*sql.Stmt
	compiled   *sync.Map // see Store
	erasures   []erasure
	announce   bool         // the prompts changed, so running servers must be told
	own        []added      // prompts that this process's engine has already learnt
	refused    bool         // it has also learnt one that stays forgotten
	removed    bool         // text went that must not linger in the file
	copies     map[Key]bool // what copiesForgotten has found
}

// writeNow runs change in one transaction, again if need be, so change must start from scratch each time.
func (s *Store) writeNow(ctx context.Context, change func(*writer) error) error {
	if s.options.ReadOnly {
		return nil
	}
	return whileBusy(ctx, func() error { return s.transact(ctx, change) })
}

func (s *Store) transact(ctx context.Context, change func(*writer) error) error {
	if s.damaged.Load() {
		return errDamaged
	}
	if s.outdated != nil {
		return s.outdated
	}
	if !s.sound.Load() {
		if err := s.check(ctx); err != nil {
			return err
		}
	}
	// A transaction is short, and a context that can end costs the driver a goroutine for every statement.
	ctx = context.WithoutCancel(ctx)
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer rollBack(tx)
	w := s.writerOn(ctx, tx)
	if err := s.checkUnchanged(ctx, tx); err != nil {
		return err
	}
	if err := w.readErasures(); err != nil {
		return err
	}
	if err := change(w); err != nil {
		return err
	}
	s.news.markOwn(w.own, true)
	if err := tx.Commit(); err != nil {
		s.news.markOwn(w.own, false)
		return err
	}
	s.keepCompiled(ctx, maps.Keys(w.statements))
	if w.refused {
		s.news.refused.Store(true)
		nudge(s.news.wake)
	}
	if w.announce {
		s.announce()
	}
	if w.removed {
		if err := s.scrub(ctx); err != nil {
			s.reportFailure(fmt.Errorf("a secret was removed, but traces may be left on disk until the next forget: %w", s.explain(err)))
		}
	}
	return nil
}

// keepCompiled spares later transactions the compiling, which takes longer than a prompt's writing. It needs a free connection.
func (s *Store) keepCompiled(ctx context.Context, queries iter.Seq[string]) {
	for query := range queries {
		if _, kept := s.compiled.Load(query); !kept {
			if statement, err := s.db.PrepareContext(ctx, query); err == nil {
				s.compiled.Store(query, statement)
			}
		}
	}
}

func (s *Store) writerOn(ctx context.Context, tx *sql.Tx) *writer {
	return &writer{ctx: ctx, tx: tx, vault: s.vault, statements: map[string]*sql.Stmt{}, compiled: &s.compiled, copies: map[Key]bool{}}
}

// relearn has running servers drop what they have learnt, and read the store again.
func (w *writer) relearn() error {
	w.announce = true
	return w.exec("UPDATE vault SET forgettings = forgettings + 1")
}

// checkUnchanged fails if another process has upgraded or encrypted the store since it was opened.
func (s *Store) checkUnchanged(ctx context.Context, tx *sql.Tx) error {
	if version, err := number(tx, "PRAGMA user_version"); err != nil || version != currentFormat {
		if _, err := versionOf(ctx, tx); err != nil {
			return err
		}
	}
	var encrypted bool
	if err := tx.QueryRowContext(ctx, "SELECT salt IS NOT NULL FROM vault").Scan(&encrypted); err != nil {
		return err
	}
	if encrypted != s.Encrypted() {
		return errRekeyed
	}
	return nil
}

// read runs look on one snapshot that includes what this process has queued, unless that cannot be saved just now.
func (s *Store) read(ctx context.Context, look func(tx *sql.Tx) error) error {
	s.queue.settle(ctx)
	return s.explain(whileBusy(ctx, func() error {
		tx, err := s.db.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{ReadOnly: true})
		if err != nil {
			return err
		}
		defer rollBack(tx)
		if err := s.checkUnchanged(ctx, tx); err != nil {
			return err
		}
		return look(tx)
	}))
}

func whileBusy(ctx context.Context, attempt func() error) error {
	giveUp := time.Now().Add(patience)
	for {
		err := attempt()
		if !isBusy(err) || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func isBusy(err error) bool { return codeOf(err) == codes.SQLITE_BUSY || errors.Is(err, errLocked) }

// rollBack ignores its error, which only says that the transaction was over.
func rollBack(tx *sql.Tx) { _ = tx.Rollback() }

func (w *writer) prepared(query string) (*sql.Stmt, error) {
	if statement, found := w.statements[query]; found {
		return statement, nil
	}
	if kept, found := w.compiled.Load(query); found {
		w.statements[query] = w.tx.StmtContext(w.ctx, kept.(*sql.Stmt))
		return w.statements[query], nil
	}
	statement, err := w.tx.PrepareContext(w.ctx, query)
	if err == nil {
		w.statements[query] = statement
	}
	return statement, err
}

func (w *writer) insert(query string, args ...any) (id int64, err error) {
	statement, err := w.prepared(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(w.ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (w *writer) exec(query string, args ...any) error {
	_, err := w.insert(query, args...)
	return err
}

// Query is like that of [sql.Tx], but prepares each query once.
func (w *writer) Query(query string, args ...any) (*sql.Rows, error) {
	statement, err := w.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(w.ctx, args...)
}

type source interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// each scans every row of a query into fields and then calls visit.
func each(from source, query string, args, fields []any, visit func() error) error {
	rows, err := from.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// number returns the value of a query for one integer, or 0 if it has no row.
func number(from source, query string, args ...any) (n int64, err error) {
	err = each(from, query, args, []any{&n}, func() error { return nil })
	return n, err
}
