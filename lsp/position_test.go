package lsp

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

var lineBreak = regexp.MustCompile("\r\n|\r|\n")

func randomText(random *rand.Rand) string {
	pieces := []string{"a", "word ", "é", "漢", "🚀", "👩‍💻", "\n", "\r\n", "\r"}
	var text strings.Builder
	for range random.IntN(8) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

// boundaries lists the offsets that a position can name.
func boundaries(text string) []int {
	var offsets []int
	for at := range text {
		if at == 0 || text[at-1:at+1] != "\r\n" {
			offsets = append(offsets, at)
		}
	}
	return append(offsets, len(text))
}

func positionAfter(text string, units encoding) protocol.Position {
	lines := lineBreak.Split(text, -1)
	last := lines[len(lines)-1]
	column := map[encoding]int{utf8Units: len(last), utf16Units: len(utf16.Encode([]rune(last))), utf32Units: utf8.RuneCountInString(last)}
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(column[units])}
}

func TestRandomEditsKeepTextAndPositionsRight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, units := range []encoding{utf8Units, utf16Units, utf32Units} {
		var document text
		want := ""
		for range 1000 {
			offsets := boundaries(want)
			span := []int{offsets[random.IntN(len(offsets))], offsets[random.IntN(len(offsets))]}
			slices.Sort(span)
			insert, before := randomText(random), want
			start, end := document.offset(positionAfter(want[:span[0]], units), units), document.offset(positionAfter(want[:span[1]], units), units)
			changed := document.replace(start, end, insert)
			if want = want[:span[0]] + insert + want[span[1]:]; string(document.bytes) != want || before[:changed] != want[:changed] {
				t.Fatalf("%s: %q became %q from byte %d, want %q", units, before, document.bytes, changed, want)
			}
			for _, offset := range boundaries(want) {
				if got := document.position(offset, units); got != positionAfter(want[:offset], units) {
					t.Fatalf("%s: byte %d of %q is at %v", units, offset, want, got)
				}
			}
		}
	}
}

func TestPositionsThatNameNoCharacter(t *testing.T) {
	var document text
	document.replace(0, 0, "a🚀b\r\nc")
	for at, want := range map[protocol.Position]int{
		{Line: 0, Character: 2}:                 1, // inside the surrogate pair
		{Line: 0, Character: 99}:                6,
		{Line: 1, Character: 99}:                9,
		{Line: 1<<32 - 1, Character: 1<<32 - 1}: 9,
	} {
		if got := document.offset(at, utf16Units); got != want {
			t.Errorf("%v is byte %d, want %d", at, got, want)
		}
	}
}

func TestNegotiate(t *testing.T) {
	if got := negotiate([]protocol.PositionEncodingKind{"utf-7", "utf-8", "utf-16"}); got != utf8Units {
		t.Errorf("got %s, want the first that is known", got)
	}
}
