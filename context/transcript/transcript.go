// Package transcript reads the chats that editors and terminal agents write, and finds and follows agents' logs.
// Formats are told apart by content, never by file name.
package transcript

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"predict-lsp/context/chat"
)

// Markers are line starts that the user configured. They count beside the built-in ones.
type Markers struct{ User, Assistant []string }

// An Origin says where a turn came from.
type Origin struct {
	Format string
	Host   string // the chat tool; empty when unknown
	Root   string // the project's folder, if the transcript names it
}

// A Chat is a conversation and what has been typed of its next prompt.
type Chat struct {
	chat.Conversation
	Typed string
}

// ErrUnknown is the cause when the input is no chat.
var ErrUnknown = errors.New("not a chat in a known format")

// ErrNoTurns is how callers report a log that was read and yielded nothing.
var ErrNoTurns = errors.New("no turns were found in it; it is empty, a run without a person, or in a form that this release cannot read")

// withFormats adds to ErrUnknown what would have been read.
func withFormats(err error) error {
	if !errors.Is(err, ErrUnknown) {
		return err
	}
	return fmt.Errorf("%w (%s, or your own user_markers and assistant_markers)", err, titles(func(*Format) bool { return true }))
}

// recentTurns is how many turns Latest and Follow keep.
const recentTurns = 400

// Read streams the turns of a transcript to each, in order, and stops at the first error that each returns.
// Text after a chat buffer's last user marker counts as a turn.
func Read(r io.Reader, markers Markers, each func(Origin, chat.Turn) error) error {
	p := newParser(markers, each)
	err := p.readAll(r)
	if err == nil {
		err = p.flush(p.out)
	}
	if err != nil {
		return withFormats(err)
	}
	p.out.prompt(p.out.typed, noTime)
	p.out.release()
	return p.out.err
}

// Latest returns the newest turns of a transcript's last conversation. Blank input is a chat with no turns yet.
func Latest(r io.Reader, markers Markers) (Chat, error) {
	var seen recent
	p := newParser(markers, seen.add)
	if err := p.readAll(r); err != nil {
		return Chat{}, withFormats(err)
	}
	return seen.with(p)
}

// recent collects the newest turns of the newest conversation.
type recent struct{ turns []chat.Turn }

func (r *recent) add(origin Origin, turn chat.Turn) error {
	if Unspoken(origin.Host, turn) {
		return nil
	}
	if len(r.turns) > 0 && r.turns[0].Conversation != turn.Conversation {
		r.turns = nil
	}
	r.turns = append(r.turns[max(0, len(r.turns)+1-recentTurns):], turn)
	return nil
}

// with returns the chat as it would be if p's input ended here. It changes neither r nor p.
func (r *recent) with(p *parser) (Chat, error) {
	if p.empty() {
		return Chat{}, nil
	}
	all := recent{slices.Clone(r.turns)}
	out := p.out.fork(all.add)
	if err := p.flush(out); err != nil {
		return Chat{}, withFormats(err)
	}
	if out.holds {
		all.turns = nil // enough are held, and a rewind may have gone further back
	}
	busy := out.busy()
	out.release()
	turns := all.turns
	if len(turns) > 0 && turns[0].Conversation != out.conversation {
		turns = nil // the newest conversation has only just started
	}
	conversation := chat.Conversation{ID: out.conversation, Host: out.origin.Host, Root: out.origin.Root, Turns: turns, Busy: busy}
	return Chat{Conversation: conversation, Typed: out.typed}, nil
}
