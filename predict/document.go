package predict

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
)

// SetText gives the box its document after an edit that left the bytes before changedFrom alone. text is only borrowed.
// An edit inside the prompt reads only the prompt.
func (b *Box) SetText(text []byte, changedFrom int) {
	inPrompt := false
	b.engine.locked(func() {
		b.endWait()
		if b.promptStart < 0 || changedFrom < b.promptStart || b.kind == promptFile {
			return
		}
		var typed string
		if typed, inPrompt = b.readTyped(text[b.promptStart:]); inPrompt {
			b.setTyped(typed, true)
		}
	})
	if b.kind == promptFile {
		b.readPromptFile(text)
	} else if !inPrompt {
		b.Reread(text)
		b.keepUnsaved(text)
	}
}

// Reread reads the document again, after something other than an edit may have changed what it means.
func (b *Box) Reread(text []byte) {
	switch {
	case b.kind == inputBox:
		b.engine.locked(func() { b.openPrompt(text, 0, false) })
	case b.followLog(text):
		b.readPromptFile(text)
	default:
		b.readChat(text)
	}
}

func (b *Box) readChat(text []byte) {
	buffer, isChat := transcript.ReadBuffer(string(text), b.project.markers())
	if !isChat {
		b.engine.locked(func() { b.become(notAChat) })
		return
	}
	sameTurn := b.kind == chatDocument && len(buffer.Turns) == len(b.buffer.Turns)
	if !sameTurn || buffer.PromptStart >= 0 && b.promptStart < 0 {
		b.bind()
	}
	b.engine.locked(func() {
		b.become(chatDocument)
		b.buffer = buffer
		b.advance(chat.Conversation{
			ID: b.uri, Host: cmp.Or(b.options.Host, buffer.Host), Turns: buffer.Turns, Busy: b.options.Busy || buffer.PromptStart < 0,
		}, b.composer.Answered(buffer.Turns))
		b.openPrompt(text, buffer.PromptStart, sameTurn)
	})
}

func (b *Box) openPrompt(text []byte, start int, composed bool) {
	typed := ""
	if b.promptStart = start; start >= 0 {
		typed, _ = b.readTyped(text[start:])
	}
	b.setTyped(typed, composed)
}

func (b *Box) setTyped(typed string, composed bool) {
	typed = strings.TrimRight(typed, "\n")
	if composed && typed != b.typed {
		b.composer.Typed(typed, b.conversation.Turns)
	}
	b.typed = typed
	b.screen.Type(typed)
	b.stopUnwantedWork()
}

// readTyped returns the prompt in tail, which starts at promptStart. It reports false if tail holds another turn.
func (b *Box) readTyped(tail []byte) (string, bool) {
	if b.kind == chatDocument {
		return b.buffer.Typed(string(tail))
	}
	tail = bytes.TrimLeftFunc(tail, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	return strings.ReplaceAll(string(tail), "\r\n", "\n"), true
}

// typedAt returns the prompt up to the cursor, if the cursor is at its end.
func (b *Box) typedAt(text []byte, cursor int) (string, bool) {
	if b.promptStart < 0 || cursor < b.promptStart {
		return "", false
	}
	tail, rest := text[b.promptStart:cursor], text[cursor:]
	if b.kind == chatDocument {
		if !b.buffer.Blank(string(rest)) || b.buffer.OnContext(string(tail)) {
			return "", false
		}
	} else if len(bytes.TrimSpace(rest)) > 0 {
		return "", false
	}
	return b.readTyped(tail)
}

// Prompt returns the byte offsets of the prompt being written, without the space around it.
func (b *Box) Prompt(text []byte) (start, end int, open bool) {
	if b.promptStart < 0 {
		return 0, 0, false
	}
	tail := string(text[b.promptStart:])
	lines := strings.Split(strings.TrimSpace(b.typed), "\n")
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
	return b.promptStart + start, b.promptStart + min(end, len(tail)), true
}
