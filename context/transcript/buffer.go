package transcript

import (
	"strings"

	"predict-lsp/context/chat"
)

// A Buffer is a chat that is open in an editor.
type Buffer struct {
	Host  string
	Turns []chat.Turn // those before the open prompt

	// PromptStart is the byte offset at which the open prompt begins: after its marker, or after the line of a heading.
	// It is -1 while there is nowhere to type, as when the last marker is the assistant's.
	PromptStart int

	dialect dialect
	inline  bool // the prompt begins on its marker's line
}

// ReadBuffer reads an editor's document. It reports false, after a look at the first lines, for one that is no chat.
func ReadBuffer(text string, markers Markers) (Buffer, bool) {
	text = withoutLoneCR(text)
	r := textReader{dialect: dialect{custom: markers}}
	sections, ok := r.dialect.open(text)
	if !ok || r.dialect.own != nil {
		return Buffer{}, false
	}
	origin, _ := r.dialect.origin(text, sections[0])
	b := Buffer{Host: origin.Host, PromptStart: -1, dialect: r.dialect, Turns: make([]chat.Turn, 0, len(sections))}
	out := builder{emit: func(_ Origin, turn chat.Turn) error {
		b.Turns = append(b.Turns, turn)
		return nil
	}}
	r.addUpToPrompt(&out, text, sections)
	out.endReply()
	if last := sections[len(sections)-1]; last.kind == opensPrompt && (last.inline > 0 || text[last.bodyStart-1] == '\n') {
		b.PromptStart, b.inline = last.bodyStart, last.inline > 0
	}
	return b, true
}

// Typed returns what has been typed of the prompt, given the text from PromptStart to the cursor.
// It reports false when that text holds a marker, so the document must be read again.
func (b Buffer) Typed(tail string) (typed string, ok bool) {
	start, tail := 0, withoutLoneCR(tail)
	var f fence
	if b.inline {
		var line string
		line, start = lineAt(tail, 0)
		f.step(line)
	}
	if len(b.dialect.splitFrom(f, tail, start)) > 0 {
		return "", false
	}
	typed, _ = b.dialect.promptText(tail)
	return typed, true
}

// OnContext reports whether the cursor is on a line that the chat plugin wrote into the prompt, such as an attached file.
// Like Typed, it takes the text from PromptStart to the cursor.
func (b Buffer) OnContext(tail string) bool {
	_, onContext := b.dialect.promptText(withoutLoneCR(tail))
	return onContext
}

// Blank reports whether the text after the cursor holds nothing of the prompt: only white space, and context lines further down.
func (b Buffer) Blank(rest string) bool {
	line, below, _ := strings.Cut(withoutLoneCR(rest), "\n")
	if !isBlank(line) {
		return false
	}
	for line := range strings.Lines(below) {
		if !isBlank(line) && !b.dialect.isContext(line, true) {
			return false
		}
	}
	return true
}
