package kernel

import (
	"math"
	"slices"
)

// A Matrix has 8-bit weights and a scale for each row. Both of its sides are multiples of PanelRows.
//
// Weights holds panel after panel. A panel holds columns 0 and 1 of each of its rows, then columns 2 and 3, and so on,
// so that a product reads memory in order and each row's sum stays in one lane.
type Matrix struct {
	Weights []int8
	Scales  []float32
}

// Columns is the length of a row.
func (m Matrix) Columns() int { return len(m.Weights) / len(m.Scales) }

func (m Matrix) panel(row int) []int8 {
	columns := m.Columns()
	return m.Weights[(row-row%PanelRows)*columns:][:PanelRows*columns]
}

func placeInPanel(row, column int) int { return column/2*2*PanelRows + row%PanelRows*2 + column%2 }

// SetRow rounds values to 8 bits.
func (m Matrix) SetRow(row int, values []float32) {
	low, high := best.bounds(values[:m.Columns()])
	m.Scales[row] = max(-low, high, tiny) / math.MaxInt8
	panel, factor := m.panel(row), 1/m.Scales[row]
	for column, v := range values {
		panel[placeInPanel(row, column)] = int8(math.RoundToEven(float64(v * factor)))
	}
}

// Row copies one row to out.
func (m Matrix) Row(out []float32, row int) {
	panel := m.panel(row)
	for column := range m.Columns() {
		out[column] = float32(panel[placeInPanel(row, column)]) * m.Scales[row]
	}
}

// Rows returns the part from first up to end, which are multiples of PanelRows.
func (m Matrix) Rows(first, end int) Matrix {
	return Matrix{m.Weights[first*m.Columns() : end*m.Columns()], m.Scales[first:end]}
}

// Multiply writes the product with each vector to out, one after another. It reads the weights from memory once.
func (m Matrix) Multiply(out []float32, x *Vectors) {
	rows, columns, count := len(m.Scales), m.Columns(), len(x.scales)
	size, groups := PanelRows*columns, (count+2)/4 // a lone last vector goes by itself, and two or three are padded
	for row := 0; row < rows; row += PanelRows {
		panel, rowScales := m.Weights[row*columns:][:size], (*tile)(m.Scales[row:])
		for g := range groups {
			// Each group fetches its share of the next panel, so that memory and arithmetic are busy together.
			best.multiply4(&x.tiles, panel, rowScales, x.values[4*g*columns:][:4*columns], (*[4]float32)(x.scales[4*g:][:4]), size+g*size/groups, (63+groups)/groups)
			for v := 4 * g; v < min(4*g+4, count); v++ {
				*(*tile)(out[v*rows+row:]) = x.tiles[v%4]
			}
		}
		if v := 4 * groups; v < count {
			best.multiply1((*tile)(out[v*rows+row:]), panel, rowScales, x.values[v*columns:][:columns], x.scales[v])
		}
	}
}

// tiny stands in for the largest number of a row or vector that is all zeros.
const tiny = 1e-20

// Vectors are what a Matrix multiplies, rounded to 16 bits. With AVX2 that is as fast as 8 bits, and it is fine enough for one
// scale to serve a whole vector, outliers and all. The zero value is ready, and is for one goroutine.
type Vectors struct {
	values []int16
	scales []float32
	tiles  [4]tile
}

// Set replaces the vectors with those in x, each as long as columns, which is a multiple of PanelRows.
func (v *Vectors) Set(x []float32, columns int) {
	// No row's sum may overflow 32 bits.
	limit := float32(min(math.MaxInt16, math.MaxInt32/(math.MaxInt8*columns)))
	const padding = 2 // vectors whose products are thrown away
	v.values, v.scales = slices.Grow(v.values[:0], len(x)+padding*columns)[:len(x)], slices.Grow(v.scales[:0], len(x)/columns+padding)
	for at := 0; at < len(x); at += columns {
		low, high := best.bounds(x[at : at+columns])
		scale := max(-low, high, tiny) / limit
		best.round(v.values[at:at+columns], x[at:at+columns], 1/scale)
		v.scales = append(v.scales, scale)
	}
}
