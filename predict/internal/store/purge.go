package store

import (
	"encoding/json"

	"predict-lsp/predict/internal/privacy"
)

// Purge removes a conversation's secrets from what was stored before they were recognised. Call it when its turns change.
func (s *Store) Purge(shared privacy.Shared) {
	id := shared.About().ID
	s.push(change{prepare: func(c *change) {
		purge := &privacy.Purge{}
		purge.Add(id, shared.Pass, func(secret string) bool {
			known := s.queue.purged[hashOf(id, secret)]
			s.queue.purged[hashOf(id, secret)] = true
			return known
		})
		if !purge.Empty() {
			s.queue.secrets.Add(id, shared.Pass, nil)
			c.purge, c.write = purge, func(w *writer) error { return w.purge(purge, nil) }
		}
	}})
}

// withoutSecrets returns a JSON document without the secrets that this process has removed from the store. It is for a change's prepare.
func (q *queue) withoutSecrets(conversation string, document []byte) []byte {
	if q.secrets.Empty() {
		return document
	}
	return privacy.MapStrings(document, func(text string) string { return q.secrets.From(conversation, text) })
}

// purge rewrites every text that holds one of the secrets, or that also changes.
func (w *writer) purge(secrets *privacy.Purge, also func(string) string) error {
	clean := func(conversation, text string) string {
		if also != nil {
			text = also(text)
		}
		return secrets.From(conversation, text)
	}
	// cleanAll returns a JSON document anew, and whether any string of it changed.
	cleanAll := func(conversation string, document []byte) (cleaned []byte, changed bool) {
		cleaned = privacy.MapStrings(document, func(text string) string {
			after := clean(conversation, text)
			changed = changed || after != text
			return after
		})
		return cleaned, changed
	}
	stored, err := w.bodies("digests")
	if err != nil {
		return err
	}
	digests, notes := map[int64][]byte{}, map[int64][]byte{}
	prompts, err := w.rewritePrompts(func(r *row) {
		if r.Text = clean(r.Conversation, r.Text); stored[r.id] != nil {
			if body, changed := cleanAll(r.Conversation, stored[r.id]); changed {
				digests[r.id] = body
			}
		}
	})
	if err != nil {
		return err
	}
	err = w.vault.eachNote(w, func(note noteRow) {
		var changed bool
		if note.Value, changed = cleanAll(note.Conversation, note.Value); changed || clean(note.Conversation, note.Name) != note.Name {
			note.Name = ""
			notes[note.id], _ = json.Marshal(note.storedNote) // valid JSON stays valid
		}
	})
	if err != nil || prompts+len(digests)+len(notes) == 0 {
		return err
	}
	if err := w.replaceBodies("digests", w.vault, digests); err != nil {
		return err
	}
	if err := w.replaceBodies("notes", w.vault, notes); err != nil {
		return err
	}
	w.removed = true
	return w.relearn()
}
