package lsp

import (
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// An encoding is the unit in which a client counts columns. This is the only file that knows about it.
type encoding protocol.PositionEncodingKind

const (
	utf8Units  = encoding(protocol.PositionEncodingKindUTF8)
	utf16Units = encoding(protocol.PositionEncodingKindUTF16)
	utf32Units = encoding(protocol.PositionEncodingKindUTF32)
)

// negotiate picks the client's first choice that we know.
func negotiate(offered []protocol.PositionEncodingKind) encoding {
	for _, kind := range offered {
		if e := encoding(kind); e == utf8Units || e == utf16Units || e == utf32Units {
			return e
		}
	}
	return utf16Units
}

func (e encoding) width(r rune, size int) uint32 {
	switch e {
	case utf8Units:
		return uint32(size)
	case utf16Units:
		return uint32(utf16.RuneLen(r))
	default:
		return 1
	}
}

// column returns how many units text takes.
func (e encoding) column(text []byte) uint32 {
	var units uint32
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		units, text = units+e.width(r, size), text[size:]
	}
	return units
}

// offset returns the byte at a column of line. A column past the end means the end; one inside a character, its start.
func (e encoding) offset(line []byte, column uint32) int {
	at := 0
	for at < len(line) {
		r, size := utf8.DecodeRune(line[at:])
		width := e.width(r, size)
		if width > column {
			break
		}
		at, column = at+size, column-width
	}
	return at
}
