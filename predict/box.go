package predict

import (
	"cmp"
	"context"
	"io"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/session"
)

// A kind is how a box's conversation is known.
type kind int

const (
	notAChat     kind = iota
	chatDocument      // from its own text
	inputBox          // from the client
	promptFile        // from a terminal agent's log
)

// BoxOptions are what a client knows about a box and its text does not say.
type BoxOptions struct {
	Busy      bool // a reply is coming
	Incognito bool
	Root      string
	Host      string
	Commands  []string // the /commands, @participants and $skills that exist
}

// A Box is an open document, in which a prompt may be being written.
type Box struct {
	engine    *Engine
	uri, path string
	project   *project
	folder    string // what work ahead is confined to
	options   BoxOptions
	closed    bool

	kind        kind
	buffer      transcript.Buffer // of a chat document
	log         *followedLog      // of a prompt file
	agentHome   string            // of a prompt file, among several workspace folders
	promptStart int               // a byte offset; -1 while there is no prompt
	typed       string
	unsaved     *ahead.Buffer // of a file that is no chat

	conversation chat.Conversation
	unshared     int       // how many of its first turns came while it was incognito
	sentAt       time.Time // when its last prompt was seen to be sent
	composer     session.Composer
	screen       session.Screen
	view         *local.View
	turn         *turn // nil while there is no conversation

	calledOnce  bool               // the conversation has had its call for a summary and starters
	lastingCall context.CancelFunc // ends that call; may be nil

	endWait context.CancelFunc // ends the request being held, if any
	changed chan struct{}      // closed when that request should look again
}

// Open starts following a document. path is its file, if it has one. Give it its text with SetText.
func (e *Engine) Open(uri, path string) *Box {
	b := &Box{engine: e, uri: uri, path: path, promptStart: -1, endWait: func() {}, changed: make(chan struct{})}
	b.bind()
	e.locked(func() { e.boxes[b] = struct{}{} })
	return b
}

// Close clears the box's suggestions and cancels its work.
func (b *Box) Close() {
	b.engine.locked(func() {
		if b.closed {
			return
		}
		b.keepPending()
		b.endLastingCall()
		b.become(notAChat)
		b.leaveProject()
		b.closed = true
		delete(b.engine.boxes, b)
	})
}

// become starts the box afresh as another kind.
func (b *Box) become(k kind) {
	if b.kind == k {
		return
	}
	b.endWait()
	b.leaveConversation()
	if b.log != nil {
		b.log.stop()
	}
	b.kind, b.buffer, b.log, b.promptStart, b.typed = k, transcript.Buffer{}, nil, -1, ""
}

// Options returns the id of the box's conversation and the options in force.
func (b *Box) Options() (id string, options BoxOptions) {
	b.engine.locked(func() { id, options = b.conversation.ID, b.options })
	return id, options
}

// Configure replaces the box's options. Follow it with Reread.
func (b *Box) Configure(options BoxOptions) {
	b.setOptions(options)
	b.engine.locked(func() {
		if b.kind == inputBox && b.turn != nil {
			next := b.conversation
			next.Busy, next.Host = options.Busy, cmp.Or(options.Host, next.Host)
			b.advance(next, nil)
		}
	})
}

func (b *Box) setOptions(options BoxOptions) {
	var before BoxOptions
	b.engine.locked(func() { before, b.options = b.options, options })
	b.bind()
	if before.Incognito != options.Incognito {
		b.engine.locked(b.restartTurn)
	}
}

// SetConversation makes the whole document the prompt that follows turns, which must not change afterwards.
// Prompts that a conversation gains under the same id were sent by this person. Follow it with Reread.
func (b *Box) SetConversation(id string, turns []chat.Turn, options BoxOptions) {
	b.engine.locked(func() {
		// Leave first, so that the new conversation's options never apply to the old one.
		if b.become(inputBox); b.turn != nil && b.conversation.ID != id {
			b.endWait()
			b.leaveConversation()
		}
	})
	b.setOptions(options)
	b.engine.locked(func() {
		var sent []int
		if b.turn != nil {
			sent = b.composer.Appended(b.conversation.Turns, turns)
		}
		b.advance(chat.Conversation{ID: id, Host: options.Host, Turns: turns, Busy: options.Busy}, sent)
	})
}

// SetTranscript is SetConversation for turns in any known format.
func (b *Box) SetTranscript(id string, text io.Reader, options BoxOptions) error {
	read, err := transcript.Latest(text, b.project.markers())
	if err != nil {
		return err
	}
	options.Host = cmp.Or(options.Host, read.Host)
	b.SetConversation(id, read.Turns, options)
	return nil
}

// Disown leaves an input box with no conversation, for when the client's news of it could not be read.
func (b *Box) Disown() {
	b.engine.locked(func() {
		b.become(inputBox)
		b.endWait()
		b.leaveConversation()
	})
}

// private reports whether nothing of this box may be stored or sent.
func (b *Box) private() bool { return b.options.Incognito || b.project.settings.Private() }

// shared returns the conversation without the turns that came while it was incognito.
func (b *Box) shared() chat.Conversation {
	c := b.conversation
	c.Turns = c.Turns[b.unshared:]
	return c
}
