// Package text is the one home for words: characters and scripts, folding, words and paths in prose,
// and what is known of each language, which is one file in the languages folder.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// FirstRune returns the first character of s, or utf8.RuneError.
func FirstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// LastRune returns the last character of s, or utf8.RuneError.
func LastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// Lower returns r in lower case, and a typographic apostrophe as a plain one.
func Lower(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case r < utf8.RuneSelf:
		return r
	case r == '’':
		return '\''
	}
	return unicode.ToLower(r)
}

// Unspaced reports whether r is Chinese or Japanese, which write no spaces between words.
func Unspaced(r rune) bool {
	return r >= 0x2E80 && (isCommonUnspaced(r) || r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// isCommonUnspaced is a short cut for the everyday ideographs and kana, which folding leaves as they are.
func isCommonUnspaced(r rune) bool {
	return '一' <= r && r <= 0x9FFF || 'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ヺ'
}

// InWord reports whether r is a letter or digit of a script that has spaces between words.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return !Unspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// joinsOn reports whether r is of a script that joins its words or endings to what comes before, even to a Latin name.
func joinsOn(r rune) bool {
	return r >= 0xE00 && (Unspaced(r) || unicode.In(r, unicode.Hangul, unicode.Thai))
}

const zeroWidthJoiner = 0x200D

// Attaches reports whether r is drawn as part of the character before it.
func Attaches(r rune) bool {
	const firstSkinTone, lastSkinTone = 0x1F3FB, 0x1F3FF
	return r >= 0x300 && !isCommonUnspaced(r) && (unicode.IsMark(r) || r == zeroWidthJoiner || firstSkinTone <= r && r <= lastSkinTone)
}

func isFlagHalf(r rune) bool { return 0x1F1E6 <= r && r <= 0x1F1FF }

// TokenLength returns the bytes in the token that s starts with: a word, one Chinese or Japanese character, or one mark or emoji.
func TokenLength(s string) int {
	first, end := utf8.DecodeRuneInString(s)
	word := InWord(first)
	for previous := first; end < len(s); {
		r, size := utf8.DecodeRuneInString(s[end:])
		switch {
		case word && InWord(r), Attaches(r), previous == zeroWidthJoiner && r >= utf8.RuneSelf:
		case isFlagHalf(first) && isFlagHalf(r):
		case word && Lower(r) == '\'' && InWord(FirstRune(s[end+size:])):
		default:
			return end
		}
		previous, end = r, end+size
	}
	return end
}

// CutFold returns what follows prefix in s, ignoring letter case.
func CutFold(s, prefix string) (rest string, ok bool) {
	for _, want := range prefix {
		r, size := utf8.DecodeRuneInString(s)
		if size == 0 || r != want && Lower(r) != Lower(want) {
			return "", false
		}
		s = s[size:]
	}
	return s, true
}

// Head returns at most the first n bytes of s, in whole characters.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Tail returns at most the last n bytes of s, in whole characters.
func Tail(s string, n int) string {
	from := max(0, len(s)-n)
	for from > 0 && from < len(s) && !utf8.RuneStart(s[from]) {
		from++
	}
	return s[from:]
}

// Fold removes the differences that hide a word from a list: case, width, accents and invisible characters.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	if r, size := utf8.DecodeRuneInString(s); size == len(s) && isCommonUnspaced(r) {
		return s
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == 'ʼ':
			return '\''
		case r == '‐' || r == '–' || r == '−':
			return '-'
		case r == 'ł' || r == 'Ł':
			return 'l'
		case r >= 0x300 && r < 0x370, r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return Lower(r)
	}, norm.NFKD.String(s)))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Capitalize raises the first letter of s, unless its first word may be a name in code.
func Capitalize(s string) string { return withInitial(s, unicode.ToUpper) }

// Uncapitalize lowers the first letter of s, unless its first word is one letter or has capitals of its own, as README does.
func Uncapitalize(s string) string {
	if word, _, _ := strings.Cut(s, " "); utf8.RuneCountInString(word) == 1 || strings.HasPrefix(word, "I'") {
		return s
	}
	return withInitial(s, unicode.ToLower)
}

func withInitial(s string, change func(rune) rune) string {
	word, _, _ := strings.Cut(s, " ")
	first, size := utf8.DecodeRuneInString(word)
	if !unicode.IsLetter(first) || strings.ContainsFunc(word[size:], unicode.IsUpper) || strings.ContainsAny(strings.TrimRight(word, "."), "._/(") {
		return s
	}
	return string(change(first)) + s[size:]
}
