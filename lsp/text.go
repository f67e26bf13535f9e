package lsp

import (
	"bytes"
	"slices"

	"go.lsp.dev/protocol"
)

// text is a document's content. An edit costs only what follows it, so typing at the end of a long chat is cheap.
type text struct {
	bytes  []byte
	starts []int // where each line after the first begins
}

// line returns the bounds of line n without its line break. A line past the last is empty and at the end.
func (t *text) line(n uint32) (start, end int) {
	if int64(n) > int64(len(t.starts)) {
		return len(t.bytes), len(t.bytes)
	}
	if n > 0 {
		start = t.starts[n-1]
	}
	if int(n) == len(t.starts) {
		return start, len(t.bytes)
	}
	return start, start + len(bytes.TrimRight(t.bytes[start:t.starts[n]], "\r\n"))
}

func (t *text) offset(at protocol.Position, units encoding) int {
	start, end := t.line(at.Line)
	return start + units.offset(t.bytes[start:end], at.Character)
}

func (t *text) position(offset int, units encoding) protocol.Position {
	n, _ := slices.BinarySearch(t.starts, offset+1)
	start, _ := t.line(uint32(n))
	return protocol.Position{Line: uint32(n), Character: units.column(t.bytes[start:offset])}
}

// replace puts insert in place of the bytes from start to end, and returns the first offset that really changed.
// Clients resend whole lines or whole documents, and only the difference says whether just the prompt was edited.
func (t *text) replace(start, end int, insert string) int {
	same := sharedPrefix(t.bytes[start:end], insert)
	start += same
	t.bytes = slices.Replace(t.bytes, start, end, []byte(insert[same:])...)
	// A line that began at start may now begin later, if its CR was joined by an LF.
	kept, _ := slices.BinarySearch(t.starts, start)
	t.starts = t.starts[:kept]
	for at := max(start-1, 0); at < len(t.bytes); at++ {
		if c := t.bytes[at]; c == '\n' || c == '\r' && (at+1 == len(t.bytes) || t.bytes[at+1] != '\n') {
			t.starts = append(t.starts, at+1)
		}
	}
	return start
}

func sharedPrefix(a []byte, b string) int {
	const block = 256
	n, limit := 0, min(len(a), len(b))
	for n+block <= limit && string(a[n:n+block]) == b[n:n+block] {
		n += block
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
