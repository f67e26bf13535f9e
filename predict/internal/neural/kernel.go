package neural

// feedPlain sets to to start plus the sum of each row times its input, and no lower than floor.
func feedPlain(to, start *units, rows []units, inputs []float32, floor float32) {
	sum := *start
	for i, x := range inputs {
		if x != 0 {
			addScaled(&sum, &rows[i], x)
		}
	}
	for i, x := range &sum {
		to[i] = max(x, floor)
	}
}

// spreadPlain adds blame times each input to that input's row.
func spreadPlain(rows []units, inputs []float32, blame *units) {
	for i, x := range inputs {
		if x != 0 {
			addScaled(&rows[i], blame, x)
		}
	}
}

func addScaled(to, from *units, scale float32) {
	for i := 0; i < width; i += 4 { // the compiler does not unroll loops
		to[i] += from[i] * scale
		to[i+1] += from[i+1] * scale
		to[i+2] += from[i+2] * scale
		to[i+3] += from[i+3] * scale
	}
}
