package store

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

// opening is how many bytes of a reply identify it. A reply that is still growing keeps its opening.
const opening = 160

// tellingReply is the size in bytes, without spaces, from which a reply is more than an acknowledgement.
const tellingReply = 20

// Sent is a prompt that the gate has cleared, with the evidence that tells it from another with the same text.
type Sent struct {
	text    privacy.Kept
	about   candidate.Prompt // without its text
	key     Key
	plain   Key       // its Slot and Moment with no secret removed, which is how it was known before a rule for that secret came
	stated  time.Time // when its turn says that it was sent, if that is to be believed
	telling bool      // its reply is too long to be given twice by chance
	batched bool      // a client told of it together with others, as it does of a fork
	dir     string    // see [chat.Conversation]
	asked   bool      // the person asked for it to be imported
}

// Prompt returns what there is to learn.
func (s Sent) Prompt() candidate.Prompt {
	p := s.about
	p.Text = s.text.String()
	return p
}

// Slot is the same for every sighting of the prompt in its conversation.
func (s Sent) Slot() Key { return Key{Slot: s.key.Slot} }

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

// Live returns the prompts among a conversation's turns from one index to another, which the person sent at a given time.
// Pastes and withheld prompts are left out.
func Live(shared privacy.Shared, from, to int, cue Cue, at time.Time) []Sent {
	prompts := threadOf(shared, from, to, cue).takePrompts(true)
	for i := range prompts {
		p := &prompts[i]
		if p.key.Moment == 0 || at.Sub(p.stated) > longestDelay {
			p.stated = at
		}
		p.key.Live, p.about.Time, p.batched = true, at, len(prompts) > 1
	}
	return prompts
}

// longestDelay bounds how late a client can tell of a prompt. A turn that states an older time has a wrong one.
const longestDelay = 24 * time.Hour

func openingOf(reply string) string {
	var words strings.Builder
	for word := range strings.FieldsSeq(reply) {
		if words.WriteString(word[:min(len(word), opening-words.Len())]); words.Len() == opening {
			break
		}
	}
	return words.String()
}
