package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is one token of folded text. Flags keep their dashes and paths stay whole.
type word struct {
	text string
	end  int // byte offset in the folded text
	place
	*entry
}

// A place numbers the sentence and the clause that a word is in.
type place struct{ sentence, clause int }

func (w word) is(classes class) bool { return w.class&classes != 0 }

// fold removes the differences that hide a word from the lexicon: case, width, accents and invisible characters.
func fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’' || r == 'ʼ':
			return '\''
		case r == '‐' || r == '–' || r == '−':
			return '-'
		case r == 'ł' || r == 'Ł':
			return 'l'
		case r >= 0x80 && unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// unspaced reports whether r belongs to a script in which spaces do not mark the words, or to the emoji.
func unspaced(r rune) bool {
	return r >= 0x2600 || r >= 0x1100 && r <= 0x11ff
}

// split appends the words of folded text to words.
func split(words []word, text string) []word {
	lexicon := loadLexicon()
	var at place
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '。':
			at = place{at.sentence + 1, at.clause + 1}
		case r == '、' || r == '—':
			at.clause++
		case unspaced(r):
			size = max(size, lexicon.longestAt(r, text[i:]))
			words = append(words, word{text[i : i+size], i + size, at, lexicon.find(text[i : i+size])})
		case startsWord(text, i, r):
			size = wordLength(text[i:])
			token := unmask(text[i : i+size])
			words = append(words, word{token, i + size, at, lexicon.find(token)})
		case strings.ContainsRune(".!?\n", r):
			at = place{at.sentence + 1, at.clause + 1}
		case r == ':' && i+1 < len(text) && text[i+1] != ' ': // as in db:drop
		case strings.ContainsRune(",;:&", r):
			at.clause++
		}
		i += size
	}
	return words
}

func isLetterOrDigit(r rune) bool {
	return !unspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func startsWord(text string, i int, r rune) bool {
	afterSpace := i == 0 || strings.IndexByte(" \t\n`\"'(", text[i-1]) >= 0
	switch r {
	case '-', ':':
		return afterSpace && i+1 < len(text) && text[i+1] != ' '
	case '.', '/', '~', '+':
		return afterSpace
	case '|':
		return true
	}
	return isLetterOrDigit(r)
}

// wordLength returns the length of the word that text starts with. A hyphen ends a word unless it is a flag or a path.
func wordLength(text string) int {
	first, end := utf8.DecodeRuneInString(text)
	if first == '|' {
		return end
	}
	if strings.HasPrefix(text, "-- ") {
		return len("--")
	}
	keepsHyphens := !isLetterOrDigit(first)
	for i, r := range text[end:] {
		at := i + utf8.RuneLen(first)
		switch {
		case isLetterOrDigit(r):
			end = at + utf8.RuneLen(r)
		case r == '/' || r == '\\':
			end, keepsHyphens = at+1, true
		case r == '.' || r == '_' || r == '\'' || r == '-' && keepsHyphens:
		default:
			return end
		}
	}
	return end
}

var lookalikes = strings.NewReplacer(
	"а", "a", "е", "e", "о", "o", "р", "p", "с", "c", "х", "x", "у", "y", "і", "i", "ѕ", "s", "һ", "h", "ԁ", "d", "ο", "o", "ν", "v")

// unmask respells a Latin word in which some letters were swapped for their Cyrillic or Greek doubles.
func unmask(token string) string {
	if isASCII(token) || !strings.ContainsAny(token, "abcdefghijklmnopqrstuvwxyz") {
		return token
	}
	return lookalikes.Replace(token)
}

// clauseEnd returns the index after the last word in the clause of words[i], looking no further than a clause's usual length.
func clauseEnd(words []word, i int) int {
	const longestClause = 24
	end := i + 1
	for end < len(words) && end < i+longestClause && words[end].clause == words[i].clause {
		end++
	}
	return end
}

// previous returns the word before words[i] in its clause, or a blank one.
func previous(words []word, i int) word {
	if i <= 0 || words[i-1].clause != words[i].clause {
		return word{entry: unlisted}
	}
	return words[i-1]
}
