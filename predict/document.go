package predict

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/ahead"
)

// A kind is how a box's conversation is known.
type kind int

const (
	notAChat     kind = iota
	chatDocument      // from its own text
	inputBox          // from the client
	promptFile        // from a terminal agent's log
)

// A document is a box's text, and where the prompt is in it.
type document struct {
	kind        kind
	text        []byte            // the caller's, so it is read only during their calls
	buffer      transcript.Buffer // of a chat document
	promptStart int               // a byte offset; -1 while there is no prompt
	typed       string
	unsaved     *ahead.Buffer // of a file that is no chat
}

// readTyped returns the prompt that ends at end. It reports false if another turn comes before that.
func (d *document) readTyped(end int) (string, bool) {
	tail := d.text[d.promptStart:end]
	if d.kind == chatDocument {
		return d.buffer.Typed(string(tail))
	}
	tail = bytes.TrimLeftFunc(tail, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	return unixLines.Replace(string(tail)), true
}

// typedAt returns the prompt up to the cursor, if the cursor is at its end.
func (d *document) typedAt(cursor int) (string, bool) {
	if d.promptStart < 0 || cursor < d.promptStart {
		return "", false
	}
	if rest := d.text[cursor:]; d.kind == chatDocument {
		if !d.buffer.Blank(string(rest)) || d.buffer.OnContext(string(d.text[d.promptStart:cursor])) {
			return "", false
		}
	} else if len(bytes.TrimSpace(rest)) > 0 {
		return "", false
	}
	return d.readTyped(cursor)
}

// gap returns the space that must come between a marker such as "User:" and a prompt begun right after it.
func (d *document) gap(cursor int, typed string) string {
	if before, size := utf8.DecodeLastRune(d.text[:cursor]); typed == "" && d.kind == chatDocument && size > 0 && !unicode.IsSpace(before) {
		return " "
	}
	return ""
}

func (d *document) prompt() (start, end int, open bool) {
	if d.promptStart < 0 {
		return 0, 0, false
	}
	tail := string(d.text[d.promptStart:])
	lines := strings.Split(strings.TrimSpace(d.typed), "\n")
	if last := lines[len(lines)-1]; last != "" {
		end = max(strings.LastIndex(tail, last), 0) + len(last)
		if start = end - len(last); len(lines) > 1 {
			start = max(strings.Index(tail, lines[0]), 0)
		}
	} else if filled := len(strings.TrimRightFunc(tail, unicode.IsSpace)); filled > 0 {
		// Only the chat plugin's context lines are there, so the prompt begins below them.
		_, below, _ := strings.Cut(tail[filled:], "\n")
		start = len(tail) - len(below)
		end = start
	}
	return d.promptStart + start, d.promptStart + min(end, len(tail)), true
}

var unixLines = strings.NewReplacer("\r\n", "\n", "\r", "\n")
