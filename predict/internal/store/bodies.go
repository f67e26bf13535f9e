package store

import "encoding/json"

// sealedTables are those with a body column.
var sealedTables = []string{"prompts", "digests", "notes", "erasures", "strays"}

// decode unseals a body that is JSON.
func (v vault) decode(sealed []byte, into any) error {
	if body, err := v.unseal(sealed); err != nil || json.Unmarshal(body, into) != nil {
		return errDamaged
	}
	return nil
}

// decoded returns a table whose bodies are JSON, by row.
func decoded[T any](v vault, from source, table string) (map[int64]*T, error) {
	values := map[int64]*T{}
	var id int64
	var sealed []byte
	return values, each(from, "SELECT rowid, body FROM "+table, nil, []any{&id, &sealed}, func() error {
		values[id] = new(T)
		return v.decode(sealed, values[id])
	})
}

// bodies returns one of the sealed tables, unsealed, by row.
func (w *writer) bodies(table string) (map[int64][]byte, error) {
	bodies := map[int64][]byte{}
	var id int64
	var body []byte
	return bodies, each(w, "SELECT rowid, body FROM "+table, nil, []any{&id, &body}, func() (err error) {
		bodies[id], err = w.vault.unseal(body)
		return err
	})
}

// replaceBodies seals bodies into their rows.
func (w *writer) replaceBodies(table string, with vault, bodies map[int64][]byte) error {
	for id, body := range bodies {
		if err := w.exec("UPDATE "+table+" SET body = ? WHERE rowid = ?", with.seal(body), id); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) deleteRows(table string, ids []int64) error {
	for _, id := range ids {
		if err := w.exec("DELETE FROM "+table+" WHERE rowid = ?", id); err != nil {
			return err
		}
	}
	return nil
}
