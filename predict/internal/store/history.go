package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"time"

	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
)

// A Kept is a remembered prompt, with its digest if it has one.
type Kept struct {
	Sent
	Digest *candidate.Digest
}

// History returns everything that is remembered of each prompt, oldest first.
func (s *Store) History(ctx context.Context) ([]Kept, error) {
	var history []Kept
	err := s.read(ctx, func(tx *sql.Tx) error {
		digests, err := s.digestsByPrompt(tx)
		if err != nil {
			return err
		}
		history = nil
		places := map[int64]int{}
		return s.vault.eachPrompt(tx, "id > ?", 0, func(r row) error {
			kept := Kept{Sent: Sent{Prompt: r.Prompt}, Digest: digests[r.id]}
			if _, err := binary.Decode(r.body, binary.BigEndian, &kept.Key); err != nil {
				return errDamaged
			}
			kept.Key.After = 0
			if i, found := places[r.previous]; found {
				kept.Previous, kept.Key.After = history[i].Text, history[i].Key.Slot
			}
			places[r.id] = len(history)
			history = append(history, kept)
			return nil
		})
	})
	return oldestFirst(history, func(k *Kept) time.Time { return k.Time }), err
}

// Restore remembers what another store's [Store.History] returned.
func (s *Store) Restore(ctx context.Context, history []Kept) (Tally, error) {
	var prompts []Sent
	var digests []exchange
	for _, kept := range history {
		if kept.Text = redact.Text(typedText(kept.Text)); kept.Text == "" {
			continue
		}
		prompts = append(prompts, kept.Sent)
		if kept.Digest != nil {
			digests = append(digests, exchangeOf(kept.Sent, *kept.Digest))
		}
	}
	return s.addInBatches(ctx, prompts, func(w *writer) error { return w.putDigests(digests) })
}
