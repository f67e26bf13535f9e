package transcript

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"predict-lsp/context/chat"
)

// These keep memory flat however long one reply runs.
const (
	maxReplyBytes   = 1 << 20 // the end of a longer reply is kept
	maxReplyFiles   = 1000
	maxCommands     = 40 // the last are kept
	maxCommandBytes = 1000
)

// maxHeldBytes and recentTurns bound the turns that a rewind can still take back.
const maxHeldBytes = 8 << 20

var noTime time.Time

// A builder gathers the scattered records of a reply into one turn, and emits turns as they complete.
type builder struct {
	emit func(Origin, chat.Turn) error
	err  error // the first error from emit; nothing is emitted after it
	line int   // the line being read, for errors

	origin       Origin
	conversation string
	turns        int    // sent in this conversation
	unattended   bool   // a sub-agent's or a headless conversation, whose turns never count
	waiting      bool   // the last prompt is owed a reply that has not begun
	typed        string // the open prompt of a chat buffer
	todos        []string
	reply        reply

	holds     bool // a later record may take turns back, so the newest are not emitted yet
	held      []chat.Turn
	heldBytes int
}

// A reply is the assistant's turn so far.
type reply struct {
	text   []byte
	edits  []edit
	read   []string
	runs   []run
	time   time.Time
	status chat.Status
}

// fork returns a copy that emits elsewhere and shares nothing that either will change.
func (b *builder) fork(emit func(Origin, chat.Turn) error) *builder {
	c := *b
	c.emit = emit
	c.reply.text = slices.Clone(b.reply.text)
	c.reply.edits = slices.Clone(b.reply.edits)
	c.reply.read = slices.Clone(b.reply.read)
	c.reply.runs = slices.Clone(b.reply.runs)
	c.held = slices.Clone(b.held)
	return &c
}

// begin starts a conversation.
func (b *builder) begin(origin Origin, id string) {
	b.release()
	origin.Root = clean(origin.Root)
	*b = builder{emit: b.emit, err: b.err, line: b.line, origin: origin, conversation: clean(id)}
}

// beginLog starts a conversation of an agent's log.
func (b *builder) beginLog(host, id, root string) {
	b.begin(Origin{Format: host, Host: host, Root: root}, id)
	b.holds = true
}

// prompt adds a user turn that is owed a reply.
func (b *builder) prompt(text string, at time.Time) {
	if text = strings.TrimSpace(text); text != "" {
		b.endReply()
		b.send(chat.Turn{Role: chat.User, Content: clean(text), Time: at})
		b.waiting = true
	}
}

// command adds a user turn that may get no reply.
func (b *builder) command(text string, at time.Time) {
	b.prompt(text, at)
	b.waiting = false
}

// say adds a paragraph to the reply.
func (b *builder) say(text string, at time.Time) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	r := &b.reply
	if len(r.text) > 0 {
		r.text = append(r.text, "\n\n"...)
	}
	r.text = append(r.text, text...)
	if len(r.text) > 2*maxReplyBytes {
		r.text = append(r.text[:0], replyEnd(r.text)...)
	}
	if !at.IsZero() {
		r.time = at
	}
	b.waiting = false
}

func replyEnd(text []byte) []byte {
	start := max(0, len(text)-maxReplyBytes)
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// mark records how the reply stands: finished (empty), still coming, failed or cancelled.
func (b *builder) mark(status chat.Status) {
	b.reply.status = status
	b.waiting = false
}

// settle ends a reply that was still coming, and leaves a failure or a cancellation as it is.
func (b *builder) settle() {
	if b.busy() {
		b.mark("")
	}
}

func (b *builder) busy() bool { return b.waiting || b.reply.status == chat.Unfinished }

func (b *builder) endReply() {
	r := b.reply
	b.reply = reply{text: r.text[:0]}
	if len(r.text)+len(r.edits)+len(r.read)+len(r.runs) == 0 && r.status == "" {
		return
	}
	turn := chat.Turn{Role: chat.Assistant, Time: r.time, Status: r.status, Todos: slices.Clone(b.todos)}
	turn.Content = strings.ToValidUTF8(string(replyEnd(r.text)), "\uFFFD")
	for _, e := range r.edits {
		if !slices.Contains(turn.Files, e.path) {
			turn.Files = append(turn.Files, e.path)
		}
	}
	for _, path := range r.read {
		if !slices.Contains(turn.Files, path) {
			turn.Read = append(turn.Read, path)
		}
	}
	for _, run := range r.runs {
		turn.Commands = append(turn.Commands, run.Command)
	}
	b.send(turn)
}

func (b *builder) send(turn chat.Turn) {
	if b.unattended {
		return
	}
	turn.Conversation = b.conversation
	b.turns++
	b.held, b.heldBytes = append(b.held, turn), b.heldBytes+len(turn.Content)
	for len(b.held) > 0 && (!b.holds || len(b.held) > recentTurns || b.heldBytes > maxHeldBytes) {
		b.emitOldest()
	}
}

func (b *builder) emitOldest() {
	turn := b.held[0]
	b.held[0] = chat.Turn{}
	if b.held, b.heldBytes = b.held[1:], b.heldBytes-len(turn.Content); b.err == nil {
		b.err = b.emit(b.origin, turn)
	}
}

// takeBack removes all but the first turns of the conversation, and returns those that had not been emitted.
func (b *builder) takeBack(first int) []chat.Turn {
	b.endReply()
	kept := max(0, len(b.held)-max(0, b.turns-first))
	taken := slices.Clone(b.held[kept:])
	for _, turn := range taken {
		b.heldBytes -= len(turn.Content)
	}
	b.held, b.turns, b.waiting = b.held[:kept], min(b.turns, first), false
	reply, _ := chat.Last(b.held, chat.Assistant)
	b.todos = reply.Todos
	return taken
}

// release emits all that there is.
func (b *builder) release() {
	for b.endReply(); len(b.held) > 0; {
		b.emitOldest()
	}
}

// clean returns valid UTF-8 that does not keep the line it was cut from in memory.
func clean(text string) string {
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}
