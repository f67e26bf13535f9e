package neural

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Schedule says how to train.
type Schedule struct {
	Epochs, Batch int
	Rate          float64 // the first step size, which falls evenly to zero
	Decay         float64 // pulls weights towards zero
}

// A Group is rows that are scored together.
type Group[Shared, Row any] struct {
	Shared Shared
	Rows   []Row
}

// A Loss is given the outputs for each row of a group, and replaces them with the loss's slope.
type Loss func(group int, outputs [][Outputs]float32)

// Train fits a Net to groups with AdamW. On one kind of processor, the same arguments give the same weights.
func Train[Shared, Row any](groups []Group[Shared, Row], loss Loss, s Schedule) Net[Shared, Row] {
	random, n := rand.New(rand.NewPCG(0, 0)), blank[Shared, Row]()
	fill := func(l layer, columns, fanIn int) {
		for i := range l {
			for j := range columns {
				l[i][j] = float32(random.NormFloat64() / math.Sqrt(float64(fanIn)))
			}
		}
	}
	fill(n.first, width, len(n.first))
	fill(n.second, width, width)
	fill(n.last, Outputs, 4*width)
	return n.Tuned(groups, loss, s)
}

// Tuned returns a copy of n that was trained further.
func (n *Net[Shared, Row]) Tuned(groups []Group[Shared, Row], loss Loss, s Schedule) Net[Shared, Row] {
	t := trainer[Shared, Row]{
		net:   &Net[Shared, Row]{first: slices.Clone(n.first), second: slices.Clone(n.second), last: slices.Clone(n.last)},
		slope: blank[Shared, Row](), mean: blank[Shared, Row](), variance: blank[Shared, Row](),
	}
	t.transpose()
	random := rand.New(rand.NewPCG(0, 1))
	steps, seen := s.Epochs*len(groups)/s.Batch+1, 0
	for range s.Epochs {
		for _, i := range random.Perm(len(groups)) {
			t.learn(&groups[i], func(outputs [][Outputs]float32) { loss(i, outputs) })
			if seen++; seen%s.Batch == 0 {
				step := seen / s.Batch
				t.step(step, s.Rate*(1-float64(step)/float64(steps)), s.Decay)
			}
		}
	}
	return *t.net
}

type trainer[Shared, Row any] struct {
	net, slope, mean, variance *Net[Shared, Row]
	secondBack, lastBack       [width]units // the upper layers transposed, for passing blame down
	activities                 []activity
	outputs                    [][Outputs]float32
}

func (t *trainer[Shared, Row]) transpose() {
	for i := range width {
		for j := range width {
			t.secondBack[j][i], t.lastBack[j][i] = t.net.second[i][j], t.net.last[i][j]
		}
	}
}

func (t *trainer[Shared, Row]) learn(g *Group[Shared, Row], loss func([][Outputs]float32)) {
	start, shared := t.net.Start(&g.Shared), values(&g.Shared)
	t.activities, t.outputs = slices.Grow(t.activities[:0], len(g.Rows))[:len(g.Rows)], t.outputs[:0]
	for i := range g.Rows {
		t.net.forward(&t.activities[i], &start, &g.Rows[i])
		t.outputs = append(t.outputs, [Outputs]float32(t.activities[i].out[:]))
	}
	loss(t.outputs)
	var sum units
	for i := range g.Rows {
		a := &t.activities[i]
		var out units
		copy(out[:], t.outputs[i][:])
		second := back(t.slope.last, &a.second, t.lastBack[:], &out, Outputs)
		first := back(t.slope.second, &a.first, t.secondBack[:], &second, width)
		spread(t.slope.first[len(shared):], values(&g.Rows[i]), &first)
		add(&sum, &first)
	}
	spread(t.slope.first, shared, &sum)
	add(t.slope.first.bias(), &sum)
}

func add(to, from *units) {
	rows := [1]units{*from}
	feed(to, to, rows[:], []float32{1}, unrectified)
}

// back adds up a layer's slopes, given the blame on its first n units, and returns the blame on its inputs.
func back(slopes layer, inputs *units, transposed []units, blame *units, n int) (below units) {
	spread(slopes, inputs[:], blame)
	add(slopes.bias(), blame)
	feed(&below, &noUnits, transposed, blame[:n], unrectified)
	for i, x := range inputs {
		// A unit that was off passes no blame. This is a mask because a branch here is mispredicted half the time.
		active := uint32(-int32(math.Float32bits(x)&math.MaxInt32) >> 31)
		below[i] = math.Float32frombits(math.Float32bits(below[i]) & active)
	}
	return below
}

func (t *trainer[Shared, Row]) step(step int, rate, decay float64) {
	const meanMemory, varianceMemory, tiny = 0.9, 0.995, 1e-12
	size := float32(rate * math.Sqrt(1-math.Pow(varianceMemory, float64(step))) / (1 - math.Pow(meanMemory, float64(step))))
	keep := float32(1 - rate*decay)
	update := func(weights, slopes, means, variances layer, columns int) {
		for i := range weights {
			w, mean, variance := &weights[i], &means[i], &variances[i]
			for j, slope := range slopes[i][:columns] {
				// Adding tiny keeps unused weights' moments out of the slow subnormal range.
				mean[j] = meanMemory*mean[j] + (1-meanMemory)*slope + tiny
				variance[j] = varianceMemory*variance[j] + (1-varianceMemory)*slope*slope + tiny
				w[j] = keep*w[j] - size*mean[j]/float32(math.Sqrt(float64(variance[j])))
			}
		}
		clear(slopes)
	}
	update(t.net.first, t.slope.first, t.mean.first, t.variance.first, width)
	update(t.net.second, t.slope.second, t.mean.second, t.variance.second, width)
	update(t.net.last, t.slope.last, t.mean.last, t.variance.last, Outputs)
	t.transpose()
}
