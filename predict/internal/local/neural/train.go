package neural

import (
	"math"
	"math/rand/v2"
)

// A Schedule says how to train.
type Schedule struct {
	Epochs, Batch int
	Rate          float64 // the first step size, which falls evenly to zero
	Decay         float64 // pulls weights towards zero
	Seed          uint64
}

// A Group is rows of inputs that are scored together.
type Group struct {
	Shared []float32 // the inputs that come first in every row
	Rows   []float32 // the rest of each row, end to end
}

// A Loss is given the outputs for each row of a group, and replaces them with the loss's slope.
type Loss func(group int, outputs [][Outputs]float32)

// Train fits a Net to groups, which must not be empty, with AdamW. The same arguments give the same weights.
func Train(groups []Group, rowWidth int, loss Loss, s Schedule) Net {
	random := rand.New(rand.NewPCG(s.Seed, 0))
	t := newTrainer(len(groups[0].Shared)+rowWidth, random)
	steps, seen := s.Epochs*len(groups)/s.Batch+1, 0
	for range s.Epochs {
		for _, i := range random.Perm(len(groups)) {
			t.learn(groups[i], rowWidth, func(outputs [][Outputs]float32) { loss(i, outputs) })
			if seen++; seen%s.Batch == 0 {
				step := seen / s.Batch
				t.step(step, s.Rate*(1-float64(step)/float64(steps)), s.Decay)
			}
		}
	}
	return t.net
}

type trainer struct {
	net, slope, mean, variance Net
	passes                     []Pass
	outputs                    [][Outputs]float32
}

func newTrainer(inputs int, random *rand.Rand) *trainer {
	size := Size(inputs)
	t := &trainer{net: make(Net, size), slope: make(Net, size), mean: make(Net, size), variance: make(Net, size)}
	first, second, third := t.net.layers()
	fill := func(layer []float32, fanIn int) {
		for i := range layer {
			layer[i] = float32(random.NormFloat64() / math.Sqrt(float64(fanIn)))
		}
	}
	fill(first, inputs)
	fill(second, wide)
	fill(third, 4*narrow)
	return t
}

func (t *trainer) learn(g Group, rowWidth int, loss func([][Outputs]float32)) {
	start := t.net.Start(g.Shared)
	t.passes, t.outputs = t.passes[:0], t.outputs[:0]
	for at := 0; at < len(g.Rows); at += rowWidth {
		t.passes = append(t.passes, start)
		p := &t.passes[len(t.passes)-1]
		t.net.Finish(p, g.Rows[at:at+rowWidth])
		t.outputs = append(t.outputs, p.Out)
	}
	loss(t.outputs)
	first, _, _ := t.slope.layers()
	var sum [wide]float32
	for i := range t.passes {
		blame := t.back(&t.passes[i], &t.outputs[i])
		spread(first[len(g.Shared)*wide:], g.Rows[i*rowWidth:][:rowWidth], &blame)
		addScaledWide(&sum, &blame, 1)
	}
	spread(first, g.Shared, &sum)
	addScaledWide((*[wide]float32)(first[len(first)-wide:]), &sum, 1)
}

func spread(slopes, inputs []float32, blame *[wide]float32) {
	for i, x := range inputs {
		if x != 0 {
			addScaledWide((*[wide]float32)(slopes[i*wide:]), blame, x)
		}
	}
}

// back adds up the slopes of the upper layers, and returns those of the first layer's units.
func (t *trainer) back(p *Pass, out *[Outputs]float32) (blame [wide]float32) {
	_, second, third := t.net.layers()
	_, secondSlope, thirdSlope := t.slope.layers()
	var upper [narrow]float32
	for j, d := range out {
		if d == 0 {
			continue
		}
		thirdSlope[narrow*Outputs+j] += d
		for i, x := range &p.second {
			if x > 0 {
				thirdSlope[i*Outputs+j] += d * x
				upper[i] += d * third[i*Outputs+j]
			}
		}
	}
	addScaled((*[narrow]float32)(secondSlope[wide*narrow:]), &upper, 1)
	for i, x := range &p.first {
		if x > 0 {
			addScaled((*[narrow]float32)(secondSlope[i*narrow:]), &upper, x)
			w := (*[narrow]float32)(second[i*narrow:])
			var even, odd float32
			for j := 0; j < narrow; j += 2 {
				even, odd = even+w[j]*upper[j], odd+w[j+1]*upper[j+1]
			}
			blame[i] = even + odd
		}
	}
	return blame
}

func (t *trainer) step(step int, rate, decay float64) {
	const meanMemory, varianceMemory, tiny = 0.9, 0.995, 1e-12
	size := float32(rate * math.Sqrt(1-math.Pow(varianceMemory, float64(step))) / (1 - math.Pow(meanMemory, float64(step))))
	keep := float32(1 - rate*decay)
	for i, slope := range t.slope {
		// Adding tiny keeps unused weights' moments out of the slow subnormal range.
		t.mean[i] = meanMemory*t.mean[i] + (1-meanMemory)*slope + tiny
		t.variance[i] = varianceMemory*t.variance[i] + (1-varianceMemory)*slope*slope + tiny
		t.net[i] = keep*t.net[i] - size*t.mean[i]/float32(math.Sqrt(float64(t.variance[i])))
	}
	clear(t.slope)
}
