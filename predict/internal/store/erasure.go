package store

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"predict-lsp/predict/internal/privacy"
)

// An erasure recognises a forgotten text without holding it, so that a log read later cannot bring it back.
// It ends when the person sends the text again.
type erasure struct {
	id      int64
	folding int // see the table
	storedErasure
}

type storedErasure struct {
	Length  int64
	Print   uint64
	Project hash // 0 for every project
	Time    int64
}

const printBase = 0x9e3779b97f4a7c15

// printOf is a rolling hash.
func printOf(text string) (sum uint64) {
	for i := range len(text) {
		sum = sum*printBase + uint64(text[i])
	}
	return sum
}

// covering returns the erasures that a text of some project holds.
func covering(erasures []erasure, project, text string) (found []erasure) {
	if len(erasures) == 0 {
		return nil
	}
	folded := privacy.Folded(text)
	for _, e := range erasures {
		if e.Project != 0 && e.Project != hashOf(project) {
			continue
		}
		if e.covers(folded) || e.folding == 1 && e.covers(strings.ToLower(strings.Join(strings.Fields(text), " "))) {
			found = append(found, e)
		}
	}
	return found
}

func (e erasure) covers(foldedText string) bool {
	n := int(e.Length)
	if n > len(foldedText) {
		return false
	}
	leaving := uint64(1)
	for range n {
		leaving *= printBase
	}
	sum := printOf(foldedText[:n])
	for i := n; sum != e.Print && i < len(foldedText); i++ {
		sum = sum*printBase + uint64(foldedText[i]) - leaving*uint64(foldedText[i-n])
	}
	return sum == e.Print
}

func (w *writer) readErasures() error {
	var e erasure
	var sealed []byte
	return each(w, "SELECT id, folding, body FROM erasures", nil, []any{&e.id, &e.folding, &sealed}, func() error {
		body, err := w.vault.unseal(sealed)
		if _, short := binary.Decode(body, binary.BigEndian, &e.storedErasure); err != nil || short != nil || e.Length <= 0 {
			return errDamaged
		}
		w.erasures = append(w.erasures, e)
		return nil
	})
}

func (w *writer) erase(foldedText, project string) error {
	stored := storedErasure{Length: int64(len(foldedText)), Print: printOf(foldedText), Time: time.Now().UnixMilli()}
	if project != "" {
		stored.Project = hashOf(project)
	}
	body, err := binary.Append(nil, binary.BigEndian, stored)
	if err != nil {
		return err
	}
	return w.exec("INSERT INTO erasures VALUES (NULL, ?, 2)", w.vault.seal(body))
}

// holdsErased reports whether a JSON document holds a forgotten text.
func (w *writer) holdsErased(project string, document []byte) bool {
	return len(w.erasures) > 0 && slices.ContainsFunc(stringsIn(document), func(text string) bool { return covering(w.erasures, project, text) != nil })
}

// admit reports whether a prompt not seen before may be remembered, and ends the erasures that it outdates.
// previous is the remembered prompt before it, or 0.
func (w *writer) admit(sent Sent, previous int64) (bool, error) {
	if swept, err := w.sweptAway(sent, previous); swept || err != nil {
		return false, err
	}
	if (!sent.key.Live || sent.batched) && (sent.telling || !sent.key.First) {
		if copied, err := w.copiesForgotten(sent.key); copied || err != nil {
			return false, err
		}
	}
	outdated := covering(w.erasures, sent.about.Project, sent.text.String())
	timeIsKnown := sent.key.Live || sent.key.Moment != 0
	if slices.ContainsFunc(outdated, func(e erasure) bool { return !timeIsKnown || sent.before(time.UnixMilli(e.Time)) }) {
		return false, nil
	}
	for _, e := range outdated {
		if err := w.exec("DELETE FROM erasures WHERE id = ?", e.id); err != nil {
			return false, err
		}
	}
	w.erasures = slices.DeleteFunc(w.erasures, func(e erasure) bool { return slices.Contains(outdated, e) })
	return true, nil
}

// before reports whether the prompt was sent before t. A live one that states only the second gets the benefit of it.
func (s Sent) before(t time.Time) bool {
	if s.key.Live && s.stated.Nanosecond() == 0 {
		return s.about.Time.Before(t) || s.stated.Add(time.Second).Before(t)
	}
	return s.stated.Before(t)
}
