package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
)

// Forget removes the selected prompts and what was derived from them, from the file's bytes too,
// and tells running servers. It returns how many prompts went.
func (s *Store) Forget(ctx context.Context, selection Selection) (int, error) {
	s.queue.settle(ctx)
	picker, err := s.picker(ctx, selection)
	if err != nil {
		return 0, err
	}
	var count int
	err = s.writeNow(ctx, func(w *writer) (err error) {
		f := forgetting{writer: w, picker: picker, conversations: map[string]bool{}, texts: map[string]bool{}}
		if count, err = f.prompts(); err != nil {
			return err
		}
		if selection.Text != "" {
			err = f.text()
		} else {
			err = f.everythingElse()
		}
		if err == nil {
			err = w.sweep(anything)
		}
		if err != nil {
			return err
		}
		return w.relearn()
	})
	if err != nil {
		return 0, s.explain(err)
	}
	if err := s.scrub(ctx); err != nil {
		return count, fmt.Errorf("forgotten, but traces may be left on disk until this is run again: %w", s.explain(err))
	}
	return count, nil
}

type forgetting struct {
	*writer
	picker
	conversations map[string]bool // that have lost something
	texts         map[string]bool // by which prompts were found
}

func (f forgetting) prompts() (int, error) {
	var ids []int64
	err := f.vault.eachPrompt(f, func(r row) {
		if text, found := f.finds(r.Text); found && f.holds(r.Project) {
			ids, f.conversations[r.Conversation], f.texts[text] = append(ids, r.id), true, true
		}
	})
	if err == nil {
		err = f.deleteRows("prompts", ids)
	}
	if err != nil {
		return 0, err
	}
	delete(f.conversations, "")
	// A summary or a follow-up may say the same in other words.
	for conversation := range f.conversations {
		if err := f.exec("DELETE FROM notes WHERE conversation = ?", f.vault.blindText(conversation)); err != nil {
			return 0, err
		}
	}
	return len(ids), f.exec("DELETE FROM digests WHERE prompt NOT IN (SELECT id FROM prompts)")
}

// text removes the digests and notes that quote the text, in any project, and keeps it from coming back.
func (f forgetting) text() error {
	for _, table := range []string{"digests", "notes"} {
		bodies, err := f.bodies(table)
		if err != nil {
			return err
		}
		maps.DeleteFunc(bodies, func(_ int64, body []byte) bool { return !f.findsAny(stringsIn(body)) })
		if err := f.deleteRows(table, slices.Collect(maps.Keys(bodies))); err != nil {
			return err
		}
	}
	for _, form := range f.quote.Forms() {
		f.texts[form] = true
	}
	delete(f.texts, "")
	projects := []string{""}
	if f.projects != nil {
		projects = slices.Collect(maps.Keys(f.projects))
	}
	for text := range f.texts {
		for _, project := range projects {
			if err := f.erase(text, project); err != nil {
				return err
			}
		}
	}
	return nil
}

// everythingElse removes all that is kept of the selected projects, or of all, besides prompts and digests.
func (f forgetting) everythingElse() error {
	err := f.vault.eachNote(f, func(note noteRow) {
		if f.holds(note.Project) && note.Conversation != "" {
			f.conversations[note.Conversation] = true
		}
	})
	if err != nil {
		return err
	}
	var scopes []hash
	for conversation := range f.conversations {
		scopes = append(scopes, conversationScope(conversation))
	}
	if f.projects == nil { // the days stay, or forgetting would reset the daily caps
		scopes, err = append(scopes, everything), f.exec("DELETE FROM notes; DELETE FROM results; DELETE FROM spending")
	}
	for project := range f.projects {
		for _, table := range []string{"notes", "results"} {
			if err := f.exec("DELETE FROM "+table+" WHERE project = ?", f.vault.blindText(project)); err != nil {
				return err
			}
		}
		scopes = append(scopes, projectScope(project))
	}
	if err == nil {
		err = f.dropStrays(f.holds)
	}
	if err != nil {
		return err
	}
	return f.sweep(scopes...)
}

// scrub rewrites the file and empties its write-ahead log, where deleted text would otherwise linger.
func (s *Store) scrub(ctx context.Context) error {
	if s.path == "" || s.options.ReadOnly {
		return nil
	}
	return scrub(ctx, s.db)
}

func scrub(ctx context.Context, db *sql.DB) error {
	err := whileBusy(ctx, func() error {
		_, err := db.ExecContext(ctx, "VACUUM")
		return err
	})
	if err != nil {
		return err
	}
	return whileBusy(ctx, func() error {
		var blocked bool
		var frames, moved int
		if err := db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &frames, &moved); err != nil || !blocked {
			return err
		}
		return errLocked
	})
}
