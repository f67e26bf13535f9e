package settings

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
)

// A Key describes one setting.
type Key struct {
	Name, Group, Doc string
	Editor           bool // an editor's settings may set it
	Secret           bool // read from the environment only, and never printed
	OneOf            []string
	Min, Max         float64

	field reflect.StructField
}

// Keys lists every setting, in the order of the struct.
var Keys = sync.OnceValue(func() []Key {
	var keys []Key
	for field := range reflect.TypeFor[Settings]().Fields() {
		tag := field.Tag
		key := Key{
			Name: tag.Get("toml"), Group: tag.Get("group"), Doc: tag.Get("doc"),
			Editor: tag.Get("editor") != "", Secret: tag.Get("secret") != "", field: field,
		}
		if choices := tag.Get("oneof"); choices != "" {
			key.OneOf = strings.Split(choices, ",")
		}
		if low, high, ok := strings.Cut(tag.Get("range"), ","); ok {
			key.Min, _ = strconv.ParseFloat(low, 64)
			key.Max, _ = strconv.ParseFloat(high, 64)
		}
		keys = append(keys, key)
	}
	return keys
})

var separators = strings.NewReplacer("_", "", "-", "")

// Find returns the key called name, spelt in snake, kebab or camel case.
func Find(name string) (Key, error) {
	folded := separators.Replace(name)
	for _, key := range Keys() {
		if strings.EqualFold(strings.ReplaceAll(key.Name, "_", ""), folded) {
			return key, nil
		}
	}
	var names []string
	for _, key := range Keys() {
		names = append(names, key.Name)
	}
	return Key{}, fmt.Errorf("%q is not a setting; the settings are %s", name, strings.Join(names, ", "))
}

// Variable returns the environment variable that sets the key.
func (k Key) Variable() string { return "PREDICT_LSP_" + strings.ToUpper(k.Name) }

// Value returns the key's value in s.
func (k Key) Value(s Settings) any { return reflect.ValueOf(s).FieldByIndex(k.field.Index).Interface() }

// Allowed says which values the key takes.
func (k Key) Allowed() string {
	number := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
	switch kind := k.field.Type.Kind(); {
	case k.OneOf != nil:
		return "one of " + strings.Join(slices.DeleteFunc(slices.Clone(k.OneOf), func(s string) bool { return s == "" }), ", ")
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Int:
		return "a whole number from " + number(k.Min) + " to " + number(k.Max)
	case kind == reflect.Float64:
		return "a number from " + number(k.Min) + " to " + number(k.Max)
	case kind == reflect.Slice:
		return "a list of strings"
	case kind == reflect.Map:
		return "a table of strings"
	default:
		return "a string"
	}
}

// Bare returns the key's value in s as Set and the environment take it: text without quotes, and lists and tables as JSON.
func (k Key) Bare(s Settings) string {
	value := k.Value(s)
	if text, isText := value.(string); isText {
		return text
	}
	encoded, _ := jsonv2.Marshal(value, jsonv2.Deterministic(true)) // settings hold only types that JSON can encode
	return string(encoded)
}

// set checks a value from TOML, JSON or the environment and puts it in s.
func (k Key) set(s *Settings, given any) error {
	value := reflect.New(k.field.Type)
	if encoded, err := k.asJSON(given); err != nil || json.Unmarshal(encoded, value.Interface()) != nil || !k.permits(value.Elem()) {
		if k.Secret {
			return fmt.Errorf("%s must be %s", k.Name, k.Allowed())
		}
		return fmt.Errorf("%s must be %s, not %.60q", k.Name, k.Allowed(), fmt.Sprint(given))
	}
	reflect.ValueOf(s).Elem().FieldByIndex(k.field.Index).Set(value.Elem())
	return nil
}

// asJSON reads text as whatever type the key has, since the environment and the command line hold only text.
func (k Key) asJSON(given any) ([]byte, error) {
	text, isText := given.(string)
	if !isText {
		return json.Marshal(given)
	}
	text = strings.TrimSpace(text)
	switch kind := k.field.Type.Kind(); {
	case k.OneOf != nil:
		return json.Marshal(strings.ToLower(text))
	case kind == reflect.String:
		return json.Marshal(text)
	case kind == reflect.Bool:
		on, err := strconv.ParseBool(strings.ToLower(text))
		return []byte(strconv.FormatBool(on)), err
	case kind == reflect.Int || kind == reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		return strconv.AppendFloat(nil, number, 'f', -1, 64), err
	case kind == reflect.Slice && strings.HasSuffix(k.Name, "_command") && !strings.ContainsAny(text, `["'|$\;&<>`):
		return json.Marshal(strings.Fields(text)) // no shell runs it, so only plain words are unambiguous
	default:
		return []byte(text), nil
	}
}

func (k Key) permits(value reflect.Value) bool {
	switch {
	case k.OneOf != nil:
		return slices.Contains(k.OneOf, value.String())
	case value.CanInt():
		return float64(value.Int()) >= k.Min && float64(value.Int()) <= k.Max
	case value.CanFloat():
		return value.Float() >= k.Min && value.Float() <= k.Max
	default:
		return true
	}
}
