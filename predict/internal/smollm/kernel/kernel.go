// Package kernel is the typing model's arithmetic. Each inner loop exists for AVX2, for NEON and in plain Go.
package kernel

import "math"

const (
	// PanelRows is how many rows of a matrix are stored, and multiplied, together.
	PanelRows = 16
	// HeadSize is the width of one attention head.
	HeadSize = 64

	lanes = 16 // the loops over a vector take this many numbers at a time
)

// A Head is one attention head's query, key, value or result.
type Head = [HeadSize]float32

// A tile is one panel's product with one vector.
type tile = [PanelRows]float32

// loops is one processor's set of inner loops. None checks a length, and none takes an empty slice.
//
// multiply4 also asks for memory early: from ahead bytes past the panel's start, moving on by pace for each 64 bytes that it reads.
type loops struct {
	multiply1 func(out *tile, panel []int8, rowScales *tile, x []int16, scale float32)
	multiply4 func(out *[4]tile, panel []int8, rowScales *tile, x []int16, scales *[4]float32, ahead, pace int)
	bounds    func(x []float32) (low, high float32)
	round     func(out []int16, x []float32, factor float32)
	exp       func(x []float32, shift float32) (sum float32)
	score     func(out []float32, query *Head, entries []*Entry)
	mix       func(out *Head, weights []float32, entries []*Entry)
}

var best = native()

// Exp replaces each number with the exponential of it plus shift, kept within float32's range, and returns their sum.
func Exp(x []float32, shift float32) float32 {
	whole := len(x) &^ (lanes - 1)
	var sum float32
	if whole > 0 {
		sum = best.exp(x[:whole], shift)
	}
	return sum + expPlain(x[whole:], shift)
}

// Softmax turns scores into probabilities, in place.
func Softmax(x []float32) {
	share := 1 / Exp(x, -greatest(x))
	for i := range x {
		x[i] *= share
	}
}

func greatest(x []float32) float32 {
	whole := len(x) &^ (lanes - 1)
	high := float32(-math.MaxFloat32)
	if whole > 0 {
		_, high = best.bounds(x[:whole])
	}
	for _, v := range x[whole:] {
		high = max(high, v)
	}
	return high
}
