package neural

import "golang.org/x/sys/cpu"

var hasFMA = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func feedFMA(to, start *units, rows []units, inputs []float32, floor float32)

//go:noescape
func spreadFMA(rows []units, inputs []float32, blame *units)

func feed(to, start *units, rows []units, inputs []float32, floor float32) {
	if rows = rows[:len(inputs)]; hasFMA {
		feedFMA(to, start, rows, inputs, floor)
	} else {
		feedPlain(to, start, rows, inputs, floor)
	}
}

func spread(rows []units, inputs []float32, blame *units) {
	if rows = rows[:len(inputs)]; hasFMA {
		spreadFMA(rows, inputs, blame)
	} else {
		spreadPlain(rows, inputs, blame)
	}
}
