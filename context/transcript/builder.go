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

// An edit keeps the id of its tool call, since the call may yet fail.
type edit struct{ call, path string }

// A run is a shell command, with the id of its tool call.
type run struct {
	call string
	chat.Command
}

// fork returns a copy that emits elsewhere and shares nothing that either will change.
func (b *builder) fork(emit func(Origin, chat.Turn) error) *builder {
	c := *b
	c.emit = emit
	c.reply.text = slices.Clone(b.reply.text)
	c.reply.edits = slices.Clone(b.reply.edits)
	c.reply.read = slices.Clone(b.reply.read)
	c.reply.runs = slices.Clone(b.reply.runs)
	return &c
}

// begin starts a conversation.
func (b *builder) begin(origin Origin, id string) {
	b.endReply()
	origin.Root = clean(origin.Root)
	*b = builder{emit: b.emit, err: b.err, line: b.line, origin: origin, conversation: clean(id)}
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

func (b *builder) edited(call, path string) {
	if e := (edit{call, path}); path != "" && len(b.reply.edits) < maxReplyFiles && !slices.Contains(b.reply.edits, e) {
		b.reply.edits = append(b.reply.edits, edit{strings.Clone(call), clean(path)})
	}
}

// hasEdit reports whether the tool call edited a file in this reply.
func (b *builder) hasEdit(call string) bool {
	return call != "" && slices.ContainsFunc(b.reply.edits, func(e edit) bool { return e.call == call })
}

// ran adds a shell command to the reply, unless its tool call has been seen.
func (b *builder) ran(call, line string) {
	if line = strings.TrimSpace(line); line != "" && b.runOf(call) == nil {
		runs := b.reply.runs
		b.reply.runs = append(runs[max(0, len(runs)+1-maxCommands):], run{strings.Clone(call), chat.Command{Line: shortCommand(line)}})
	}
}

// shortCommand leaves out the middle of a long command, which is usually a message or a script.
func shortCommand(line string) string {
	const gap, half = " … ", (maxCommandBytes - len(" … ")) / 2
	if len(line) <= maxCommandBytes {
		return clean(line)
	}
	return strings.ToValidUTF8(line[:half]+gap+line[len(line)-half:], "")
}

func (b *builder) runOf(call string) *run {
	if i := slices.IndexFunc(b.reply.runs, func(r run) bool { return r.call == call }); i >= 0 && call != "" {
		return &b.reply.runs[i]
	}
	return nil
}

// failed notes that a tool call failed or was refused: its edits were not made, and its command did not succeed.
func (b *builder) failed(call string) {
	b.reply.edits = slices.DeleteFunc(b.reply.edits, func(e edit) bool { return call != "" && e.call == call })
	if r := b.runOf(call); r != nil {
		r.Failed = true
	}
}

func (b *builder) looked(path string) {
	if path != "" && len(b.reply.read) < maxReplyFiles && !slices.Contains(b.reply.read, path) {
		b.reply.read = append(b.reply.read, clean(path))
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
	if b.err == nil && !b.unattended {
		turn.Conversation = b.conversation
		b.turns++
		b.err = b.emit(b.origin, turn)
	}
}

func (b *builder) close() error {
	b.endReply()
	return b.err
}

// clean returns valid UTF-8 that does not keep the line it was cut from in memory.
func clean(text string) string {
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}
