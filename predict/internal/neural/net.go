// Package neural is a small feed-forward network: two hidden layers of rectified units.
//
// Its inputs are the float32 fields of two structs, which may nest structs and arrays. Weights are saved under the
// fields' names, so adding evidence is adding a field: it weighs nothing until the next fit, and order never matters.
package neural

import "math"

const width = 32 // of each hidden layer

// Outputs is how many numbers a Net gives for one row.
const Outputs = 4

type units = [width]float32

// A layer has a row of weights for each input, and a last row of biases.
type layer []units

func (l layer) bias() *units { return &l[len(l)-1] }

// A Net scores a Row, given what is Shared by all the rows that compete with it. Use struct{} where nothing is.
type Net[Shared, Row any] struct {
	first, second, last layer
	unfitted            []string
}

// A Pass is the work on shared inputs, done once for all rows.
type Pass struct{ sum units }

var (
	unrectified = float32(math.Inf(-1))
	noUnits     units
)

// Start takes in the shared inputs.
func (n *Net[Shared, Row]) Start(shared *Shared) (p Pass) {
	feed(&p.sum, n.first.bias(), n.first, values(shared), unrectified)
	return p
}

// Finish scores one row.
func (n *Net[Shared, Row]) Finish(p Pass, row *Row) [Outputs]float32 {
	var a activity
	n.forward(&a, &p, row)
	return [Outputs]float32(a.out[:])
}

type activity struct{ first, second, out units }

func (n *Net[Shared, Row]) forward(a *activity, p *Pass, row *Row) {
	inputs := values(row)
	feed(&a.first, &p.sum, n.first[len(n.first)-1-len(inputs):], inputs, 0)
	feed(&a.second, n.second.bias(), n.second, a.first[:], 0)
	feed(&a.out, n.last.bias(), n.last, a.second[:], unrectified)
}

// Sigmoid turns an output into a probability.
func Sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// Softmax turns the outputs for exclusive choices into probabilities, in place.
func Softmax(scores []float32) {
	top, sum := float32(math.Inf(-1)), float32(0)
	for _, x := range scores {
		top = max(top, x)
	}
	for i, x := range scores {
		scores[i] = float32(math.Exp(float64(x - top)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}
