package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var sizes = []int{16, 48, 576, 1536}

func numbers(r *rand.Rand, n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64() * spread)
	}
	return x
}

func randomMatrix(r *rand.Rand, rows, columns int) (Matrix, []float32) {
	m, values := Matrix{make([]int8, rows*columns), make([]float32, rows)}, numbers(r, rows*columns, 1)
	for row := range rows {
		m.SetRow(row, values[row*columns:][:columns])
	}
	return m, values
}

func randomEntries(r *rand.Rand, n int) []*Entry {
	entries := make([]*Entry, n)
	for i := range entries {
		entries[i] = new(Entry)
		entries[i].Set((*Head)(numbers(r, HeadSize, 1)), (*Head)(numbers(r, HeadSize, 1)))
	}
	return entries
}

func near(t *testing.T, what string, got, want any, fraction, margin float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(fraction, margin)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAssemblyAgreesWithItsTwins(t *testing.T) {
	if !Accelerated() {
		t.Skip("this processor runs only the plain loops")
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range sizes {
		m, _ := randomMatrix(r, PanelRows, n)
		var vectors Vectors
		vectors.Set(numbers(r, 4*n, 3), n)
		x, query, entries := numbers(r, n, 8), (*Head)(numbers(r, HeadSize, 1)), randomEntries(r, n-15)
		x[r.IntN(n)], x[r.IntN(n)] = -300, 2.5

		run := func(l loops) (exact, relative, absolute map[string]any) {
			var one tile
			var four [4]tile
			l.multiply1(&one, m.Weights, (*tile)(m.Scales), vectors.values[:n], vectors.scales[0])
			l.multiply4(&four, m.Weights, (*tile)(m.Scales), vectors.values, (*[4]float32)(vectors.scales), 0, 64)
			low, high := l.bounds(x)
			rounded := make([]int16, n)
			l.round(rounded, x, 101)
			powers, huge := slices.Clone(x), slices.Clone(x)
			sum := l.exp(powers, -3)
			l.exp(huge, 90)
			scores, mixed := make([]float32, len(entries)), Head{1}
			l.score(scores, query, entries)
			l.mix(&mixed, numbers(rand.New(rand.NewPCG(3, 4)), len(entries), 0.1), entries)
			return map[string]any{"multiply1": one, "multiply4": four, "low": low, "high": high, "round": rounded},
				map[string]any{"exp": powers, "sum": sum, "exp at its limit": huge},
				map[string]any{"score": scores, "mix": mixed}
		}
		exact, relative, absolute := run(best)
		wantExact, wantRelative, wantAbsolute := run(plain)
		near(t, "whole numbers", exact, wantExact, 0, 0)
		near(t, "exponentials", relative, wantRelative, 1e-5, 0)
		near(t, "attention", absolute, wantAbsolute, 0, 1e-4)
	}
}

func TestAProductIsCloseToTheUnroundedOne(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	const rows, columns = 48, 64
	m, values := randomMatrix(r, rows, columns)
	for count := 1; count <= 9; count++ {
		x, got, want := numbers(r, count*columns, 1), make([]float32, count*rows), make([]float32, count*rows)
		for i := range want {
			for c := range columns {
				want[i] += values[i%rows*columns+c] * x[i/rows*columns+c]
			}
		}
		var vectors Vectors
		vectors.Set(x, columns)
		m.Multiply(got, &vectors)
		near(t, "product", got, want, 0, 0.25)
	}
	row := make([]float32, columns)
	m.Row(row, 21)
	near(t, "row", row, values[21*columns:][:columns], 0, 0.02)
}

func TestExtremeProductsNeitherOverflowNorDivideByZero(t *testing.T) {
	for _, columns := range sizes {
		m, ones := Matrix{make([]int8, PanelRows*columns), make([]float32, PanelRows)}, slices.Repeat([]float32{1}, columns)
		m.SetRow(0, ones)
		m.SetRow(1, make([]float32, columns))
		var vectors Vectors
		vectors.Set(append(ones, make([]float32, columns)...), columns)
		got, want := make([]float32, 2*PanelRows), make([]float32, 2*PanelRows)
		m.Multiply(got, &vectors)
		want[0] = float32(columns)
		near(t, "product", got, want, 1e-5, 0)
	}
}

func TestSoftmaxOfAnyLength(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for n := range 40 {
		got, want := numbers(r, n, 3), make([]float32, n)
		var total float64
		for i := range got {
			got[i] += 200
			total += math.Exp(float64(got[i]))
		}
		for i, v := range got {
			want[i] = float32(math.Exp(float64(v)) / total)
		}
		Softmax(got)
		near(t, "probabilities", got, want, 1e-5, 0)
	}
}

func TestAttentionFindsTheValueOfTheMatchingKey(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	entries := randomEntries(r, 21)
	key, value := (*Head)(numbers(r, HeadSize, 2)), (*Head)(numbers(r, HeadSize, 1))
	entries[17].Set(key, value)
	var got Head
	Attend(&got, key, entries, new([]float32))
	near(t, "value", got, *value, 1./256, 0)
}
