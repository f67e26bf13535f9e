package kernel

import (
	"math"
	"slices"
)

// An Entry is what one token leaves in one head for later tokens to attend to.
type Entry struct{ key, value halves }

// halves is a Head in bfloat16, which halves the cache. Word i holds number i above number i+32.
type halves [HeadSize / 2]uint32

// Set stores a key and its value.
func (e *Entry) Set(key, value *Head) {
	e.key.pack(key)
	e.value.pack(value)
}

func (h *halves) pack(x *Head) {
	const half = 0x8000 // of the last bit kept, so that cutting rounds
	for i := range h {
		h[i] = (math.Float32bits(x[i])+half)&^0xffff | (math.Float32bits(x[i+len(h)])+half)>>16
	}
}

func unpack(word uint32) (upper, lower float32) {
	return math.Float32frombits(word &^ 0xffff), math.Float32frombits(word << 16)
}

// Attend averages the entries' values, weighted by the softmax of their keys' products with query.
// It needs at least one entry. scratch is room to work in, which it grows as needed.
func Attend(out, query *Head, entries []*Entry, scratch *[]float32) {
	whole := (len(entries) + lanes - 1) &^ (lanes - 1)
	*scratch = slices.Grow((*scratch)[:0], whole)
	weights := (*scratch)[:whole]
	best.score(weights, query, entries)
	for i := len(entries); i < whole; i++ {
		weights[i] = -math.MaxFloat32
	}
	share := 1 / Exp(weights, -greatest(weights))
	best.mix(out, weights, entries)
	for i := range out {
		out[i] *= share
	}
}
