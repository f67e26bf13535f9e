package privacy

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"predict-lsp/context/chat"
)

// An exchange is a prompt and the replies to it, which are withheld together.
type exchange struct {
	conversation    string
	position        int // among the prompts, from 1; 0 for replies that come before any
	from, to        int // its turns
	prompt, earlier string
	reply           string // empty until it has ended
	time            time.Time
}

// outline is enough of a text to know it again, in another tool's spacing.
func outline(text string) string {
	const most = 400
	var outline strings.Builder
	for word := range strings.FieldsSeq(text) {
		if outline.WriteString(word[:min(len(word), most-outline.Len())]); outline.Len() == most {
			break
		}
	}
	return outline.String()
}

// next returns the exchange that a prompt begins after e.
func (e exchange) next(prompt chat.Turn) exchange {
	return exchange{
		conversation: e.conversation, position: e.position + 1, from: e.to, to: e.to + 1,
		prompt: outline(prompt.Content), earlier: e.prompt, time: prompt.Time,
	}
}

func exchangesOf(id string, c chat.Conversation) (all []exchange) {
	e := exchange{conversation: id}
	for i, turn := range c.Turns {
		if turn.Role == chat.User {
			if e.to > 0 {
				all = append(all, e)
			}
			e = e.next(turn)
			continue
		}
		if e.to++; e.reply == "" && (!c.Busy || i < len(c.Turns)-1) {
			e.reply = outline(turn.Content)
		}
		if e.time.IsZero() {
			e.time = turn.Time
		}
	}
	if e.to > 0 {
		all = append(all, e)
	}
	return all
}

// own marks this very exchange, and overrules the looser marks.
func (l *ledger) own(e exchange) hash {
	return l.hash("own", e.conversation, strconv.Itoa(e.position), e.prompt)
}

// copied marks an exchange that is too long to recur by chance. It is 0 for any other.
func (l *ledger) copied(e exchange) hash {
	const telling = 24
	if e.reply == "" || len(e.prompt)+len(e.reply) < telling {
		return 0
	}
	return l.hash("copied", e.prompt, e.reply)
}

// likenesses mark an exchange in each of the ways it can come back.
func (l *ledger) likenesses(e exchange) (marks []hash) {
	if e.position > 0 {
		marks = append(marks,
			l.hash("moved", e.conversation, e.prompt), // turns before it were deleted
			l.hash("retried", e.earlier, e.prompt),    // with a new reply, or under another id, as in a fork or a log
		)
	}
	if e.reply != "" {
		marks = append(marks, l.hash("reworded", e.conversation, strconv.Itoa(e.position), e.reply))
	}
	if copied := l.copied(e); copied != 0 {
		marks = append(marks, copied)
	}
	return marks
}

func (l *ledger) withhold(e exchange, more ...hash) {
	of := l.conversationScope(e.conversation)
	marks := slices.DeleteFunc(slices.Concat(l.likenesses(e), more, []hash{l.own(e)}), func(mark hash) bool { return l.marks[mark] == of })
	if len(marks) > 0 {
		l.add(entry{Withheld: marks, Of: of})
	}
}

func (l *ledger) withholds(e exchange, spans []span) bool {
	if of, marked := l.marks[l.own(e)]; marked {
		return of != 0
	}
	return slices.ContainsFunc(l.likenesses(e), func(mark hash) bool { return l.marks[mark] != 0 }) ||
		slices.ContainsFunc(spans, func(s span) bool {
			ofConversation := s.Cause == byChat || s.Cause == byPrompt
			return s.mayHold(e.time) || e.time.IsZero() && ofConversation && s.Until == forever
		})
}
