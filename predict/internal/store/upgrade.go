package store

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"predict-lsp/predict/internal/privacy"
)

//go:embed migrations/*.sql
var migrations embed.FS

// upgrade brings an older store up to date, even for a reader: it may hold secrets that were never meant to be there.
// It comes after the key has been checked, and leaves a store that cannot be written as it is.
func (s *Store) upgrade(ctx context.Context) error {
	var version int
	err := whileBusy(ctx, func() (err error) {
		version, err = versionOf(ctx, s.db)
		return err
	})
	if err != nil || version == currentFormat {
		return err
	}
	if err := s.check(ctx); err != nil {
		return err
	}
	db, err := s.connect(forWriting)
	if err != nil {
		return err
	}
	defer db.Close()
	if err = whileBusy(ctx, func() error { return s.migrate(context.WithoutCancel(ctx), db) }); err != nil {
		if s.outdated = err; unwritable(err) || isFull(err) {
			return nil
		}
		return err
	}
	if err := scrub(ctx, db); err != nil {
		s.options.Log.Warn("what the upgrade removed may linger on disk until the next forget", "error", err)
	}
	s.announce()
	return nil
}

func (s *Store) migrate(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer rollBack(tx)
	from, err := versionOf(ctx, tx) // another process may have got here first
	if err != nil || from == currentFormat {
		return err
	}
	for version := from + 1; version <= currentFormat; version++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%03d.sql", version))
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, string(script)); err != nil {
			return err
		}
	}
	switch from {
	case 0:
		_, err = tx.ExecContext(ctx, "INSERT INTO vault VALUES (?, NULL, 0)", randomBytes(keySize))
	case 1:
		err = s.writerOn(ctx, tx).cleanFormat1()
	}
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, currentFormat)); err != nil {
		return err
	}
	return tx.Commit()
}

// cleanFormat1 removes the secrets that are now recognised, and the notes that hold a paste. Every prompt stays.
func (w *writer) cleanFormat1() error {
	digests, err := w.bodies("digests")
	if err != nil {
		return err
	}
	var purge privacy.Purge
	err = w.vault.eachPrompt(w, func(r row) {
		// Of the question that a prompt answered, only the digest before it is left.
		var before Digest
		_ = json.Unmarshal(digests[r.previous], &before) // there may be none
		purge.Hear(r.Conversation, strings.Join(append([]string{before.Result}, before.Gaps...), "\n"), r.Text)
		for _, text := range stringsIn(digests[r.id]) {
			purge.Hear(r.Conversation, "", text)
		}
	})
	if err != nil {
		return err
	}
	var pasted []int64
	err = w.vault.eachNote(w, func(note noteRow) {
		texts := stringsIn(note.Value)
		if slices.ContainsFunc(texts, privacy.IsPaste) {
			pasted = append(pasted, note.id)
		}
		for _, text := range texts {
			purge.Hear(note.Conversation, "", text)
		}
	})
	if err == nil {
		err = w.deleteRows("notes", pasted)
	}
	if err == nil {
		err = w.purge(&purge, privacy.Masked)
	}
	return err
}
