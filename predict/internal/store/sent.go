package store

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf8"

	"predict-lsp/context/chat"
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

func (k Key) bytes() []byte {
	raw, _ := binary.Append(nil, binary.BigEndian, k) // a Key has a fixed size, so this cannot fail
	return raw
}

// String writes the key for an export.
func (k Key) String() string { return base64.RawStdEncoding.EncodeToString(k.bytes()) }

// ParseKey reads what [Key.String] wrote.
func ParseKey(text string) (k Key, ok bool) {
	raw, err := base64.RawStdEncoding.DecodeString(text)
	if err == nil {
		_, err = binary.Decode(raw, binary.BigEndian, &k)
	}
	return k, err == nil
}

// A Cue describes the reply at the end of turns.
type Cue func(turns []chat.Turn) string

// Live returns the prompts in c.Turns[from:], which the person has just sent. Pastes are left out.
func Live(c chat.Conversation, from int, cue Cue, now time.Time) []Sent {
	var prompts []Sent
	for _, sent := range threadOf(c, from, cue).takePrompts(true) {
		sent.Key.Live, sent.Time = true, now
		prompts = append(prompts, sent)
	}
	return prompts
}

// typedText is empty for a paste.
func typedText(prompt string) string {
	text := strings.TrimSpace(candidate.Asked(prompt))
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
