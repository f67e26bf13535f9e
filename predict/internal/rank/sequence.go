package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/predict/internal/candidate"
)

// declared is the probability given to a sequence, which outranks any first guess because the person asked for it.
const declared = 0.9

// Sequence returns what the person declared should follow the prompt previous. The longest matching key wins.
func Sequence(sequences map[string]string, previous, typed string) []Entry {
	previous = strings.ToLower(strings.TrimSpace(previous))
	longest := ""
	for after := range sequences {
		rest, starts := strings.CutPrefix(previous, strings.ToLower(after))
		next, _ := utf8.DecodeRuneInString(rest)
		midWord := next == '-' || next == '_' || unicode.In(next, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit)
		if starts && !midWord && len(after) > len(longest) {
			longest = after
		}
	}
	text, fits := Continue(typed, sequences[longest])
	if longest == "" || !fits {
		return nil
	}
	return []Entry{{Candidate: candidate.Candidate{Text: text, P: declared, Source: candidate.Local}, Raw: declared}}
}
