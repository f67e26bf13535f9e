package store

import (
	"context"
	"database/sql"
	"time"

	"predict-lsp/context/chat"
)

// A Log is a transcript file as it was when it was read.
type Log struct {
	Path     string // absolute
	Size     int64
	Modified time.Time
}

// A Reading is what a log holds for the store. Making one is the slow part of an import, and needs no store.
type Reading struct {
	Log     Log
	prompts []Sent
	digests []exchange
}

// Take adds one of the log's conversations. One with no id of its own must have been given one, and is not named.
func (r *Reading) Take(c chat.Conversation, named bool, cue Cue) {
	last := r.Log.Modified
	for _, p := range promptsOf(c, 0) {
		if p.Time.IsZero() {
			p.Time = last
		}
		last, p.Cue, p.Key.Named = p.Time, cue(c.Turns[:p.turn]), p.Key.Named && named
		r.prompts = append(r.prompts, p.Sent)
	}
	r.digests = append(r.digests, lastExchanges(c)...)
}

// Import remembers the prompts of a log, once each. [Store.Watch] reports the new ones, in this process too.
func (s *Store) Import(ctx context.Context, r Reading) (Tally, error) {
	return s.addInBatches(ctx, r.prompts, func(w *writer) error {
		if err := w.putDigests(r.digests); err != nil {
			return err
		}
		return w.exec("REPLACE INTO logs VALUES (?, ?, ?)", w.vault.blindText(r.Log.Path), r.Log.Size, r.Log.Modified.UnixNano())
	})
}

// Unread returns the logs that are new, or have changed since they were imported.
func (s *Store) Unread(ctx context.Context, logs []Log) ([]Log, error) {
	var unread []Log
	err := s.read(ctx, func(tx *sql.Tx) error {
		unread = nil
		for _, log := range logs {
			same, err := number(tx, "SELECT 1 FROM logs WHERE path = ? AND size = ? AND modified = ?",
				s.vault.blindText(log.Path), log.Size, log.Modified.UnixNano())
			if err != nil {
				return err
			}
			if same == 0 {
				unread = append(unread, log)
			}
		}
		return nil
	})
	return unread, err
}
