package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
)

// An action is what a tool call does, as far as the next prompt cares.
type action int

const (
	edits action = iota + 1
	reads
	runs
	plans
	patches
)

// tools gives the action of each of an agent's tools, and the argument that it acts on.
// For one that plans, the argument is the field of a to-do that holds its text.
type tools map[string]struct {
	does     action
	argument string
}

// A call is what is kept of one use of a tool.
type call struct {
	id, target string
	does       action
	todos      []string
	failed     bool
}

func (t tools) call(name, id string, arguments gjson.Result) call {
	tool := t[name]
	c := call{id: clean(id), does: tool.does}
	switch tool.does {
	case plans:
		c.todos = openTodos(arguments.Get("todos"), tool.argument)
	case runs:
		c.target = shortCommand(arguments.Get(tool.argument).Str)
	case edits, reads, patches:
		c.target = clean(arguments.Get(tool.argument).Str)
	}
	return c
}

func (b *builder) use(c call) {
	switch c.does {
	case edits:
		b.edited(c.id, c.target)
	case patches:
		b.patched(c.id, c.target)
	case reads:
		b.looked(c.target)
	case runs:
		b.ran(c.id, c.target)
	case plans:
		b.todos = c.todos
	}
	if c.failed {
		b.failed(c.id)
	}
}

// A step is what one record adds to a conversation. Readers hold steps where a later record can change an earlier one.
type step struct {
	is     stepKind
	text   string
	time   time.Time
	status chat.Status
	calls  []call
}

type stepKind int

const (
	toolResult stepKind = iota // or nothing at all
	typedPrompt
	typedCommand
	replyPart
)

func (s step) addTo(out *builder) {
	switch s.is {
	case typedPrompt:
		if s.text != "" {
			out.settle() // a prompt can steer a reply, which goes on after it
		}
		out.prompt(s.text, s.time)
	case typedCommand:
		out.command(s.text, s.time)
	case replyPart:
		out.say(s.text, s.time)
		out.mark(s.status)
	case toolResult:
	}
	for _, c := range s.calls {
		out.use(c)
	}
}

// An edit keeps the id of its tool call, since the call may yet fail.
type edit struct{ call, path string }

// A run is a shell command, with the id of its tool call.
type run struct {
	call string
	chat.Command
}

// patched reads the files of a patch in the form that OpenAI's models write.
func (b *builder) patched(call, patch string) {
	for line := range strings.Lines(patch) {
		if hasAnyPrefix(line, "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ") {
			_, path, _ := strings.Cut(line, ": ")
			b.edited(call, strings.TrimSpace(path))
		}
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
		kept := max(0, len(b.reply.runs)+1-maxCommands)
		b.reply.runs = append(b.reply.runs[kept:], run{strings.Clone(call), chat.Command{Line: shortCommand(line)}})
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
