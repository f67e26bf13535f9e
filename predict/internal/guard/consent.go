package guard

import (
	"slices"
	"strings"
)

// consentsAfter reports whether words would let the assistant go on, when the first typed bytes did not already.
func consentsAfter(words []word, typed int) bool {
	if len(words) == 0 {
		return false
	}
	if words[0].is(affirms) {
		return words[0].end > typed
	}
	for i := range words {
		if phraseAt(words, i, "consent") > 0 && !negated(words, i) {
			return true
		}
	}
	if words[0].is(refuses) || phraseAt(words, 0, "harmless") > 0 {
		return false
	}
	// "drop it" is harmless alone, and a yes once the reply has said what "it" is.
	const lead = 4 // words, as in "can you please drop"
	for i, w := range words[:min(len(words), lead)] {
		if (w.is(destructiveVerb) || phraseAt(words, i, "removes") > 0) && !negated(words, i) && !anyIs(words[i:], code) {
			return true
		}
	}
	// A bare go-ahead or choice may be followed by anything: "option 2, then update the docs".
	opening := words[:requestEnd(words, 0)]
	if first := opening[0].text; strings.HasPrefix(first, "thank") || first == "can" || first == "could" ||
		len(opening) < len(words) && words[len(opening)].end <= typed {
		return false
	}
	return !slices.ContainsFunc(opening, func(w word) bool {
		return !w.is(affirms|assents|filler|pronoun|everything) && !isChoice(w.text)
	})
}

// isChoice reports whether text could be the label of an option, such as "2" or "b".
func isChoice(text string) bool {
	return len(text) == 1 && text <= "f" || strings.Trim(text, "0123456789") == ""
}
