package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Word is one word of prose. Paths and --flags stay whole, and a hyphen ends any other word.
// Each character of Chinese, Japanese, Korean or Thai is a word, and so are an emoji and a shell's pipe.
type Word struct {
	Text             string // folded
	Start, End       int    // bytes of the text as it was given
	Sentence, Clause int32  // words of one sentence, or of one clause, have the same number
	start            uint32 // see startOf
}

// Words returns the words of s.
func Words(s string) []Word { return AppendWords(make([]Word, 0, strings.Count(s, " ")+2), s) }

// AppendWords appends the words of s to words.
func AppendWords(words []Word, s string) []Word {
	var sentence, clause int32
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		switch plain := plainWordLength(s[at:]); {
		case r == ' ':
		case plain > 0:
			size = plain
			words = append(words, Word{s[at : at+size], at, at + size, sentence, clause, startOf(s[at : at+size])})
		case startsWord(s, at, r):
			size = wordLength(s[at:])
			folded := unmask(Fold(s[at : at+size]))
			words = append(words, Word{folded, at, at + size, sentence, clause, startOf(folded)})
		case strings.ContainsRune(".!?\n。！？", r):
			sentence, clause = sentence+1, clause+1
		case r == ':' && (InWord(FirstRune(s[at+1:])) || strings.HasPrefix(s[at+1:], "//")): // as in db:drop and a URL
		case r == ',' && unicode.IsDigit(LastRune(s[:at])) && unicode.IsDigit(FirstRune(s[at+1:])): // as in 4,000
		case strings.ContainsRune(",;:&—、，；：", r):
			clause++
		}
		at += size
	}
	return words
}

// plainWordLength is a short cut for the commonest kind of word, all small ASCII letters. It is 0 for any other.
func plainWordLength(s string) (end int) {
	for end < len(s) && 'a' <= s[end] && s[end] <= 'z' {
		end++
	}
	if end < len(s) && s[end] != ' ' && s[end] != ',' && s[end] != '\n' {
		return 0
	}
	return end
}

func standsAlone(r rune) bool {
	return r == '|' || joinsOn(r) || r >= 0x2600 && r != utf8.RuneError && unicode.Is(unicode.So, r)
}

func startsWord(s string, at int, r rune) bool {
	if !strings.ContainsRune("-:./~+", r) {
		return InWord(r) || standsAlone(r)
	}
	afterSpace := at == 0 || strings.IndexByte(" \t\n`\"'(@=<", s[at-1]) >= 0
	if r == '.' && at > 0 && s[at-1] != ' ' { // the full stop after a closing quote
		afterSpace = afterSpace && (InWord(FirstRune(s[at+1:])) || strings.HasPrefix(s[at+1:], "/"))
	}
	return afterSpace && (r != '-' && r != ':' && r != '+' || at+1 < len(s) && s[at+1] != ' ')
}

func wordLength(s string) int {
	first, end := utf8.DecodeRuneInString(s)
	switch {
	case standsAlone(first):
		return len(s) - len(strings.TrimLeftFunc(s[end:], func(r rune) bool { return !isCommonUnspaced(r) && unicode.IsMark(r) }))
	case strings.HasPrefix(s, "-- "), s == "--":
		return len("--")
	}
	keepsHyphens := !InWord(first)
	for at := end; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		at += size
		switch {
		case joinsOn(r):
			return end
		case InWord(r), Attaches(r):
			end = at
		case r == '/' || r == '\\':
			end, keepsHyphens = at, true
		case r == '.' || r == '_' || Lower(r) == '\'' || r == '-' && keepsHyphens || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		default:
			return end
		}
	}
	return end
}

var lookalikes = strings.NewReplacer(
	"а", "a", "е", "e", "о", "o", "р", "p", "с", "c", "х", "x", "у", "y", "і", "i", "ѕ", "s", "һ", "h", "ԁ", "d", "ο", "o", "ν", "v")

// unmask respells a Latin word in which some letters were swapped for their Cyrillic or Greek doubles.
func unmask(word string) string {
	if isASCII(word) || !strings.ContainsAny(word, "abcdefghijklmnopqrstuvwxyz") {
		return word
	}
	return lookalikes.Replace(word)
}

// ClauseEnd returns the index after the last word in the clause of words[i], looking no further than a clause's usual length.
func ClauseEnd(words []Word, i int) int {
	const longestClause = 32
	end := i + 1
	for end < len(words) && end < i+longestClause && words[end].Clause == words[i].Clause {
		end++
	}
	return end
}

// wordSizes says how many characters make a typical word in the scripts written without spaces.
var wordSizes = []struct {
	script  *unicode.RangeTable
	perWord int
}{{unicode.Han, 2}, {unicode.Hiragana, 4}, {unicode.Katakana, 8}, {unicode.Thai, 5}, {unicode.Lao, 5}, {unicode.Khmer, 5}, {unicode.Myanmar, 5}}

// WordStarts returns the offset of each word as a reader would count them, in any script. A path or an identifier is one word.
func WordStarts(s string) (starts []int) {
	eachWordStart(s, func(at int) { starts = append(starts, at) })
	return starts
}

func eachWordStart(s string, visit func(at int)) {
	const outside, spaced = -2, -1
	run, length := outside, 0
	for at, r := range s {
		script := spaced
		for i := 0; r >= 0xE00 && i < len(wordSizes); i++ {
			if unicode.Is(wordSizes[i].script, r) {
				script = i
			}
		}
		switch {
		case unicode.IsSpace(r) || r >= '、' && strings.ContainsRune("、。，：；！？", r):
			run = outside
		case r == 'ー' || script == spaced && !InWord(r):
		case script != run || script != spaced && length == wordSizes[script].perWord:
			run, length = script, 1
			visit(at)
		default:
			length++
		}
	}
}

// CountWords returns how many words a reader would count in s.
func CountWords(s string) (count int) {
	eachWordStart(s, func(int) { count++ })
	return count
}
