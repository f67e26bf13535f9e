package store

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

// An erasure recognises a forgotten text without holding it, so that a log read later cannot bring it back.
// It ends when the person sends the text again.
type erasure struct {
	id int64
	storedErasure
}

type storedErasure struct {
	Length  int64
	Print   uint64
	Project hash // 0 for every project
	Time    int64
}

// folded is the form in which texts are compared when forgetting.
func folded(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

const printBase = 0x9e3779b97f4a7c15

// printOf is a rolling hash.
func printOf(text string) (sum uint64) {
	for i := range len(text) {
		sum = sum*printBase + uint64(text[i])
	}
	return sum
}

func (e erasure) covers(project, foldedText string) bool {
	n := int(e.Length)
	if n > len(foldedText) || e.Project != 0 && e.Project != hashOf(project) {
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
	bodies, err := w.bodies("erasures")
	for id, body := range bodies {
		e := erasure{id: id}
		if _, err := binary.Decode(body, binary.BigEndian, &e.storedErasure); err != nil || e.Length <= 0 {
			return errDamaged
		}
		w.erasures = append(w.erasures, e)
	}
	return err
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
	return w.exec("INSERT INTO erasures VALUES (NULL, ?)", w.vault.seal(body))
}

// holdsErased reports whether a JSON document holds a forgotten text.
func (w *writer) holdsErased(project string, document []byte) bool {
	return len(w.erasures) > 0 && anyString(document, func(text string) bool {
		text = folded(text)
		return slices.ContainsFunc(w.erasures, func(e erasure) bool { return e.covers(project, text) })
	})
}

// admit reports whether a prompt not seen before may be remembered, and ends the erasures that it outdates.
func (w *writer) admit(sent Sent) (bool, error) {
	if len(w.erasures) == 0 {
		return true, nil
	}
	text := folded(sent.Text)
	timeIsKnown := sent.Key.Live || sent.Key.Moment != 0
	var outdated []int64
	for _, e := range w.erasures {
		if !e.covers(sent.Project, text) {
			continue
		}
		if !timeIsKnown || sent.Time.UnixMilli() < e.Time {
			return false, nil
		}
		outdated = append(outdated, e.id)
	}
	for _, id := range outdated {
		if err := w.exec("DELETE FROM erasures WHERE id = ?", id); err != nil {
			return false, err
		}
	}
	w.erasures = slices.DeleteFunc(w.erasures, func(e erasure) bool { return slices.Contains(outdated, e.id) })
	return true, nil
}
