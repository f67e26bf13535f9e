package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"predict-lsp/context/redact"
)

// A Place is where a note is kept. Any part but the kind may be empty.
type Place struct {
	Kind         string
	Project      string
	Conversation string // forgetting one of its prompts also removes the note
	Name         string
}

// A Note is a value that was kept, and where.
type Note[T any] struct {
	Place
	Time  time.Time
	Value T
}

type storedNote struct {
	Conversation string          `json:"conversation,omitempty"`
	Name         string          `json:"name,omitempty"`
	Value        json.RawMessage `json:"value"`
}

func (v vault) address(p Place) []any {
	return []any{p.Kind, v.blindText(p.Project), v.blindText(p.Conversation), v.blindText(p.Name)}
}

const atPlace = " WHERE kind = ? AND project = ? AND conversation = ? AND name = ?"

// PutNote keeps value as JSON, with its strings redacted, in place of what was there.
// Of the notes of that kind in that project, only the newest keep are left.
func (s *Store) PutNote(place Place, value any, keep int) {
	raw, err := json.Marshal(value)
	if err != nil {
		s.options.Log.Error("cannot encode a note", "kind", place.Kind, "error", err)
		return
	}
	now := time.Now()
	s.enqueue(func() func(*writer) error {
		body, _ := json.Marshal(storedNote{place.Conversation, redact.Text(place.Name), mapStrings(raw, redact.Text)}) // valid JSON stays valid
		return func(w *writer) error {
			address := w.vault.address(place)
			if w.holdsErased(place.Project, body) {
				return w.exec("DELETE FROM notes"+atPlace, address...)
			}
			if err := w.exec("REPLACE INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?)", append(address, now.UnixMilli(), w.vault.seal(body))...); err != nil {
				return err
			}
			return w.exec("DELETE FROM notes WHERE id IN (SELECT id FROM notes WHERE kind = ? AND project = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
				address[0], address[1], keep)
		}
	})
}

// DeleteNote removes the note at place, if there is one.
func (s *Store) DeleteNote(place Place) {
	s.enqueueWrite(func(w *writer) error { return w.exec("DELETE FROM notes"+atPlace, w.vault.address(place)...) })
}

// NoteAt returns the value kept at place.
func NoteAt[T any](ctx context.Context, s *Store, place Place) (value T, found bool, err error) {
	notes, err := readNotes[T](ctx, s, place, atPlace, s.vault.address(place))
	if err != nil || len(notes) == 0 {
		return value, false, err
	}
	return notes[0].Value, true, nil
}

// Notes returns a project's notes of one kind, newest first.
func Notes[T any](ctx context.Context, s *Store, kind, project string) ([]Note[T], error) {
	place := Place{Kind: kind, Project: project}
	return readNotes[T](ctx, s, place, " WHERE kind = ? AND project = ? ORDER BY id DESC", s.vault.address(place)[:2])
}

// readNotes passes over a note that does not fit T, as one from another release may not.
func readNotes[T any](ctx context.Context, s *Store, place Place, condition string, args []any) ([]Note[T], error) {
	var notes []Note[T]
	err := s.read(ctx, func(tx *sql.Tx) error {
		notes = nil
		var millis int64
		var sealed []byte
		return each(tx, "SELECT time, body FROM notes"+condition, args, []any{&millis, &sealed}, func() error {
			var stored storedNote
			if body, err := s.vault.unseal(sealed); err != nil || json.Unmarshal(body, &stored) != nil {
				return errDamaged
			}
			note := Note[T]{Place: Place{place.Kind, place.Project, stored.Conversation, stored.Name}, Time: time.UnixMilli(millis)}
			if json.Unmarshal(stored.Value, &note.Value) == nil {
				notes = append(notes, note)
			}
			return nil
		})
	})
	return notes, err
}

// mapStrings rewrites the string values of a JSON document.
func mapStrings(document []byte, rewrite func(string) string) []byte {
	var walk func(value any) any
	walk = func(value any) any {
		switch value := value.(type) {
		case string:
			return rewrite(value)
		case []any:
			for i := range value {
				value[i] = walk(value[i])
			}
		case map[string]any:
			for name := range value {
				value[name] = walk(value[name])
			}
		}
		return value
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber() // a float would round a 64-bit hash
	if decoder.Decode(&value) != nil {
		return []byte("null")
	}
	rewritten, _ := json.Marshal(walk(value)) // what was decoded can be encoded
	return rewritten
}

// anyString reports whether a string value of a JSON document passes test.
func anyString(document []byte, test func(string) bool) (passed bool) {
	mapStrings(document, func(text string) string {
		passed = passed || test(text)
		return text
	})
	return passed
}
