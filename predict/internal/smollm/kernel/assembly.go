//go:build amd64 || arm64

package kernel

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"
)

// Accelerated reports whether this processor can run the assembly, without which the model is several times slower.
func Accelerated() bool { return runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func native() loops {
	if !Accelerated() {
		return plain
	}
	return loops{
		multiply1: multiply1, multiply4: multiply4,
		bounds: bounds, round: round, score: score, mix: mix,
		exp: func(x []float32, shift float32) float32 { return exp(x, shift, &expTerms) },
	}
}

// expTerms are for exp(x) = 2^n * exp(r), where n = round(x / ln 2) and r = x - n ln 2: the limits of x, 1 / ln 2, ln 2,
// and Taylor's series for exp(r) from its highest term.
var expTerms = [...]float32{-expLimit, expLimit, math.Log2E, math.Ln2, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1}

//go:noescape
func multiply1(out *tile, panel []int8, rowScales *tile, x []int16, scale float32)

//go:noescape
func multiply4(out *[4]tile, panel []int8, rowScales *tile, x []int16, scales *[4]float32, ahead, pace int)

//go:noescape
func bounds(x []float32) (low, high float32)

//go:noescape
func round(out []int16, x []float32, factor float32)

//go:noescape
func exp(x []float32, shift float32, terms *[10]float32) (sum float32)

//go:noescape
func score(out []float32, query *Head, entries []*Entry)

//go:noescape
func mix(out *Head, weights []float32, entries []*Entry)
