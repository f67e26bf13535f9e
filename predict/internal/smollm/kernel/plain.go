package kernel

import (
	"math"
	"slices"
)

// plain says what the assembly must compute, and runs where that cannot.
var plain = loops{
	multiply1: multiply1Plain, multiply4: multiply4Plain,
	bounds: boundsPlain, round: roundPlain, exp: expPlain,
	score: scorePlain, mix: mixPlain,
}

func multiply1Plain(out *tile, panel []int8, rowScales *tile, x []int16, scale float32) {
	var sums [PanelRows]int32
	for column := 0; column < len(x); column += 2 {
		pairs := (*[2 * PanelRows]int8)(panel[column*PanelRows:])
		even, odd := int32(x[column]), int32(x[column+1])
		for row := range sums {
			sums[row] += int32(pairs[2*row])*even + int32(pairs[2*row+1])*odd
		}
	}
	for row, sum := range sums {
		out[row] = float32(sum) * rowScales[row] * scale
	}
}

func multiply4Plain(out *[4]tile, panel []int8, rowScales *tile, x []int16, scales *[4]float32, _, _ int) {
	columns := len(x) / len(out)
	for i := range out {
		multiply1Plain(&out[i], panel, rowScales, x[i*columns:][:columns], scales[i])
	}
}

func boundsPlain(x []float32) (low, high float32) { return slices.Min(x), slices.Max(x) }

func roundPlain(out []int16, x []float32, factor float32) {
	for i, v := range x {
		out[i] = int16(math.RoundToEven(float64(v * factor)))
	}
}

// expLimit keeps an exponential a normal float32.
const expLimit = 87

func expPlain(x []float32, shift float32) (sum float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(float64(min(max(v+shift, -expLimit), expLimit))))
		sum += x[i]
	}
	return sum
}

func scorePlain(out []float32, query *Head, entries []*Entry) {
	for i, entry := range entries {
		var sum float32
		for j, word := range &entry.key {
			upper, lower := unpack(word)
			sum += upper*query[j] + lower*query[j+HeadSize/2]
		}
		out[i] = sum
	}
}

func mixPlain(out *Head, weights []float32, entries []*Entry) {
	*out = Head{}
	for i, entry := range entries {
		for j, word := range &entry.value {
			upper, lower := unpack(word)
			out[j] += weights[i] * upper
			out[j+HeadSize/2] += weights[i] * lower
		}
	}
}
