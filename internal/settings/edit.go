package settings

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"predict-lsp/internal/project"
)

// Set writes one setting to the user's file, or to their file for the project that holds dir, and returns that file's path.
// Every other line, comments included, stays as it is.
func Set(dir, name, value string) (string, error) {
	key, err := Find(name)
	if err != nil {
		return "", err
	}
	if key.Secret {
		return "", key.notInFiles()
	}
	var checked Settings
	if err := key.set(&checked, value); err != nil {
		return "", err
	}
	return place(dir, key, key.Name+" = "+key.Format(checked))
}

// Unset removes one setting from the file that Set would write.
func Unset(dir, name string) (string, error) {
	key, err := Find(name)
	if err != nil {
		return "", err
	}
	return place(dir, key, "")
}

// place gives key its line in the project's own file, and takes it out of those written under the project's other paths.
func place(dir string, key Key, line string) (string, error) {
	p := project.Of(dir)
	for _, file := range filesOf(p) {
		if file.within && file.folder != p.ID {
			if _, err := rewrite(file.folder, key, ""); err != nil {
				return "", err
			}
		}
	}
	return rewrite(p.ID, key, line)
}

// Format returns the key's value in s as one line of TOML.
func (k Key) Format(s Settings) string {
	var line bytes.Buffer
	// Settings hold only types that TOML can encode.
	_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{"v": k.Value(s)})
	return strings.TrimSpace(strings.TrimPrefix(line.String(), "v = "))
}

func rewrite(folder string, key Key, line string) (string, error) {
	path, err := File(folder)
	if err != nil {
		return "", err
	}
	before, err := readText(path)
	if err != nil {
		return "", err
	}
	after := withLine(before, key, line)
	if before == "" && folder != "" {
		after = fmt.Sprintf("%s%q\n", projectHeading, folder) + after
	}
	if !sameApartFrom(key, before, after, line != "") {
		return "", fmt.Errorf("%s: cannot change %s without disturbing the rest; edit the file by hand", path, key.Name)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // keep a link into someone's dotfiles
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(path+".new", []byte(after), 0o600); err != nil {
		return "", errors.Join(err, os.Remove(path+".new"))
	}
	return path, os.Rename(path+".new", path)
}

// withLine replaces the key's line, or adds one above the first table, where top-level keys end.
func withLine(text string, key Key, line string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if line != "" && strings.Contains(text, "\r\n") {
		line += "\r\n"
	} else if line != "" {
		line += "\n"
	}
	lines := strings.SplitAfter(text, "\n")
	for i, old := range lines {
		if found, ok := keyOnLine(old); ok && found.Name == key.Name {
			return strings.Join(slices.Replace(lines, i, i+1, line), "")
		}
		if strings.HasPrefix(strings.TrimSpace(old), "[") {
			return strings.Join(slices.Insert(lines, i, line), "")
		}
	}
	return text + line
}

func keyOnLine(line string) (Key, bool) {
	name, _, assigns := strings.Cut(line, "=")
	key, err := Find(strings.Trim(name, " \t\"'"))
	return key, assigns && err == nil
}

// sameApartFrom checks an edit by parsing it, since a value may span lines. A file that did not parse may be mended.
func sameApartFrom(key Key, before, after string, wanted bool) bool {
	is := func(name string, _ any) bool { found, _ := Find(name); return found.Name == key.Name }
	now, err := parse(after)
	count := len(now)
	maps.DeleteFunc(now, is)
	if err != nil || wanted != (len(now) < count) {
		return false
	}
	old, err := parse(before)
	maps.DeleteFunc(old, is)
	return err != nil || reflect.DeepEqual(old, now)
}

// describeSyntax names the line and, where it can, the key and what it allows. It never quotes the line, which may hold a secret.
func describeSyntax(text string, syntax *toml.DecodeError) error {
	row, _ := syntax.Position()
	if lines := strings.Split(text, "\n"); row >= 1 && row <= len(lines) {
		if cause := hiddenCause(lines[row-1]); cause != "" {
			return fmt.Errorf("line %d: %w; %s", row, syntax, cause)
		}
		if key, ok := keyOnLine(lines[row-1]); ok {
			return fmt.Errorf("line %d: %w; %s must be %s, and text goes in straight quotes", row, syntax, key.Name, key.Allowed())
		}
	}
	return fmt.Errorf("line %d: %w", row, syntax)
}

// hiddenCause explains the mistakes in a line that the parser's own message leaves a riddle.
func hiddenCause(line string) string {
	line = strings.TrimSuffix(line, "\r")
	odd := strings.IndexFunc(line, func(r rune) bool { return r != '\t' && !unicode.IsPrint(r) })
	switch {
	case strings.Contains(line, "\r"):
		return "lines end in CR alone, so save the file with LF or CRLF"
	case odd >= 0:
		r, _ := utf8.DecodeRuneInString(line[odd:])
		return fmt.Sprintf("the line holds an invisible character (%U), so type it again", r)
	case !utf8.ValidString(line):
		return "save the file as UTF-8"
	case strings.HasPrefix(line, "```"):
		return "remove the lines of the Markdown code fence"
	case strings.Contains(line, `:\`) && strings.Contains(line, `"`):
		return "put a Windows path in single quotes"
	default:
		return ""
	}
}
