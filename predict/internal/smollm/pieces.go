package smollm

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestPiece bounds the cost of merging, which is quadratic in a piece. The published tokeniser has no such bound.
const longestPiece = 1024

// Pieces splits text where no token may cross: into digits, English contractions, words and runs of signs with the space
// before them, and the remaining white space.
func Pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			n := pieceLength(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

func pieceLength(text string) int {
	for _, contraction := range contractions {
		if strings.HasPrefix(text, contraction) {
			return len(contraction)
		}
	}
	if first, size := utf8.DecodeRuneInString(text); unicode.IsNumber(first) {
		return size
	}
	word := strings.TrimPrefix(text, " ")
	if n := max(run(word, unicode.IsLetter), run(word, isSign)); n > 0 {
		return len(text) - len(word) + n
	}
	// White space leaves its last character to a word that follows.
	n := run(text, unicode.IsSpace)
	_, last := utf8.DecodeLastRuneInString(text[:n])
	if next, size := utf8.DecodeRuneInString(text[n:]); size > 0 && n > last && !unicode.IsNumber(next) {
		return n - last
	}
	return n
}

func isSign(r rune) bool { return !unicode.IsSpace(r) && !unicode.IsLetter(r) && !unicode.IsNumber(r) }

// run returns how many bytes at the start of text are characters of one kind.
func run(text string, ofKind func(rune) bool) int {
	for i, r := range text {
		if i >= longestPiece || !ofKind(r) {
			return i
		}
	}
	return len(text)
}
