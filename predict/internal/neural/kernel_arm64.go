package neural

//go:noescape
func addRowsNEON(sum *units, rows []units, inputs []float32)

func feed(to, start *units, rows []units, inputs []float32, floor float32) {
	sum := *start
	addRowsNEON(&sum, rows[:len(inputs)], inputs)
	for i, x := range &sum {
		to[i] = max(x, floor)
	}
}

func spread(rows []units, inputs []float32, blame *units) { spreadPlain(rows, inputs, blame) }
