package candidate

import "strings"

const (
	noteOpening = `I already applied edits for "`
	noteMiddle  = `": `
	noteClosing = `. Review them and don't redo them.`
)

// Note is what takes a prompt's place once its draft is applied. changes says what was done.
func Note(prompt, changes string) string {
	return noteOpening + strings.Join(strings.Fields(prompt), " ") + noteMiddle + changes + noteClosing
}

// Asked returns a sent text with a Note at its start turned back into the prompt that it stood for.
// The person asked for that prompt, and a note must never be suggested to them: it would be untrue.
func Asked(sent string) string {
	rest, opens := strings.CutPrefix(strings.TrimSpace(sent), noteOpening)
	note, added, closes := strings.Cut(rest, noteClosing)
	if end := strings.LastIndex(note, noteMiddle); opens && closes && end >= 0 {
		return note[:end] + added
	}
	return sent
}
