package privacy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// A Note is a value, as JSON, that may be stored. The zero value is none.
type Note struct {
	json []byte
	made time.Time
}

// Note clears each string in value as [Pass.Derived] does.
// A field tagged `privacy:"id"` holds a hash or a path that the program made, which would be taken for a secret, and stays as it is.
func (p Pass) Note(value any) Note {
	if p.Private() {
		return Note{}
	}
	ids := map[string]bool{}
	collectIDs(reflect.ValueOf(value), ids)
	note := Note{made: p.grant.made}
	note.json = MapStrings(encoded(value), func(s string) string {
		if ids[s] {
			return s
		}
		return p.Derived(s).text
	})
	return note
}

// Figures makes a note of a value's numbers. Any string in it is emptied.
func Figures(value any) Note {
	return Note{json: MapStrings(encoded(value), func(string) string { return "" })}
}

// JSON returns the value, or nil if there is none.
func (n Note) JSON() []byte { return n.json }

// MadeBefore reports whether the note holds text from a conversation as that stood before t.
func (n Note) MadeBefore(t time.Time) bool { return !n.made.IsZero() && n.made.Before(t) }

func encoded(value any) []byte {
	raw, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("privacy: a note of type %T: %v", value, err))
	}
	return raw
}

func collectIDs(v reflect.Value, ids map[string]bool) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Tag.Get("privacy") == "id" {
				ids[value.String()] = true
			}
			collectIDs(value, ids)
		}
	case reflect.Slice:
		for i := range v.Len() {
			collectIDs(v.Index(i), ids)
		}
	}
}

// MapStrings rewrites the string values of a JSON document.
func MapStrings(document []byte, rewrite func(string) string) []byte {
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
	return encoded(walk(value))
}
