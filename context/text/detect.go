package text

import (
	"cmp"
	"slices"
	"sync"
	"unicode"
)

// Unknown stands for every language whose script no file names.
var Unknown = &Language{Tag: "und"}

const latin = "Latin"

// commonWords maps each of the commonest words to the languages that have it.
var commonWords = sync.OnceValue(func() map[string][]*Language {
	common := map[string][]*Language{}
	for _, language := range Languages() {
		for _, word := range language.Entries("language.common") {
			if word = Fold(word); !slices.Contains(common[word], language) {
				common[word] = append(common[word], language)
			}
		}
	}
	return common
})

// Detect returns the languages that s could be in, with those in Latin letters last, or none if nothing tells.
// One prompt is too short for statistics, so scripts tell most languages apart, and the commonest words the rest.
func Detect(s string) []*Language {
	const enough = 2000 // bytes
	s = Head(s, enough)
	votes := map[*Language]int{}
	for _, w := range Words(s) {
		for _, language := range commonWords()[w.Text] {
			votes[language]++
		}
	}
	var found []*Language
	for _, script := range scriptsOf(s) {
		found = append(found, likeliest(script, votes)...)
	}
	fewest := 1
	if len(found) > 0 {
		fewest = 3 // a few English terms do not make a Chinese prompt English
	}
	if best := likeliest(latin, votes); votes[best[0]] >= fewest {
		found = append(found, best...)
	}
	return found
}

// IsLatin reports whether the language is written in Latin letters.
func (l *Language) IsLatin() bool { return l.script == latin }

// likeliest returns the languages of a script that have the most votes.
func likeliest(script string, votes map[*Language]int) []*Language {
	best, most := []*Language{Unknown}, -1
	for _, language := range Languages() {
		switch {
		case language.script != script:
		case votes[language] > most:
			best, most = append(best[:0], language), votes[language]
		case votes[language] == most:
			best = append(best, language)
		}
	}
	return best
}

// scriptsOf returns the scripts of s other than Latin, by their Unicode names. "" is one that no language names.
func scriptsOf(s string) []string {
	const japanese, longestKanjiRun = "Hiragana", 4
	var scripts []string
	han, kana, others := 0, 0, 0
	for _, r := range s {
		switch {
		case r < 0x370 || !unicode.IsLetter(r) || unicode.In(r, unicode.Latin, unicode.Common):
		case unicode.Is(unicode.Han, r):
			han++
		case Unspaced(r):
			kana++
		default:
			if others++; others > 1 { // one letter is a symbol, as in 5 μs
				if script := scriptOf(r); !slices.Contains(scripts, script) {
					scripts = append(scripts, script)
				}
			}
		}
	}
	switch {
	case kana > 0:
		return append(scripts, japanese)
	case han > longestKanjiRun:
		return append(scripts, "Han")
	case han > 0:
		return append(scripts, "Han", japanese)
	}
	return scripts
}

func scriptOf(r rune) string {
	for _, language := range Languages() {
		if unicode.Is(unicode.Scripts[language.script], r) {
			return language.script
		}
	}
	return ""
}

// Spoken returns the language to answer a person in, given their prompts and the replies, oldest first.
// One prompt misleads when it is a pasted log or a few words, so the last turns vote among the languages of the prompts.
// The replies decide alone only when no prompt tells, and English is the last resort.
func Spoken(prompts, replies []string) *Language {
	const recent, fading, promptWeight = 6, 0.64, 2
	votes := map[*Language]float64{}
	poll := func(texts []string, weight float64) (seen []*Language) {
		for _, s := range slices.Backward(texts[max(0, len(texts)-recent):]) {
			for _, language := range Detect(s) {
				if language != Unknown {
					seen, votes[language] = append(seen, language), votes[language]+weight
				}
			}
			weight *= fading
		}
		return seen
	}
	ofPrompts, ofReplies := poll(prompts, promptWeight*0.8), poll(replies, 1)
	for _, seen := range [][]*Language{ofPrompts, ofReplies} {
		if len(seen) > 0 {
			return slices.MaxFunc(seen, func(a, b *Language) int { return cmp.Compare(votes[a], votes[b]) })
		}
	}
	return English()
}
