package local

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A key identifies a token whatever its letter case.
type key uint32

// edge is the key of a line break, and of the start and end of a text.
const edge key = 0

// A token is a word, one Chinese or Japanese character, one mark, or a line break.
type token struct {
	text   string
	key    key
	spaced bool // a space comes before it
}

const (
	hashStart = 2166136261
	hashPrime = 16777619
)

func mix(hash, next key) key {
	hash = (hash ^ next) * 0x9E3779B1
	return hash ^ hash>>15
}

func lower(r rune) rune {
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

func keyOf(text string) key {
	hash := key(hashStart)
	for _, r := range text {
		hash = (hash ^ key(lower(r))) * hashPrime
	}
	return hash
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// unspaced reports whether r belongs to a script that writes no spaces between words.
func unspaced(r rune) bool {
	return r >= 0x2E80 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced(r)
}

func isWord(text string) bool { return inWord(firstRune(text)) }

// isMark reports whether a token is punctuation or a symbol.
func isMark(text string) bool { r := firstRune(text); return !inWord(r) && !unspaced(r) }

const zeroWidthJoiner = 0x200D

// attaches reports whether r is drawn as part of the character before it.
func attaches(r rune) bool {
	const firstSkinTone, lastSkinTone = 0x1F3FB, 0x1F3FF
	return r >= 0x300 && (unicode.IsMark(r) || r == zeroWidthJoiner || firstSkinTone <= r && r <= lastSkinTone)
}

func isFlagHalf(r rune) bool { return 0x1F1E6 <= r && r <= 0x1F1FF }

// tokenLength returns the bytes in the token that text starts with.
func tokenLength(text string) int {
	first, end := utf8.DecodeRuneInString(text)
	word := inWord(first)
	for previous := first; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		switch {
		case word && inWord(r), attaches(r), previous == zeroWidthJoiner && r >= utf8.RuneSelf:
		case isFlagHalf(first) && isFlagHalf(r):
		case word && lower(r) == '\'' && inWord(firstRune(text[end+size:])):
		default:
			return end
		}
		previous, end = r, end+size
	}
	return end
}

func isGap(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\u00a0' }

// breaksLine counts control characters and invalid bytes too, so that no suggestion runs across one.
func breaksLine(r rune) bool {
	return unicode.IsControl(r) || r == utf8.RuneError || r == '\u2028' || r == '\u2029'
}

// eachToken visits the tokens of text with their byte offsets.
func eachToken(text string, visit func(t token, offset int)) {
	spaced := false
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case isGap(r):
			spaced, at = true, at+size
			continue
		case breaksLine(r):
			visit(token{key: edge}, at)
		default:
			size = tokenLength(text[at:])
			visit(token{text[at : at+size], keyOf(text[at : at+size]), spaced}, at)
		}
		spaced, at = false, at+size
	}
}

// cutFold returns what follows prefix in text, ignoring letter case.
func cutFold(text, prefix string) (rest string, ok bool) {
	for _, want := range prefix {
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 || r != want && lower(r) != lower(want) {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}

// head returns at most the first n bytes of text, in whole characters.
func head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// tail returns at most the last n bytes of text, in whole characters.
func tail(text string, n int) string {
	from := max(0, len(text)-n)
	for from > 0 && from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return text[from:]
}

// bare drops the space and end punctuation that make no difference to what a prompt asks.
func bare(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if trimmed := strings.TrimRight(prompt, " .!?,。！？、…"); trimmed != "" {
		return trimmed
	}
	return prompt
}

// commandOf returns the /command, @participant or $skill that leads prompt, or "".
func commandOf(prompt string) string {
	if len(prompt) < 2 || !strings.ContainsRune("/@$", rune(prompt[0])) || !unicode.IsLetter(firstRune(prompt[1:])) {
		return ""
	}
	if end := strings.IndexFunc(prompt, unicode.IsSpace); end >= 0 {
		prompt = prompt[:end]
	}
	if strings.ContainsAny(prompt[1:], `/.\`) {
		return "" // a path
	}
	return prompt
}

// eachPath visits the parts of text that look like a file or folder, without any mention syntax.
func eachPath(text string, visit func(path string)) {
	if !strings.ContainsAny(text, `/.\`) {
		return
	}
	separates := func(r rune) bool {
		return !inWord(r) && !attaches(r) && !strings.ContainsRune(`/\._-~+`, r)
	}
	for field := range strings.FieldsFuncSeq(text, separates) {
		field = strings.TrimRight(field, ".")
		dot := strings.LastIndexByte(field, '.')
		hasExtension := dot >= 0 && len(field) > 3 && unicode.IsLetter(firstRune(field[dot+1:]))
		if hasExtension || strings.LastIndexAny(field, `/\`) > 0 {
			visit(field)
		}
	}
}
