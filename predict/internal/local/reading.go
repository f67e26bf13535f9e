package local

import (
	"hash/maphash"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

// A reading indexes text that the person saw but did not type: replies, pastes and file names.
type reading struct {
	texts   []string
	stream  stream
	lexicon lexicon
	latest  int32 // the lexicon's total before the last text
	bytes   int

	turns int    // how many turns have been read
	mark  uint64 // their fingerprint
}

// Limits in bytes. A reading that outgrows mostRead starts again from the newest firstRead.
const (
	longestReply = 12_000
	firstRead    = 64_000
	mostRead     = 256_000
	replySlots   = 1 << 16
	fileSlots    = 1 << 11
)

func newReading(slots int) *reading { return &reading{stream: newStream(slots)} }

// fingerprint covers the ends of a conversation, which is where it changes when it is edited, retried or replaced.
func fingerprint(turns []chat.Turn) uint64 {
	var hash maphash.Hash
	hash.SetSeed(habitSeed)
	for _, turn := range slices.Concat(firstOf(turns, 2), turns[max(0, len(turns)-8):]) {
		maphash.WriteComparable(&hash, [2]string{text.Head(turn.Content, longestReply), text.Tail(turn.Content, closingBytes)})
	}
	return hash.Sum64()
}

// leadsTo reports whether turns only add to what was read, and there is room for more.
func (r *reading) leadsTo(turns []chat.Turn) bool {
	return r.bytes < mostRead && r.turns <= len(turns) && r.mark == fingerprint(turns[:r.turns])
}

func (r *reading) catchUp(turns []chat.Turn) {
	from := len(turns)
	for room := firstRead; from > r.turns && room > 0; from-- {
		room -= min(len(turns[from-1].Content), longestReply) + 1
	}
	var texts []string
	for _, turn := range turns[from:] {
		if text := turn.Content; turn.Role == chat.Assistant || !learnable(strings.TrimSpace(text)) {
			texts = append(texts, abridged(text))
		}
	}
	r.add(texts)
	r.turns, r.mark = len(turns), fingerprint(turns)
}

// abridged copies a text, less its middle if it is long, so that a reading never holds on to a whole document.
func abridged(written string) string {
	if len(written) <= longestReply {
		return strings.Clone(written)
	}
	start, end := text.Head(written, longestReply/3), text.Tail(written, 2*longestReply/3)
	return strings.TrimRightFunc(start, text.InWord) + "\n" + strings.TrimLeftFunc(end, text.InWord)
}

func (r *reading) add(texts []string) {
	for _, text := range texts {
		r.index(text)
	}
	r.lexicon.file()
}

func (r *reading) index(text string) {
	n := len(r.texts)
	r.texts, r.bytes, r.latest = append(r.texts, text), r.bytes+len(text)+1, r.lexicon.total
	previous, spaced := "", false
	eachToken(text, func(t token, offset int) {
		if t.text == "`" || t.text == "*" { // people leave Markdown out when they quote
			spaced = spaced || t.spaced
			return
		}
		t.spaced, spaced = t.spaced || spaced, false
		if t.key == edge && previous == "" {
			return
		}
		r.stream.add(t, n, offset)
		if t.key != edge && len(t.text) <= longestToken {
			r.lexicon.add(t, startsSentence(previous), n, anyProject)
		}
		previous = t.text
	})
	r.stream.endText(n)
}

// closingBytes is how much of a reply counts as its end.
const closingBytes = 260
