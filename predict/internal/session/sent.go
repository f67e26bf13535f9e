package session

import (
	"cmp"
	"strings"
	"time"

	"predict-lsp/context/chat"
)

// A Composer tells the prompts this person sent from turns that merely appeared.
type Composer struct {
	text    string      // the last thing written at the prompt
	turns   []chat.Turn // those that preceded it
	typedAt time.Time
	sentAt  time.Time // of a chat document's last prompt, which is seen to be sent only once a reply follows
}

// Typed notes an edit made at the prompt that follows turns.
func (c *Composer) Typed(text string, turns []chat.Turn) {
	if text = strings.TrimSpace(text); text != "" {
		c.text, c.turns, c.typedAt = text, turns, time.Now()
	}
}

// Appended returns where the prompts are that an input box's conversation gained. A conversation that was
// rewritten instead counts only if it now ends with what was typed, which is an earlier prompt edited and sent again.
func (c *Composer) Appended(before, after []chat.Turn) []int {
	old, now := promptsOf(before), promptsOf(after)
	same := 0
	for same < min(len(old), len(now)) && before[old[same]].Content == after[now[same]].Content {
		same++
	}
	if same == len(old) || same == len(now)-1 && strings.TrimSpace(after[now[same]].Content) == c.text {
		return now[same:]
	}
	return nil
}

// Answered returns where the prompt composed in a chat document is, once a reply follows it.
func (c *Composer) Answered(turns []chat.Turn) []int {
	prompts, before := promptsOf(turns), len(promptsOf(c.turns))
	if c.text == "" || before >= len(prompts) {
		return nil
	}
	at := prompts[before]
	if at+1 == len(turns) || turns[at+1].Role != chat.Assistant || strings.TrimSpace(turns[at+1].Content) == "" {
		return nil
	}
	// The next marker may have been begun by hand before it was recognised, so the prompt can be a line shorter.
	rest, composed := strings.CutPrefix(c.text, strings.TrimSpace(turns[at].Content))
	*c = Composer{sentAt: c.typedAt}
	if !composed || rest != "" && !strings.HasPrefix(strings.TrimLeft(rest, " \t"), "\n") {
		return nil
	}
	return []int{at}
}

// SentAt returns when the prompts that were last reported were sent.
func (c *Composer) SentAt() time.Time { return cmp.Or(c.sentAt, time.Now()) }

func promptsOf(turns []chat.Turn) []int {
	var at []int
	for i, turn := range turns {
		if turn.Role == chat.User {
			at = append(at, i)
		}
	}
	return at
}
