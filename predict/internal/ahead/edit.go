package ahead

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/internal/folder"
	"predict-lsp/predict/internal/privacy"
)

var errRedacted = errors.New("the file holds a secret that was hidden from you; use edit on text around " + privacy.Mark + ", leaving it out")

// edit replaces the one occurrence of old in the draft's copy of a file.
func (t *tree) edit(name, old, replacement string) error {
	rel, err := t.confine(name)
	if err != nil {
		return err
	}
	text, err := t.text(rel)
	if err != nil {
		return err
	}
	old, replacement = plain(old), plain(replacement)
	if old == "" {
		return errors.New("old is empty")
	}
	if count := strings.Count(text, old); count != 1 {
		return fmt.Errorf("old occurs %d times in %s, and must occur once", count, rel)
	}
	return t.revise(rel, revision{before: text, after: strings.Replace(text, old, replacement, 1)})
}

// write sets the whole of the draft's copy of a file.
func (t *tree) write(name, content string) error {
	rel, err := t.confine(name)
	if err != nil {
		return err
	}
	text, err := t.text(rel)
	created := errors.Is(err, fs.ErrNotExist)
	if err != nil && !created {
		return err
	}
	if t.cleared(text) != text {
		return errRedacted
	}
	for other := range t.drafted {
		if a, b := strings.ToLower(other+"/"), strings.ToLower(rel+"/"); other != rel && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) {
			return refused(rel, fmt.Errorf("it clashes with %s", other))
		}
	}
	return t.revise(rel, revision{before: text, after: plain(content), created: created})
}

func (t *tree) revise(rel string, next revision) error {
	switch {
	case strings.Count(next.after, privacy.Mark) > strings.Count(next.before, privacy.Mark):
		return errRedacted
	case len(next.after) > folder.LargestFile:
		return refused(rel, folder.ErrTooLarge)
	case text.IsBinary(rel) || strings.ContainsRune(next.after, 0):
		return refused(rel, folder.ErrNotText)
	}
	if first, ok := t.drafted[rel]; ok {
		next.before, next.created = first.before, first.created
	}
	t.drafted[rel] = next
	if next.before == next.after && !next.created {
		delete(t.drafted, rel)
	}
	return nil
}
