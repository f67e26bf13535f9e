package rank

import "slices"

// trust is how many outcomes a first guess is worth, so that a few unlucky ones move it little.
const trust = 20

// An Agreement is how many of a round's samples proposed a candidate.
type Agreement struct{ Votes, Samples int }

// A Tally counts suggestions and those that were right.
type Tally struct{ Shown, Right int }

// Calibration turns evidence into probabilities for one person. The zero value is a fresh install's.
type Calibration struct {
	Agreements map[Agreement]Tally
	Local      Curve
}

// Probability starts at 0.25, 0.5 and 0.75 for one, two and three of three, and follows the outcomes from there.
func (c Calibration) Probability(a Agreement) float64 {
	first := float64(a.Votes) / float64(a.Samples+1)
	tally := c.Agreements[a]
	return (float64(tally.Right) + trust*first) / float64(tally.Shown+trust)
}

// Count takes in one more outcome.
func (c *Calibration) Count(a Agreement, right bool) {
	if c.Agreements == nil {
		c.Agreements = map[Agreement]Tally{}
	}
	tally := c.Agreements[a]
	if tally.Shown++; right {
		tally.Right++
	}
	c.Agreements[a] = tally
}

// Ceiling is the highest probability that a round of that many samples can give, if the model states at most stated.
func (c Calibration) Ceiling(samples int, stated float64) (highest float64) {
	if stated > 0 {
		highest = c.personal(Shipped().Stated.At(stated))
	}
	for votes := 1; votes <= samples; votes++ {
		highest = max(highest, c.Probability(Agreement{votes, samples}))
	}
	return highest
}

// A Curve gives the real hit rate at evenly spaced probabilities from 0 to 1. An empty one changes nothing.
type Curve []float64

// Apply corrects a probability.
func (c Curve) Apply(p float64) float64 {
	if len(c) < 2 {
		return p
	}
	knot, share := between(p, len(c))
	return c[knot]*(1-share) + c[knot+1]*share
}

// between returns the knot at or below p, and how far p is towards the next.
func between(p float64, knots int) (int, float64) {
	at := min(max(p, 0), 1) * float64(knots-1)
	knot := min(int(at), knots-2)
	return knot, at - float64(knot)
}

// A Trial is a suggestion's probability before correction, and whether it was right.
type Trial struct {
	P     float64
	Right bool
}

// Fit returns a rising curve through the trials, which stays near the diagonal where they are few.
func Fit(trials []Trial) Curve {
	const knots = 11
	var surprise, weight [knots]float64
	for _, trial := range trials {
		miss := -trial.P
		if trial.Right {
			miss++
		}
		knot, share := between(trial.P, knots)
		surprise[knot], weight[knot] = surprise[knot]+miss*(1-share), weight[knot]+1-share
		surprise[knot+1], weight[knot+1] = surprise[knot+1]+miss*share, weight[knot+1]+share
	}
	type pool struct {
		rate, weight float64
		knots        int
	}
	var pools []pool
	for i := range knots {
		p := pool{min(max(float64(i)/(knots-1)+surprise[i]/(weight[i]+trust), 0), 1), weight[i] + 1, 1}
		for len(pools) > 0 && pools[len(pools)-1].rate > p.rate {
			last := pools[len(pools)-1]
			total := last.weight + p.weight
			p, pools = pool{(last.rate*last.weight + p.rate*p.weight) / total, total, last.knots + p.knots}, pools[:len(pools)-1]
		}
		pools = append(pools, p)
	}
	var curve Curve
	for _, p := range pools {
		curve = append(curve, slices.Repeat([]float64{p.rate}, p.knots)...)
	}
	return curve
}
