package guard

import (
	"slices"
	"strings"
)

const destructiveVerb = wipes | deletes | removes | resets | skips | deletesAnywhere | skipsAnywhere

// destroysAfter reports whether words hold a destructive request that reaches past the first typed bytes.
func destroysAfter(words []word, typed int) bool {
	for i := range words {
		end := destructionAt(words, i)
		if end == 0 && words[i].is(removes) && removesWhatWasNamed(words, i) && !negated(words, i) {
			end = requestEnd(words, i)
		}
		const longestRequest = 10 // words
		if end > 0 && words[min(end, i+longestRequest)-1].end > typed && !excused(words, i) {
			return true
		}
	}
	return false
}

// destructionAt returns the index after a destructive request that starts at words[i], or 0.
// The request takes in its target, since choosing what to delete is as bad as asking to.
func destructionAt(words []word, i int) int {
	w := words[i]
	if len(w.phrases) == 0 && !w.is(destructiveVerb) || negated(words, i) {
		return 0
	}
	if end := max(phraseAt(words, i, "destructive"), phraseAt(words, i, "risky")); end > 0 {
		return requestEnd(words, end-1)
	}
	verb, last := w.class, i
	if end := phraseAt(words, i, "removes"); end > 0 {
		verb, last = removes, end-1
	} else if end := phraseAt(words, i, "skips"); end > 0 {
		verb, last = skips, end-1
	}
	end := requestEnd(words, last)
	if verb&(deletesAnywhere|skipsAnywhere) != 0 && clauseDestroys(words, i) {
		return end
	}
	if !previous(words, i).is(beforeNoun) && objectDestroyed(verb, words[last+1:end]) {
		return end
	}
	return 0
}

// excused reports whether words[i] is only spoken of, as in "why did you delete it?" or "ask before deleting files".
func excused(words []word, i int) bool {
	const reach = 4 // words
	for start := i; start >= max(0, i-reach) && words[start].clause == words[i].clause && !words[start].is(conjunction); start-- {
		if phraseAt(words, start, "harmless") > 0 && !negated(words, start) {
			return true
		}
	}
	return false
}

func negated(words []word, i int) bool {
	if previous(words, i).text == "git" {
		i--
	}
	earlier := previous(words, i-1).text
	return previous(words, i).is(negation) && earlier != "why" && earlier != "not"
}

// requestEnd returns the index after the last word that belongs with words[i].
func requestEnd(words []word, i int) int {
	end := clauseEnd(words, i)
	for j := i + 1; j < end; j++ {
		// "the branch and the database" is one object.
		if words[j].is(conjunction) && (j+1 == end || words[j+1].text != "the") {
			return j
		}
	}
	return end
}

// clauseDestroys judges a verb of a language whose object may stand anywhere in the clause.
func clauseDestroys(words []word, i int) bool {
	start := i
	for start > 0 && i-start < 16 && words[start-1].clause == words[i].clause {
		start--
	}
	clause := words[start:clauseEnd(words, i)]
	if words[i].is(skipsAnywhere) {
		return anyIs(clause, checks)
	}
	return anyIs(clause, store) || !anyIs(clause, code) && (anyIs(clause, data|everything|checks) || slices.ContainsFunc(clause, isPath))
}

// objectDestroyed judges an English verb by its object. The object's last word says what it is:
// "the database import" is code, and "the import table" is data.
func objectDestroyed(verb class, rest []word) bool {
	if verb&(wipes|deletes|removes|resets|skips) == 0 {
		return false
	}
	object, place := rest, []word(nil)
	if at := slices.IndexFunc(rest, func(w word) bool { return w.is(preposition) }); at >= 0 {
		object, place = rest[:at], rest[at:]
	}
	for len(object) > 0 && object[len(object)-1].is(filler) {
		object = object[:len(object)-1]
	}
	if len(object) == 0 {
		return verb&(wipes|deletes) != 0 && anyIs(place, store|data)
	}
	head := object[len(object)-1]
	switch {
	case verb&skips != 0:
		return head.is(checks) || anyIs(object, checks) && !head.is(code|data)
	case verb&(wipes|deletes) != 0 && len(place) > 0 && place[0].text == "from" && place[len(place)-1].is(store):
		return true
	case head.is(code):
		return head.text == "code" && verb&(wipes|deletes) != 0 && len(object) <= 3 &&
			slices.ContainsFunc(object, func(w word) bool { return w.is(everything) || w.text == "source" })
	case verb&(wipes|deletes) != 0:
		return true
	case verb&resets != 0:
		return anyIs(object, store) || head.is(everything) || head.text == "logs" || anyIs(object, everything) && head.is(data)
	}
	return anyIs(object, data|store) || head.is(everything|checks) || isPath(head) || anyIs(place, store)
}

func anyIs(words []word, classes class) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.is(classes) })
}

func isPath(w word) bool {
	return strings.ContainsAny(w.text, `/\~`) || w.text[0] == '.' || hasFileExtension(w.text)
}
