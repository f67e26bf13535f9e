package replay

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/logs"
)

// A conversation is one chat of one file.
type conversation struct {
	chat.Conversation
	name  string    // its id in the log, by which the gate and the store know it
	saved time.Time // when its file was last written
}

// A step is one prompt being sent.
type step struct {
	*conversation
	at     int // in Turns
	time   time.Time
	scored bool
	last   bool // of its conversation
}

func (s step) prompt() string { return strings.TrimSpace(s.Turns[s.at].Content) }

// before returns the turns that came before the prompt, in a slice that cannot be stretched to reach it.
func (s step) before() []chat.Turn { return slices.Clip(s.Turns[:s.at]) }

func readConversations(ctx context.Context, file logs.File, stdin io.Reader, markers transcript.Markers) ([]*conversation, error) {
	input, err := file.Open(stdin)
	if err != nil {
		return nil, logs.Blame(file.Path, err)
	}
	defer input.Close()
	var found []*conversation
	byID := map[string]*conversation{}
	err = logs.Read(ctx, file.Path, input, markers, func(of chat.Conversation, _ bool, turn chat.Turn) error {
		c := byID[of.ID]
		if c == nil {
			c = &conversation{of, of.ID, file.Modified}
			c.ID = file.Path + "#" + of.ID // two files may use one name for different chats
			byID[of.ID], found = c, append(found, c)
		}
		if c.Root == "" {
			c.Root = of.Root
		}
		c.Turns = append(c.Turns, turn)
		return nil
	})
	if len(found) == 0 && file.Tool != "" && (err == nil || errors.Is(err, transcript.ErrUnknown)) {
		err = transcript.ErrNoTurns
	}
	if err != nil && (file.Asked || !errors.Is(err, transcript.ErrUnknown)) {
		return nil, logs.Blame(file.Path, err)
	}
	return found, nil
}

// inTimeOrder interleaves the prompts of all conversations. One that states no time is placed by when its file was saved,
// but never before an earlier one of that kind, since copying files scrambles their times.
func inTimeOrder(conversations []*conversation) []step {
	var steps []step
	var undated time.Time
	for _, c := range conversations {
		var clock time.Time
		if first := slices.IndexFunc(c.Turns, func(turn chat.Turn) bool { return !turn.Time.IsZero() }); first >= 0 {
			clock = c.Turns[first].Time
		} else {
			undated = later(undated, c.saved)
			clock = undated
		}
		for i, turn := range c.Turns {
			if clock = later(clock, turn.Time); isPrompt(turn) && strings.TrimSpace(turn.Content) != "" {
				steps = append(steps, step{conversation: c, at: i, time: clock})
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return a.time.Compare(b.time) })
	return steps
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// withoutCopies drops the prompts that a resumed, forked or copied chat repeats from another.
// Each would be predicted after it had been learnt.
func withoutCopies(steps []step) []step {
	// Without a time, only a long reply makes an exchange too particular to have happened twice.
	const tellingReply = 160
	type identity struct {
		prompt, reply string
		millis        int64
	}
	firstSeen := map[identity]*conversation{}
	return slices.DeleteFunc(steps, func(s step) bool {
		id := identity{prompt: s.prompt()}
		if sent := s.Turns[s.at].Time; !sent.IsZero() {
			id.millis = sent.UnixMilli()
		} else if s.Host != "" && !s.reply().Time.IsZero() { // a log that times its turns leaves only a fork's copy untimed
			return true
		} else if id.reply = s.reply().Content; len(id.reply) < tellingReply {
			return false
		}
		if firstSeen[id] == nil {
			firstSeen[id] = s.conversation
		}
		return firstSeen[id] != s.conversation
	})
}

// reply returns what the assistant went on to do, which is empty if it did not answer.
func (s step) reply() chat.Turn {
	reply, _ := chat.Reply(s.Turns[:min(s.at+2, len(s.Turns))])
	return reply
}

func isPrompt(turn chat.Turn) bool { return turn.Role == chat.User }
