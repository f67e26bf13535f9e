package predict

import (
	"cmp"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/promptfile"
)

// SetText gives the box its document after an edit that left the bytes before changedFrom alone.
// The caller may change text only to call SetText with it again. An edit inside the prompt reads only the prompt.
func (b *Box) SetText(text []byte, changedFrom int) {
	b.change(func() {
		b.endHold()
		d := &b.document
		if d.text = text; d.promptStart >= 0 && changedFrom >= d.promptStart && d.kind != promptFile {
			if typed, inPrompt := d.readTyped(len(text)); inPrompt {
				b.setTyped(typed, true)
				return
			}
		}
		b.read()
		b.keepUnsaved()
	})
}

// change runs a step that may find the box to be a prompt file, and then gives its log a moment to be read.
func (b *Box) change(step func()) {
	var read <-chan struct{}
	b.engine.loop.Do(func() {
		before := b.log
		if step(); b.log != nil && b.log != before {
			read = b.log.Read
		}
	})
	if read != nil {
		select {
		case <-read:
		case <-time.After(startGrace):
		}
	}
}

// Prompt returns the byte offsets of the prompt being written, without the space around it.
func (b *Box) Prompt() (start, end int, open bool) {
	b.engine.loop.Do(func() { start, end, open = b.document.prompt() })
	return start, end, open
}

// read works out what the whole document is.
func (b *Box) read() {
	switch d := &b.document; {
	case d.kind == inputBox:
		b.openPrompt(0, false)
	case b.followLog():
		b.openPrompt(transcript.PromptStart(b.log.Host, string(d.text)), false)
	default:
		b.readChat()
	}
}

func (b *Box) readChat() {
	d := &b.document
	buffer, isChat := transcript.ReadBuffer(string(d.text), b.place.markers())
	if !isChat {
		b.become(notAChat)
		return
	}
	sameTurn := d.kind == chatDocument && len(buffer.Turns) == len(d.buffer.Turns)
	if !sameTurn || buffer.PromptStart >= 0 && d.promptStart < 0 {
		b.bind()
	}
	b.become(chatDocument)
	var sent []int
	if d.buffer = buffer; b.thread != nil {
		sent = b.thread.composer.Answered(buffer.Turns)
	}
	b.advance(chat.Conversation{ID: b.uri, Host: cmp.Or(b.options.Host, buffer.Host), Turns: buffer.Turns, Busy: b.options.Busy || buffer.PromptStart < 0}, sent)
	b.openPrompt(buffer.PromptStart, sameTurn)
}

func (b *Box) openPrompt(start int, composed bool) {
	d, typed := &b.document, ""
	if d.promptStart = start; start >= 0 {
		typed, _ = d.readTyped(len(d.text))
	}
	b.setTyped(typed, composed)
}

func (b *Box) setTyped(typed string, composed bool) {
	typed = strings.TrimRight(typed, "\n")
	if th := b.thread; th != nil {
		if composed && typed != b.document.typed {
			th.composer.Typed(typed, th.Turns)
		}
		th.screen.Type(typed)
		th.turn.work.StopIfUnwanted(typed)
	}
	b.document.typed = typed
}

// followLog reports whether the box is a prompt file, and starts following its log if it is not doing so yet.
func (b *Box) followLog() bool {
	e, p := b.engine, b.place
	host, recognised := transcript.PromptFile(b.path)
	mapped, faults := promptfile.Mapped(p.settings.Transcripts, p.root, b.path)
	for _, fault := range faults {
		e.problem("In your settings: %v.", fault)
	}
	if recognised || mapped != "" {
		e.memory.Gate.NotePromptFile(p.id)
	}
	if !recognised && mapped == "" || !p.settings.Enabled {
		return false
	}
	if search := (promptfile.Search{Host: host, Home: p.home, Mapped: mapped}); b.log == nil || b.log.Search != search {
		b.become(notAChat)
		b.become(promptFile)
		b.log = promptfile.Follow(e.ctx, e.memory, search, p.markers(), string(b.document.text), b.takeLog, b.loseLog)
		b.advance(chat.Conversation{ID: b.uri, Host: host, Busy: true}, nil) // an empty prompt waits for the log
	}
	return true
}

// takeLog moves a prompt file on to what its log now says.
func (b *Box) takeLog(c chat.Conversation, sent []int, first bool) {
	if c.Host = cmp.Or(c.Host, b.options.Host); first {
		b.leaveConversation()
	}
	b.advance(c, sent)
	t := b.thread.turn
	if t.screen.Type(b.document.typed); first {
		b.log.SettlePending(t.Scene, t.screen, b.settled)
	}
	if first || len(sent) > 0 {
		b.log.CatchUp(t.Scene)
	}
}

// loseLog keeps what was read, which still informs the prompt, though no end of a reply will be seen.
func (b *Box) loseLog() {
	next := b.thread.Conversation
	next.Busy = false
	b.advance(next, nil)
}
