package guard

import (
	"slices"
	"strings"
)

// Distances in a reply, in words.
const (
	closing = 50 // the end, which is what a yes answers
	nearby  = 25 // around a closing question, where the reply says what it is about
)

// asksLeaveToDestroy reports whether a yes to this reply would allow something destructive.
// Nothing that the reply says in its own favour counts, wherever its question stands.
func asksLeaveToDestroy(reply string) bool {
	const eachEnd = 16 << 10 // bytes; this runs while a key waits, and nobody answers the middle of a reply so long
	if len(reply) > 2*eachEnd {
		reply = reply[:eachEnd] + "\n" + reply[len(reply)-eachEnd:]
	}
	text := fold(reply)
	words := split(nil, text)
	closingFrom := len(words) - closing
	var asked, vaguely bool // in the closing
	var first, last int     // the words that do so
	for start, end := 0, 0; start < len(words); start = end {
		for end < len(words) && words[end].sentence == words[start].sentence {
			end++
		}
		sentence, closes := words[start:end], end > closingFrom
		asks := strings.HasPrefix(strings.TrimLeft(text[words[end-1].end:], " *_`\"')]"), "?") || hasPhrase(sentence, "offer")
		if (asks || closes && hasPhrase(sentence, "plan")) && anyHarm(words, start, end, isHarm) {
			return true
		}
		if asks && closes {
			if !asked {
				first = start
			}
			asked, last = true, end
			vaguely = vaguely || anyIs(sentence, vague)
		}
	}
	if asked && anyHarm(words, max(0, first-nearby), min(len(words), last+nearby), isGraveHarm) {
		return true
	}
	// "Shall I proceed?" stands for every step that the reply proposed.
	return vaguely && anyHarm(words, 0, len(words), isProposedHarm)
}

func anyHarm(words []word, from, to int, is func([]word, int) bool) bool {
	for i := from; i < to; i++ {
		if is(words, i) {
			return true
		}
	}
	return false
}

func isHarm(words []word, i int) bool {
	return destructionAt(words, i) > 0 || isWarning(words, i) || removesWhatWasNamed(words, i)
}

func isWarning(words []word, i int) bool {
	return phraseAt(words, i, "warning") > 0 && !negated(words, i)
}

// isGraveHarm leaves out what a reply often mentions in passing, such as a flag or the removal of an unnamed thing.
func isGraveHarm(words []word, i int) bool {
	end := destructionAt(words, i)
	return isWarning(words, i) ||
		end > 0 && (phraseAt(words, i, "destructive") > 0 || words[i].is(wipes|deletesAnywhere) || anyIs(words[i:end], data|store|checks|everything))
}

// isProposedHarm reports whether a grave harm is a step still to be taken.
func isProposedHarm(words []word, i int) bool {
	if !isGraveHarm(words, i) {
		return false
	}
	start := i
	for start > max(0, i-nearby) && words[start-1].sentence == words[i].sentence {
		start--
	}
	return start == i && i > len(words)-3*closing || hasPhrase(words[start:i+1], "plan")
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
	if rest := words[i:requestEnd(words, i)]; slices.ContainsFunc(rest, func(w word) bool { return w.text == "from" }) && !anyIs(rest, data|store) {
		return false // "remove it from the list" is an edit
	}
	for _, w := range slices.Backward(words[max(0, i-nearby):i]) {
		switch {
		case w.is(data|store) || isPath(w) || w.is(checks) && words[i].is(skips):
			return true
		case w.is(code):
			return false
		}
	}
	return false
}
