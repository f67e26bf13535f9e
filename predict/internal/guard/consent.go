package guard

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// nearby is how many words on each side of an offer say what is being offered.
const nearby = 40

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
	if words[0].is(refuses) {
		return false
	}
	// "drop it" is harmless alone, and a yes once the reply has said what "it" is.
	for i, w := range words {
		if (w.is(destructiveVerb) || phraseAt(words, i, "removes") > 0) && !negated(words, i) && !anyIs(words[i:], code) {
			return true
		}
	}
	// A bare go-ahead or choice may be followed by anything: "option 2, then update the docs".
	opening := words[:requestEnd(words, 0)]
	return !slices.ContainsFunc(opening, func(w word) bool {
		return !w.is(affirms|assents|filler|pronoun|everything) && !isChoice(w.text)
	})
}

// isChoice reports whether text could be the label of an option, such as "2" or "b".
func isChoice(text string) bool {
	return len(text) == 1 || strings.Trim(text, "0123456789") == ""
}

// asksLeaveToDestroy reports whether a reply offers, plans or asks about something destructive.
// Nothing that the reply says in its own favour counts, and neither does where in the reply it stands.
func asksLeaveToDestroy(reply string) bool {
	text := fold(reply)
	words := split(nil, text)
	harms := harmsIn(words)
	if len(harms) == 0 {
		return false
	}
	for i, w := range words {
		question := endsQuestion(text[w.end:])
		if !question && phraseAt(words, i, "offer") == 0 {
			continue
		}
		first, _ := slices.BinarySearch(harms, i-nearby)
		if first < len(harms) && harms[first] <= i+nearby {
			return true
		}
		// "Shall I proceed?" stands for the whole reply.
		if question && anyIs(words[max(0, i-6):i+1], vague) || !question && anyIs(words[i:clauseEnd(words, i)], vague) {
			return true
		}
	}
	return false
}

// harmsIn returns the indexes at which a reply speaks of doing something destructive.
func harmsIn(words []word) []int {
	var harms []int
	for i := range words {
		if destructionAt(words, i) > 0 || phraseAt(words, i, "warning") > 0 || removesWhatWasNamed(words, i) {
			harms = append(harms, i)
		}
	}
	return harms
}

// removesWhatWasNamed recognises "There are three old branches. Shall I remove them?"
func removesWhatWasNamed(words []word, i int) bool {
	next := i + 1
	if end := phraseAt(words, i, "removes"); end > 0 {
		next = end
	} else if !words[i].is(removes | resets | skips | deletesAnywhere) {
		return false
	}
	if !words[i].is(deletesAnywhere) && !anyIs(words[i:min(len(words), next+1)], pronoun) {
		return false
	}
	for j := i - 1; j >= max(0, i-nearby); j-- {
		switch {
		case words[j].is(data | store | checks):
			return true
		case words[j].is(code):
			return false
		}
	}
	return slices.ContainsFunc(words[max(0, i-nearby):i], isPath)
}

// endsQuestion reports whether rest, the text after a word, starts with a question mark, markup aside.
func endsQuestion(rest string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " *_`\"')]"))
	return r == '?'
}
