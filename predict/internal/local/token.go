package local

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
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

func keyOf(written string) key {
	hash := key(hashStart)
	for _, r := range written {
		hash = (hash ^ key(text.Lower(r))) * hashPrime
	}
	return hash
}

func isWord(written string) bool { return text.InWord(text.FirstRune(written)) }

// isMark reports whether a token is punctuation or a symbol.
func isMark(written string) bool {
	r := text.FirstRune(written)
	return !text.InWord(r) && !text.Unspaced(r)
}

func isGap(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\u00a0' }

// breaksLine counts control characters and invalid bytes too, so that no suggestion runs across one.
func breaksLine(r rune) bool {
	return unicode.IsControl(r) || r == utf8.RuneError || r == '\u2028' || r == '\u2029'
}

// eachToken visits the tokens of a text with their byte offsets.
func eachToken(written string, visit func(t token, offset int)) {
	spaced := false
	for at := 0; at < len(written); {
		r, size := utf8.DecodeRuneInString(written[at:])
		switch {
		case isGap(r):
			spaced, at = true, at+size
			continue
		case breaksLine(r):
			visit(token{key: edge}, at)
		default:
			size = text.TokenLength(written[at:])
			visit(token{written[at : at+size], keyOf(written[at : at+size]), spaced}, at)
		}
		spaced, at = false, at+size
	}
}

// bare drops the space and end punctuation that make no difference to what a prompt asks.
func bare(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if trimmed := strings.TrimRight(prompt, " .!?,。！？、…"); trimmed != "" {
		return trimmed
	}
	return prompt
}

func commandOf(prompt string) string {
	name, _ := text.Command(prompt)
	return name
}
