package smollm

import (
	"math"
	"slices"
	"sort"
	"strings"
)

// A Token is a place in the vocabulary. Tokens are numbered in the byte order of their text, unlike the published ones,
// so that those which could finish a half-typed token are neighbours.
type Token int32

// A Vocabulary turns text into tokens and back.
type Vocabulary struct {
	spellings []spelling
	text      string
}

type spelling struct {
	start, end uint32 // in the vocabulary's text
	rank       uint32 // of the one merge that makes this token; the lowest is made first
	split      uint32 // the length of that merge's left half
}

// newVocabulary copies, so that a token's text outlives the mapped file.
func newVocabulary(spellings []spelling, text []byte) Vocabulary {
	return Vocabulary{slices.Clone(spellings), string(text)}
}

// Tokens is how many tokens there are.
func (v *Vocabulary) Tokens() int { return len(v.spellings) }

// Text returns a token's bytes, which may be part of a character. A control token, such as the end of a text, has none.
func (v *Vocabulary) Text(t Token) string { return v.text[v.spellings[t].start:v.spellings[t].end] }

// search returns the first token that passes a test which all later ones pass too.
func (v *Vocabulary) search(passes func(text string) bool) Token {
	return Token(sort.Search(len(v.spellings), func(i int) bool { return passes(v.Text(Token(i))) }))
}

// Starting returns the range of tokens whose text starts with prefix. Control tokens are never in it.
func (v *Vocabulary) Starting(prefix string) (first, end Token) {
	return v.search(func(text string) bool { return text != "" && text >= prefix }),
		v.search(func(text string) bool { return text > prefix && !strings.HasPrefix(text, prefix) })
}

// Lookup returns the token that is spelt exactly so.
func (v *Vocabulary) Lookup(spelt string) (Token, bool) {
	t := v.search(func(text string) bool { return text >= spelt })
	return t, spelt != "" && int(t) < len(v.spellings) && v.Text(t) == spelt
}

// Encode returns the tokens of text, in which the name of a control token is ordinary text.
// As in the published tokeniser, the few bytes that have no token, such as some control characters, are left out.
func (v *Vocabulary) Encode(text string) []Token {
	var tokens []Token
	for piece := range Pieces(text) {
		tokens = append(tokens, v.encodePiece(piece)...)
	}
	return tokens
}

// A merge joins two neighbours into token.
type merge struct {
	token Token
	rank  uint32
}

var noMerge = merge{rank: math.MaxUint32}

func (v *Vocabulary) merge(left, right Token) merge {
	if t, ok := v.Lookup(v.Text(left) + v.Text(right)); ok && int(v.spellings[t].split) == len(v.Text(left)) {
		return merge{t, v.spellings[t].rank}
	}
	return noMerge
}

// encodePiece is byte-pair encoding: it starts from single bytes, and makes the lowest-ranked merge until none is left.
func (v *Vocabulary) encodePiece(piece string) []Token {
	tokens := make([]Token, 0, len(piece))
	merges := make([]merge, 0, len(piece)) // of each token with the next
	for i := range len(piece) {
		if t, ok := v.Lookup(piece[i : i+1]); ok {
			if tokens = append(tokens, t); len(tokens) > 1 {
				merges = append(merges, v.merge(tokens[len(tokens)-2], t))
			}
		}
	}
	for {
		at, first := 0, noMerge
		for i, m := range merges {
			if m.rank < first.rank {
				at, first = i, m
			}
		}
		if first == noMerge {
			return tokens
		}
		tokens, merges = slices.Replace(tokens, at, at+2, first.token), slices.Delete(merges, at, at+1)
		for i := max(at-1, 0); i <= at && i < len(merges); i++ {
			merges[i] = v.merge(tokens[i], tokens[i+1])
		}
	}
}
