package main

import (
	"math"

	"predict-lsp/predict/internal/rank"
)

// fit finds the line first, on every guess, and then what agreement adds. Fitted together, a guess with no local support would
// hardly ever be shown: the labels accept few prompts but those that a local rule can name.
func fit(examples []example) rank.Weights {
	const sweeps = 30
	w := rank.Weights{Stated: rank.Line{Slope: 1}}
	alone := func() (sum float64) {
		for _, e := range examples {
			sum += surprise(w.Stated.At(e.stated), e.right)
		}
		return sum
	}
	for range sweeps {
		minimise(&w.Stated.Bias, -3, 3, alone)
		minimise(&w.Stated.Slope, 0, 3, alone)
	}
	minimise(&w.Agreed, 0, 1, func() (sum float64) {
		for _, e := range examples {
			if guess := w.Stated.At(e.stated); e.local > 0 {
				sum += surprise(w.Backed(guess, e.local), e.right) + surprise(w.Backed(e.local, guess), e.localRight)
			}
		}
		return sum
	})
	for _, weight := range []*float64{&w.Stated.Bias, &w.Stated.Slope, &w.Agreed} {
		*weight = math.Round(100**weight) / 100
	}
	return w
}

func surprise(p float64, right bool) float64 {
	if !right {
		p = 1 - p
	}
	return -math.Log(p)
}

// minimise leaves x where a convex cost is least.
func minimise(x *float64, low, high float64, cost func() float64) {
	at := func(value float64) float64 { *x = value; return cost() }
	for high-low > 1e-4 {
		if third := (high - low) / 3; at(low+third) < at(high-third) {
			high -= third
		} else {
			low += third
		}
	}
}
