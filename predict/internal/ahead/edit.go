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
	// Like grep, it looks only at what is redacted.
	cleared := t.cleared(text)
	if count := strings.Count(cleared, old); count != 1 {
		return fmt.Errorf("old occurs %d times in %s, and must occur once", count, rel)
	}
	at := offsetIn(text, cleared, strings.Index(cleared, old))
	if at < 0 || !strings.HasPrefix(text[at:], old) {
		return errRedacted
	}
	return t.revise(rel, revision{before: text, after: text[:at] + replacement + text[at+len(old):]})
}

// offsetIn returns the offset in text of what is at an offset in its redacted copy, or -1 for the inside of a mark.
func offsetIn(text, cleared string, at int) int {
	from := 0
	for kept := range strings.SplitSeq(cleared, privacy.Mark) {
		skipped := strings.Index(text[from:], kept)
		if at < 0 || skipped < 0 {
			break
		}
		if from += skipped; at <= len(kept) {
			return from + at
		}
		from, at = from+len(kept), at-len(kept)-len(privacy.Mark)
	}
	return -1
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
