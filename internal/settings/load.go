package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"predict-lsp/internal/project"
)

// Effective is the settings in force, and for each key that is not at its default, the layer that set it.
type Effective struct {
	Settings
	Sources map[string]string
}

func atDefaults() Effective { return Effective{Settings: Defaults(), Sources: map[string]string{}} }

// Load layers the defaults, the user's file, their files for the project that holds dir, the environment and the editor's settings.
// The result is usable even with an error: what could not be read may have asked for privacy, so it is then incognito.
// Only a mistake in an editor's key other than enabled and incognito is merely skipped.
func Load(dir string, editor map[string]any) (Effective, error) {
	e := atDefaults()
	var own error
	if path, err := File(""); err == nil { // with no home there is no file to honour
		own = e.applyFile(path)
	}
	for _, file := range filesOf(project.Of(dir)) {
		if file.whole {
			own = errors.Join(own, e.applyFile(file.path))
		} else {
			own = errors.Join(own, e.applyPrivacyOf(file.path))
		}
	}
	own = errors.Join(own, e.applyEnvironment())
	if rest, ok := strings.CutPrefix(filepath.ToSlash(e.TypingModel), "~/"); ok {
		home, _ := os.UserHomeDir() // without one, the model is reported missing
		e.TypingModel = filepath.Join(home, rest)
	}
	if own != nil {
		e.Incognito, e.Sources["incognito"] = true, "a mistake in the settings"
	}
	return e, errors.Join(own, e.applyEditor(editor))
}

func (e *Effective) apply(key Key, value any, source string) error {
	before := e.Settings
	if err := key.set(&e.Settings, value); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if key.Name == "enabled" && !before.Enabled || key.Name == "incognito" && before.Incognito {
		e.Settings = before
		return nil
	}
	e.Sources[key.Name] = source
	return nil
}

// applyPrivacyOf takes only off and incognito from a file. An opt-in never spreads beyond the project that it was given for.
func (e *Effective) applyPrivacyOf(path string) error {
	other := atDefaults()
	err := other.applyFile(path)
	if !other.Enabled {
		e.Enabled, e.Sources["enabled"] = false, path
	}
	if other.Incognito {
		e.Incognito, e.Sources["incognito"] = true, path
	}
	return err
}

func (e *Effective) applyFile(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	values, err := parse(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch key, err := Find(name); {
		case err != nil:
			problems = append(problems, fmt.Errorf("%s: %w", path, err))
		case key.Secret:
			problems = append(problems, fmt.Errorf("%s: %w", path, key.notInFiles()))
		default:
			problems = append(problems, e.apply(key, values[name], path), misplaced(path, name, values[name]))
		}
	}
	return errors.Join(problems...)
}

// misplaced catches what TOML reads otherwise than it was meant: a setting below a [table] line, and a bare key with a dot.
func misplaced(path, table string, value any) error {
	entries, _ := value.(map[string]any)
	for _, key := range Keys() {
		if _, found := entries[key.Name]; found {
			return fmt.Errorf("%s: move %s above the [%s] line, or it is read as an entry of that table", path, key.Name, table)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if _, nested := entries[name].(map[string]any); nested {
			return fmt.Errorf("%s: in [%s], put quotes around the key that starts %q", path, table, name+".")
		}
	}
	return nil
}

func (k Key) notInFiles() error {
	return fmt.Errorf("%s is not kept in a file; set %s or %s_command", k.Name, k.Variable(), k.Name)
}

func (e *Effective) applyEnvironment() error {
	var problems []error
	for _, key := range Keys() {
		// An empty variable counts as unset, except where it is the way to say none.
		if text, set := os.LookupEnv(key.Variable()); text != "" || set && key.Name == "typing_model" && e.TypingModel != "" {
			problems = append(problems, e.apply(key, text, key.Variable()))
		}
	}
	return errors.Join(problems...)
}

// applyEditor ignores unknown names, as editors keep settings of their own in the same section.
func (e *Effective) applyEditor(values map[string]any) error {
	const source = "the editor's settings"
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key, err := Find(name)
		if err != nil || values[name] == nil {
			continue
		}
		if !key.Editor {
			problems = append(problems, fmt.Errorf("%s cannot set %s; use config.toml or %s", source, key.Name, key.Variable()))
		} else if err := e.apply(key, values[name], source); err != nil {
			problems = append(problems, err)
			e.Incognito = e.Incognito || key.Name == "enabled" || key.Name == "incognito"
		}
	}
	return errors.Join(problems...)
}

// readText returns a file's text, which is empty if the file does not exist.
func readText(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return string(text), err
}

func parse(text string) (map[string]any, error) {
	values := map[string]any{}
	err := toml.Unmarshal([]byte(text), &values)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		return nil, describeSyntax(text, syntax)
	}
	return values, err
}
