// Package neural is a small feed-forward network: two hidden layers of rectified units.
// It is sized to score a candidate in about a microsecond, and skips inputs that are zero.
package neural

import "math"

// The widths of the layers after the input.
const (
	wide    = 32
	narrow  = 16
	Outputs = 4
)

// A Net holds each layer's weights, one row for each unit of the layer before and a last row of biases.
type Net []float32

const upperSize = (wide+1)*narrow + (narrow+1)*Outputs

// Size returns the number of weights in a Net with that many inputs.
func Size(inputs int) int { return (inputs+1)*wide + upperSize }

func (n Net) layers() (first, second, third []float32) {
	upper := n[len(n)-upperSize:]
	return n[:len(n)-upperSize], upper[:(wide+1)*narrow], upper[(wide+1)*narrow:]
}

// A Pass is the state of a Net on one input. Copy it to share the work on inputs that several rows have in common.
type Pass struct {
	first  [wide]float32
	second [narrow]float32
	Out    [Outputs]float32
}

// Start begins a pass with the inputs that come first.
func (n Net) Start(shared []float32) Pass {
	first, _, _ := n.layers()
	p := Pass{first: [wide]float32(first[len(first)-wide:])}
	p.feed(first, shared)
	return p
}

// Finish completes p with the inputs that come last.
func (n Net) Finish(p *Pass, own []float32) {
	first, second, third := n.layers()
	p.feed(first[len(first)-(len(own)+1)*wide:], own)
	p.second = [narrow]float32(second[wide*narrow:])
	for i, x := range &p.first {
		if x > 0 {
			addScaled(&p.second, (*[narrow]float32)(second[i*narrow:]), x)
		}
	}
	p.Out = [Outputs]float32(third[narrow*Outputs:])
	for i, x := range &p.second {
		if x > 0 {
			for j, w := range (*[Outputs]float32)(third[i*Outputs:]) {
				p.Out[j] += w * x
			}
		}
	}
}

func (p *Pass) feed(weights, inputs []float32) {
	for i, x := range inputs {
		if x != 0 {
			addScaledWide(&p.first, (*[wide]float32)(weights[i*wide:]), x)
		}
	}
}

func addScaledWide(to, from *[wide]float32, scale float32) {
	addScaled((*[narrow]float32)(to[:narrow]), (*[narrow]float32)(from[:narrow]), scale)
	addScaled((*[narrow]float32)(to[narrow:]), (*[narrow]float32)(from[narrow:]), scale)
}

// addScaled is where the time goes; the compiler does not unroll loops.
func addScaled(to, from *[narrow]float32, scale float32) {
	to[0] += from[0] * scale
	to[1] += from[1] * scale
	to[2] += from[2] * scale
	to[3] += from[3] * scale
	to[4] += from[4] * scale
	to[5] += from[5] * scale
	to[6] += from[6] * scale
	to[7] += from[7] * scale
	to[8] += from[8] * scale
	to[9] += from[9] * scale
	to[10] += from[10] * scale
	to[11] += from[11] * scale
	to[12] += from[12] * scale
	to[13] += from[13] * scale
	to[14] += from[14] * scale
	to[15] += from[15] * scale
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
