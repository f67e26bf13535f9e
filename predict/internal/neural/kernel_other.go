//go:build !amd64 && !arm64

package neural

func feed(to, start *units, rows []units, inputs []float32, floor float32) {
	feedPlain(to, start, rows, inputs, floor)
}

func spread(rows []units, inputs []float32, blame *units) { spreadPlain(rows, inputs, blame) }
