package store

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
)

// opening is how many bytes of a reply identify it. A reply that is still growing keeps its opening.
const opening = 160

// Sent is a redacted prompt, with the evidence that tells it from another with the same text.
type Sent struct {
	candidate.Prompt
	Key Key
}

// A hash stands for some text. Zero means unknown.
type hash uint64

func hashOf(parts ...string) hash {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hash(binary.BigEndian.Uint64(sum[:]))
}

// A Key says where and when a prompt was seen. Its layout and its hashes are part of the store's format.
type Key struct {
	Slot   hash // the conversation, the text, and how often the text came before in it
	After  hash // the Slot of the prompt before
	Moment hash // the text and the time that its turn states
	Script hash // the text, its position, and the prompt and reply before it
	Answer hash // the reply that followed
	Next   hash // the prompt that followed

	Live    bool // seen as it was sent, not read from a log
	First   bool // the first prompt of its conversation
	Precise bool // the time in Moment has a fraction of a second
	Named   bool // the chat tool named the conversation, and no reply nearby is long enough to overrule the name
}

// MarshalText writes the key for an export.
func (k Key) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.BigEndian, k)
	return base64.RawStdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText reads what MarshalText wrote.
func (k *Key) UnmarshalText(text []byte) error {
	raw, err := base64.RawStdEncoding.AppendDecode(nil, text)
	if err == nil {
		_, err = binary.Decode(raw, binary.BigEndian, k)
	}
	if err != nil {
		return errors.New("the key is not one that predict-lsp wrote")
	}
	return nil
}

// A Cue describes the reply at the end of turns.
type Cue func(turns []chat.Turn) string

// Live returns the prompts in c.Turns[from:], which the person has just sent. Pastes are left out.
func Live(c chat.Conversation, from int, cue Cue, now time.Time) []Sent {
	var prompts []Sent
	for _, p := range promptsOf(c, from) {
		p.Key.Live, p.Time, p.Cue = true, now, cue(c.Turns[:p.turn])
		prompts = append(prompts, p.Sent)
	}
	return prompts
}

type placed struct {
	Sent
	turn int
}

// promptsOf finds the typed prompts in c.Turns[from:]. Their times are the turns' own, and they have no cue yet.
func promptsOf(c chat.Conversation, from int) []placed {
	type timedText struct {
		text string
		time int64
	}
	var prompts []placed
	var previous string
	var previousSlot func() hash
	position, repeats, repeatsAtOnce := 0, map[string]int{}, map[timedText]int{}
	for i, turn := range c.Turns {
		if turn.Role != chat.User {
			continue
		}
		position++
		raw := typedText(turn.Content)
		if raw == "" {
			previous, previousSlot = "", nil
			continue
		}
		repeats[raw]++
		repeat := strconv.Itoa(repeats[raw])
		stamp := timedText{raw, turn.Time.UnixMilli()}
		repeatsAtOnce[stamp]++
		if i < from { // redacting is the slow part, so it is put off for all but the prompt just before from
			previous, previousSlot = raw, func() hash { return hashOf(c.ID, redact.Text(raw), repeat) }
			continue
		}
		p := placed{turn: i}
		p.Prompt = candidate.Prompt{Text: redact.Text(raw), Project: c.Root, Host: c.Host, Conversation: c.ID, Time: turn.Time}
		if previousSlot != nil {
			if p.Key.After = previousSlot(); len(prompts) == 0 {
				previous = redact.Text(previous)
			}
			p.Previous = previous
		}
		p.Key.Slot, p.Key.First = hashOf(c.ID, p.Text, repeat), position == 1
		p.stamp(repeatsAtOnce[stamp])
		p.surround(c, position)
		if last := len(prompts) - 1; last >= 0 {
			prompts[last].Key.Next = hashOf(p.Text)
		}
		prompts = append(prompts, p)
		previous, previousSlot = p.Text, func() hash { return p.Key.Slot }
	}
	return prompts
}

// stamp notes the turn's time. A coarse clock can give one time to several sends, so those are counted.
func (p *placed) stamp(repeat int) {
	if p.Time.IsZero() {
		return
	}
	if p.Key.Precise = p.Time.UnixMilli()%1000 != 0; p.Key.Precise {
		repeat = 1
	}
	p.Key.Moment = hashOf(p.Text, strconv.FormatInt(p.Time.UnixMilli(), 10), strconv.Itoa(repeat))
}

// surround notes the replies on either side.
func (p *placed) surround(c chat.Conversation, position int) {
	var before, answer string
	if reply, found := chat.Reply(c.Turns[:p.turn]); found {
		before = openingOf(reply.Content)
	}
	if next := p.turn + 1; next < len(c.Turns) && c.Turns[next].Role == chat.Assistant {
		growing := next == len(c.Turns)-1 && (c.Busy || c.Turns[next].Status == chat.Unfinished)
		if answer = openingOf(c.Turns[next].Content); answer != "" && (!growing || len(answer) == opening) {
			p.Key.Answer = hashOf(answer)
		}
	}
	p.Key.Script = hashOf(p.Text, strconv.Itoa(position), p.Previous, before)
	p.Key.Named = len(before) < opening && len(answer) < opening
}

// typedText is empty for a paste.
func typedText(prompt string) string {
	text := strings.TrimSpace(prompt)
	if len(text) > utf8.UTFMax*candidate.LongestTyped {
		return ""
	}
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), string(utf8.RuneError))
	if utf8.RuneCountInString(text) > candidate.LongestTyped {
		return ""
	}
	return text
}

func openingOf(reply string) string {
	var words strings.Builder
	for word := range strings.FieldsSeq(reply) {
		if words.WriteString(word[:min(len(word), opening-words.Len())]); words.Len() == opening {
			break
		}
	}
	return words.String()
}
