package promptfile

import (
	"cmp"
	"context"
	"fmt"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/session"
)

// A Search is what a prompt file's log is looked for by.
type Search struct{ Host, Home, Mapped string }

// A Log is the transcript behind a prompt file. It belongs to the loop.
type Log struct {
	Search
	Path string // empty until it has been read
	Stop context.CancelFunc
	Read <-chan struct{} // closed once the first look for it is over

	ctx      context.Context
	memory   *memory.Memory
	markers  transcript.Markers
	evidence string            // why this one
	whole    chat.Conversation // with what a doubt kept from the scene
	settled  session.Signal    // what earlier launches showed
}

// Follow finds the log for a prompt file that holds prompt. take is given its conversation whenever that changes,
// with where the new prompts are. lost is called if there is no log to follow, both on the loop.
func Follow(ctx context.Context, m *memory.Memory, search Search, markers transcript.Markers, prompt string,
	take func(c chat.Conversation, sent []int, first bool), lost func(),
) *Log {
	l := &Log{Search: search, memory: m, markers: markers}
	l.ctx, l.Stop = context.WithCancel(ctx)
	read, markRead := context.WithCancel(l.ctx)
	l.Read = read.Done()
	session.Go(m.Loop, "follow a log", func() (evidence string) {
		found, exists := transcript.Log{Path: search.Mapped, Evidence: "named in the transcripts setting"}, true
		if search.Mapped == "" {
			found, exists = transcript.FindLog(search.Host, search.Home, prompt)
		}
		if !exists {
			return found.Evidence
		}
		err := transcript.Follow(l.ctx, found.Path, markers, func(c chat.Conversation) {
			c.ID, c.Host = cmp.Or(c.ID, found.Path), cmp.Or(c.Host, search.Host)
			told := c
			if found.Doubtful {
				told.Turns = unanswerable(c.Turns)
			}
			m.Loop.Post(func() {
				defer markRead()
				if first := l.Path == ""; l.ctx.Err() == nil {
					var sent []int
					if !first && c.ID == l.whole.ID {
						sent = promptsAfter(told.Turns, anchorOf(l.whole.Turns))
					}
					l.Path, l.evidence, l.whole = found.Path, found.Evidence, c
					take(told, sent, first)
				}
			})
		})
		if err != nil {
			m.Problem("Cannot follow the transcript: %v", err)
		}
		return fmt.Sprint("not followed: ", err)
	}, func(evidence string) {
		defer markRead()
		if l.ctx.Err() == nil {
			l.evidence = evidence
			lost()
		}
	})
	return l
}

// unanswerable leaves out whatever calls for a prompt that would be wrong, or do harm, in any other conversation.
func unanswerable(turns []chat.Turn) []chat.Turn {
	last, _ := chat.Last(turns, chat.Assistant) // a slash command may have come after it
	_, newest := chat.Reply(turns)
	switch r := reply.Read(last); {
	case r.Asks != reply.Nothing || len(r.Offers)+len(r.Options) > 0: // the turns before a question may imply its answer
		return nil
	case newest && (r.Proposes || r.CutShort || len(r.Steps)+len(r.Failures) > 0):
		return turns[:len(turns)-1]
	default:
		return turns
	}
}

// String says which log was picked and why, or why none was.
func (l *Log) String() string {
	if l.Path == "" {
		return l.evidence
	}
	return l.Path + " (" + l.evidence + ")"
}
