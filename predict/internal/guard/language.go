package guard

import (
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/chat"
)

// A language is a set of languages. One prompt is too short for a detector, so scripts tell most of them apart,
// and the commonest words tell apart those written in Latin letters.
type language uint32

const (
	english language = 1 << iota
	spanish
	portuguese
	french
	german
	italian
	polish
	dutch
	chinese
	japanese
	firstScript // and one more for each of otherScripts

	latin = chinese - 1
)

var languageNames = map[string]language{
	"english": english, "spanish": spanish, "portuguese": portuguese, "french": french,
	"german": german, "italian": italian, "polish": polish, "dutch": dutch,
}

var otherScripts = []*unicode.RangeTable{
	unicode.Cyrillic, unicode.Hangul, unicode.Arabic, unicode.Hebrew, unicode.Greek, unicode.Thai,
	unicode.Devanagari, unicode.Bengali, unicode.Tamil, unicode.Georgian, unicode.Armenian,
}

// languagesOfPerson returns the languages of the prompts in this conversation. While those show none it goes by
// the person's other prompts, and then by the reply. With no evidence at all it returns none.
func languagesOfPerson(scene Scene) language {
	const recentTurns = 40
	var found language
	for _, turn := range scene.Turns[max(0, len(scene.Turns)-recentTurns):] {
		if turn.Role == chat.User {
			found |= languagesOf(turn.Content)
		}
	}
	if found != 0 {
		return found
	}
	for _, prompt := range scene.Voice {
		found |= languagesOf(prompt)
	}
	reply, _ := chat.Last(scene.Turns, chat.Assistant)
	return found | languagesOf(reply.Content)
}

// foreign reports whether text is in none of the person's languages, or uses a script that they do not.
func foreign(text string, person language) bool {
	found := languagesOf(text)
	if person == 0 || found == 0 {
		return false
	}
	if scripts := found &^ latin; scripts != 0 {
		return scripts&person == 0
	}
	return found&person == 0 && len(strings.Fields(text)) > 1
}

// languagesOf returns the languages that text could be in.
func languagesOf(text string) language {
	const enough = 2000 // bytes
	text = text[:min(len(text), enough)]
	found := scriptsOf(text)
	words := split(nil, fold(text))
	var votes [8]int
	for _, w := range words {
		for i := range votes {
			if w.languages&(1<<i) != 0 {
				votes[i]++
			}
		}
	}
	most := slices.Max(votes[:])
	if found != 0 && most < 3 { // a few English terms do not make a Chinese prompt English
		return found
	}
	for i, n := range votes {
		if n > 0 && n == most {
			found |= 1 << i
		}
	}
	return found
}

func scriptsOf(text string) language {
	var found language
	han, others := 0, 0
	for _, r := range text {
		switch {
		case r < 0x370:
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			found |= japanese
		default:
			if i := slices.IndexFunc(otherScripts, func(script *unicode.RangeTable) bool { return unicode.Is(script, r) }); i >= 0 {
				if others++; others > 1 { // one letter is a symbol, as in 5 μs
					found |= firstScript << i
				}
			}
		}
	}
	const longestKanjiRun = 4
	switch {
	case han == 0 || found&japanese != 0:
		return found
	case han <= longestKanjiRun:
		return found | chinese | japanese
	}
	return found | chinese
}
