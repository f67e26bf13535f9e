package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"predict-lsp/predict/internal/privacy"
)

// A Place is where a note is kept. Any part but the kind may be empty.
type Place struct {
	Kind         string
	Project      string
	Conversation string // forgetting one of its prompts also removes the note
	Name         string // only its hash is kept

	stored int64 // that hash, in a place that was read
}

// A Note is a value that was kept, and where.
type Note[T any] struct {
	Place
	Time  time.Time
	Value T
}

type storedNote struct {
	Project      string          `json:"project,omitempty"`
	Conversation string          `json:"conversation,omitempty"`
	Name         string          `json:"name,omitempty"` // only in format 1
	Value        json.RawMessage `json:"value"`
}

func (v vault) address(p Place) []any {
	return []any{p.Kind, v.blindText(p.Project), v.blindText(p.Conversation), cmp.Or(p.stored, v.blindText(p.Name))}
}

const atPlace = " WHERE kind = ? AND project = ? AND conversation = ? AND name = ?"

// PutNote keeps a note in place of what was there.
// Of the notes of that kind in that project, only the newest keep are left.
func (s *Store) PutNote(place Place, note privacy.Note, keep int) {
	if note.JSON() == nil {
		return
	}
	now, value := time.Now(), note.JSON()
	prepare := func(*change) { value = s.queue.withoutSecrets(place.Conversation, value) }
	s.push(change{prepare: prepare, write: func(w *writer) error {
		address := w.vault.address(place)
		// What was made before a forget may say the forgotten in other words.
		if forgot, err := w.swept(anything); err != nil || note.MadeBefore(forgot) {
			return err
		}
		if w.holdsErased(place.Project, value) {
			return w.exec("DELETE FROM notes"+atPlace, address...)
		}
		body, _ := json.Marshal(storedNote{Project: place.Project, Conversation: place.Conversation, Value: value}) // valid JSON stays valid
		if err := w.exec("REPLACE INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?)", append(address, now.UnixMilli(), w.vault.seal(body))...); err != nil {
			return err
		}
		return w.exec("DELETE FROM notes WHERE id IN (SELECT id FROM notes WHERE kind = ? AND project = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
			address[0], address[1], keep)
	}})
}

// DeleteNote removes the note at place, if there is one.
func (s *Store) DeleteNote(place Place) {
	s.enqueue(func(w *writer) error { return w.exec("DELETE FROM notes"+atPlace, w.vault.address(place)...) })
}

// NoteAt returns the value kept at place.
func NoteAt[T any](ctx context.Context, s *Store, place Place) (value T, found bool, err error) {
	notes, err := readNotes[T](ctx, s, place.Project, atPlace, s.vault.address(place))
	if err != nil || len(notes) == 0 {
		return value, false, err
	}
	return notes[0].Value, true, nil
}

// Notes returns a project's notes of one kind, newest first.
func Notes[T any](ctx context.Context, s *Store, kind, project string) ([]Note[T], error) {
	place := Place{Kind: kind, Project: project}
	return readNotes[T](ctx, s, project, " WHERE kind = ? AND project = ? ORDER BY id DESC", s.vault.address(place)[:2])
}

// readNotes passes over a note that does not fit T, as one from another release may not.
func readNotes[T any](ctx context.Context, s *Store, project, condition string, args []any) ([]Note[T], error) {
	var notes []Note[T]
	err := s.read(ctx, func(tx *sql.Tx) error {
		notes = nil
		return s.vault.eachNoteWhere(tx, condition, args, func(r noteRow) {
			note := Note[T]{Place: Place{Kind: r.kind, Project: project, Conversation: r.Conversation, stored: r.nameHash}, Time: r.time}
			if json.Unmarshal(r.Value, &note.Value) == nil {
				notes = append(notes, note)
			}
		})
	})
	return notes, err
}

// stringsIn returns the string values of a JSON document.
func stringsIn(document []byte) (texts []string) {
	privacy.MapStrings(document, func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}

// A noteRow is a note as it was read. Those of format 1 do not name their project.
type noteRow struct {
	storedNote
	id, nameHash int64
	kind         string
	time         time.Time
}

// eachNote visits every note, oldest first.
func (v vault) eachNote(from source, visit func(noteRow)) error {
	return v.eachNoteWhere(from, " ORDER BY id", nil, visit)
}

func (v vault) eachNoteWhere(from source, condition string, args []any, visit func(noteRow)) error {
	var r noteRow
	var millis int64
	var sealed []byte
	return each(from, "SELECT id, kind, name, time, body FROM notes"+condition, args, []any{&r.id, &r.kind, &r.nameHash, &millis, &sealed}, func() error {
		r.storedNote, r.time = storedNote{}, time.UnixMilli(millis)
		if err := v.decode(sealed, &r.storedNote); err != nil {
			return err
		}
		visit(r)
		return nil
	})
}
