package predict

import (
	"cmp"
	"context"
	"io"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/promptfile"
	"predict-lsp/predict/internal/session"
)

// BoxOptions are what a client knows about a box and its text does not say.
type BoxOptions struct {
	Busy      bool  // a reply is coming
	Incognito *bool // of the conversation, until the client says otherwise; nil says nothing
	Root      string
	Origin    string // the folder that the conversation's log names, if it was read from one
	Host      string
	Commands  []string // the /commands, @participants and $skills that exist
}

// A Box is an open document, in which a prompt may be being written.
type Box struct {
	engine    *Engine
	uri, path string
	options   BoxOptions
	place     place
	document  document
	log       *promptfile.Log // of a prompt file
	thread    *thread         // nil while there is no conversation

	lasting    context.Context // see session.Turn
	endLasting context.CancelFunc
	waits      session.Waits
	endHold    context.CancelFunc // ends the request for a suggestion that is being held, if any
}

// Open starts following a document. path is its file, if it has one. Give it its text with SetText.
func (e *Engine) Open(uri, path string) *Box {
	b := &Box{engine: e, uri: uri, path: path, document: document{promptStart: -1}, endLasting: func() {}, endHold: func() {}}
	e.loop.Do(func() {
		b.bind()
		e.boxes[b] = struct{}{}
	})
	return b
}

// Close clears the box's suggestions and cancels its work.
func (b *Box) Close() { b.engine.loop.Do(b.close) }

func (b *Box) close() {
	if _, open := b.engine.boxes[b]; !open {
		return
	}
	if b.log != nil {
		t := b.thread.turn
		b.log.KeepPending(t.Scene, t.screen, t.guesses.Answered())
	}
	b.become(notAChat)
	b.endLasting()
	b.engine.leave(b.place.project)
	delete(b.engine.boxes, b)
}

// become starts the box afresh as another kind.
func (b *Box) become(k kind) {
	if b.document.kind == k {
		return
	}
	b.endHold()
	b.leaveConversation()
	if b.log != nil {
		b.log.Stop()
	}
	b.document, b.log = document{kind: k, text: b.document.text, promptStart: -1}, nil
}

// Options returns those in force.
func (b *Box) Options() (options BoxOptions) {
	b.engine.loop.Do(func() { options = b.options })
	return options
}

// Configure replaces the box's options.
func (b *Box) Configure(options BoxOptions) {
	b.change(func() {
		b.setOptions(options)
		if b.document.kind == inputBox && b.thread != nil {
			next := b.thread.Conversation
			next.Busy, next.Host = options.Busy, cmp.Or(options.Host, next.Host)
			b.advance(next, nil)
		}
		b.read()
	})
}

func (b *Box) setOptions(options BoxOptions) {
	b.options = options
	if b.bind(); b.thread != nil && options.Incognito != nil && *options.Incognito != b.thread.turn.Scene.Shared.Incognito() {
		b.restart()
	}
}

// SetConversation makes the whole document the prompt that follows turns, which must not change afterwards.
// Prompts that a conversation gains under the same id were sent by this person.
func (b *Box) SetConversation(id string, turns []chat.Turn, options BoxOptions) {
	b.engine.loop.Do(func() {
		// Leave first, so that the new conversation's options never apply to the old one.
		if b.become(inputBox); b.thread != nil && b.thread.ID != id {
			b.endHold()
			b.leaveConversation()
		}
		b.setOptions(options)
		var sent []int
		if b.thread != nil {
			sent = b.thread.composer.Appended(b.thread.Turns, turns)
		}
		b.advance(chat.Conversation{ID: id, Host: options.Host, Turns: turns, Busy: options.Busy}, sent)
		b.read()
	})
}

// SetTranscript is SetConversation for turns in any known format.
func (b *Box) SetTranscript(id string, text io.Reader, options BoxOptions) error {
	var markers transcript.Markers
	b.engine.loop.Do(func() { markers = b.place.markers() })
	read, err := transcript.Latest(text, markers)
	if err != nil {
		return err
	}
	options.Host = cmp.Or(options.Host, read.Host)
	b.SetConversation(id, read.Turns, options)
	return nil
}

// Disown leaves an input box with no conversation, for when the client's news of it could not be read.
func (b *Box) Disown() {
	b.engine.loop.Do(func() {
		b.become(inputBox)
		b.endHold()
		b.leaveConversation()
	})
}
