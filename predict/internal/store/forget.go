package store

import (
	"context"
	"fmt"
	"strings"
)

// A Selection picks prompts. The zero value picks all.
type Selection struct {
	Text    string // held anywhere in the prompt, whatever the case and spacing
	Project string
}

// Picks reports whether text, kept for a project, is selected.
func (s Selection) Picks(project, text string) bool {
	return (s.Project == "" || s.Project == project) && (s.Text == "" || strings.Contains(folded(text), folded(s.Text)))
}

// Forget removes the selected prompts and what was derived from them, from the file's bytes too,
// and tells running servers. It returns how many prompts went.
func (s *Store) Forget(ctx context.Context, selection Selection) (int, error) {
	s.queue.settle(ctx)
	var count int
	err := s.writeNow(ctx, func(w *writer) (err error) {
		if count, err = w.forgetPrompts(selection); err != nil {
			return err
		}
		switch {
		case selection.Text != "":
			err = w.forgetText(selection)
		case selection.Project != "":
			project := w.vault.blindText(selection.Project)
			if err = w.exec("DELETE FROM notes WHERE project = ?", project); err == nil {
				err = w.exec("DELETE FROM results WHERE project = ?", project)
			}
		default: // the days stay, or forgetting would reset the daily caps
			err = w.exec("DELETE FROM notes; DELETE FROM results; DELETE FROM spending")
		}
		if err != nil {
			return err
		}
		w.announce = true
		return w.exec("UPDATE vault SET forgettings = forgettings + 1")
	})
	if err != nil {
		return 0, s.explain(err)
	}
	if err := s.scrub(ctx); err != nil {
		return count, fmt.Errorf("forgotten, but traces may be left on disk until this is run again: %w", s.explain(err))
	}
	return count, nil
}

func (w *writer) forgetPrompts(selection Selection) (int, error) {
	var ids []int64
	conversations := map[string]bool{}
	err := w.vault.eachPrompt(w, "id > ?", 0, func(r row) error {
		if selection.Picks(r.Project, r.Text) {
			ids, conversations[r.Conversation] = append(ids, r.id), true
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if err := w.exec("DELETE FROM prompts WHERE id = ?", id); err != nil {
			return 0, err
		}
	}
	delete(conversations, "")
	// A summary or a follow-up may say the same in other words.
	for conversation := range conversations {
		if err := w.exec("DELETE FROM notes WHERE conversation = ?", w.vault.blindText(conversation)); err != nil {
			return 0, err
		}
	}
	return len(ids), w.exec("DELETE FROM digests WHERE prompt NOT IN (SELECT id FROM prompts)")
}

// forgetText removes the digests and notes that quote the text, in any project.
func (w *writer) forgetText(selection Selection) error {
	text := folded(selection.Text)
	for _, table := range []string{"digests", "notes"} {
		bodies, err := w.bodies(table)
		if err != nil {
			return err
		}
		for id, body := range bodies {
			if !anyString(body, func(held string) bool { return strings.Contains(folded(held), text) }) {
				continue
			}
			if err := w.exec("DELETE FROM "+table+" WHERE rowid = ?", id); err != nil {
				return err
			}
		}
	}
	if text == "" {
		return nil
	}
	return w.erase(text, selection.Project)
}

// scrub rewrites the file and empties its write-ahead log, where deleted text would otherwise linger.
func (s *Store) scrub(ctx context.Context) error {
	if s.path == "" || s.options.ReadOnly {
		return nil
	}
	err := whileBusy(ctx, func() error {
		_, err := s.db.ExecContext(ctx, "VACUUM")
		return err
	})
	if err != nil {
		return err
	}
	return whileBusy(ctx, func() error {
		var blocked bool
		var frames, moved int
		if err := s.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &frames, &moved); err != nil || !blocked {
			return err
		}
		return errLocked
	})
}
