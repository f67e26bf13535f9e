package transcript

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A family is a way of writing markers. A chat keeps to the family of its first marker,
// so "User: ann" in a reply is only text when the turns are marked by headings.
type family string

// unsettled is also the family of configured markers, which count in every chat.
const unsettled family = ""

// A kind says what follows a marker.
type kind int

const (
	opensPrompt kind = iota + 1
	opensReply
	opensWork    // the assistant's reasoning and tools
	opensFailure // an error in place of a reply
	opensAside   // a system prompt or an attachment
	opensChat
	endsFences // no marker, but no code block reaches past it
)

// A marker is the line start that opens a section of a text transcript.
type marker struct {
	format *Format // nil for a configured one
	family family
	kind   kind
	host   string // the tool that alone writes this marker
	name   string // of a heading
	level  int    // of a heading
	inline int    // the marker's length when text may follow it on its line, or else 0
}

// A dialect is what is known of how one transcript marks its turns.
type dialect struct {
	custom Markers
	format *Format // of the first marker
	family family
	host   string
	first  [opensReply + 1]marker   // the first heading of each role
	own    func(line string) marker // the format's markers, if no others count
}

// match reports whether a line starts with one of the dialect's markers.
func (d *dialect) match(line string) (marker, bool) {
	var m marker
	switch {
	case line == "":
	case d.own != nil:
		m = d.own(line)
	default:
		if m = d.custom.match(line); m.kind == 0 {
			m = builtInMarker(line)
		}
	}
	return m, m.kind != 0 && (m.family == d.family || m.family == unsettled || d.family == unsettled)
}

// match finds the longest configured marker that starts the line, in any letter case.
func (c Markers) match(line string) marker {
	var found marker
	longest := 0
	try := func(starts []string, opens kind) {
		for _, start := range starts {
			word := strings.TrimRight(start, " ")
			if len(word) <= longest || !startsWithWord(line, word) || word != start && !endsWord(line[len(word):]) {
				continue
			}
			found, longest = marker{kind: opens, inline: len(word)}, len(word)
			if word == start && word[0] == '#' && !strings.HasSuffix(word, ":") {
				found.inline = 0 // the rest of a heading is a time or a model's name
			}
		}
	}
	try(c.User, opensPrompt)
	try(c.Assistant, opensReply)
	return found
}

func endsWord(rest string) bool { return rest == "" || rest[0] == ' ' }

func startsWithWord(line, word string) bool {
	if !hasPrefixFold(line, word) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(word)
	next, _ := utf8.DecodeRuneInString(line[len(word):])
	return !unicode.IsLetter(last) || !unicode.IsLetter(next)
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
