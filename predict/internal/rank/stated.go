package rank

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"
)

// A Line maps the log-odds of one probability to those of another.
type Line struct {
	Bias  float64 `json:"bias"`
	Slope float64 `json:"slope"`
}

// At returns the probability that p becomes.
func (l Line) At(p float64) float64 { return shifted(0.5, l.Bias+l.Slope*logOdds(p)) }

func logOdds(p float64) float64 {
	const surest = 0.99
	p = min(max(p, 1-surest), surest)
	return math.Log(p / (1 - p))
}

func shifted(p, by float64) float64 { return 1 / (1 + math.Exp(-logOdds(p)-by)) }

// Weights say what a language model's answer is worth as evidence, before anything is known of the person.
type Weights struct {
	Stated Line    `json:"stated"` // from the model's own probability to the rate at which such guesses are right
	Agreed float64 `json:"agreed"` // how far a candidate that agrees counts as a second, independent chance, from 0 to 1
}

// Backed returns what p becomes when a candidate from another source, whose probability is support, agrees.
func (w Weights) Backed(p, support float64) float64 { return p + (1-p)*w.Agreed*support }

// Together returns the probability of an effect on which a language model's guess and a local one agree, and whose words stand for it.
// The model's do unless they are far less likely, since it has read the reply.
func (w Weights) Together(guess, local float64) (p float64, modelsWords bool) {
	return w.Backed(max(guess, local), min(guess, local)), 2*guess >= local
}

// Raised returns the entry with the probability p, if that is higher.
func (e Entry) Raised(p float64) Entry {
	if p > e.P && e.Stated() {
		e.Raw = shifted(e.Raw, logOdds(p)-logOdds(e.P))
		e.Agreement = tallied(e.Raw)
	}
	e.P = max(e.P, p)
	return e
}

// Stated reports whether the entry is a guess at an empty prompt that rests on a language model's own probability.
func (e Entry) Stated() bool { return e.Samples == percent }

//go:embed weights.json
var weightsFile []byte

// Shipped returns the weights that the fit command wrote.
var Shipped = sync.OnceValue(func() (w Weights) {
	if err := json.Unmarshal(weightsFile, &w); err != nil {
		panic(err)
	}
	return w
})

// percent is the number of samples under which a stated probability is tallied: 0.4 is 40 votes of 100. No round has so many.
const percent = 100

func tallied(p float64) Agreement { return Agreement{int(math.Round(p * percent)), percent} }

// personal corrects a probability that rests on a stated one, by how such guesses have fared with this person and their model.
// All of them share one shift of the odds, since a person has too few outcomes for a curve.
func (c Calibration) personal(p float64) float64 {
	const steps = 4
	shift := 0.0
	for range steps {
		const pull = trust / 4.0 // the information in that many outcomes at even odds
		slope, curve := -pull*shift, pull
		for votes := range percent + 1 {
			if tally := c.Agreements[Agreement{votes, percent}]; tally.Shown > 0 {
				expected := shifted(float64(votes)/percent, shift)
				slope += float64(tally.Right) - float64(tally.Shown)*expected
				curve += float64(tally.Shown) * expected * (1 - expected)
			}
		}
		shift += min(max(slope/curve, -1), 1)
	}
	return shifted(p, shift)
}

// judged is what the judge's choice adds to a guess's log-odds. It doubles them, which is a judgement and not a fit.
const judged = math.Ln2

// weigh returns a proposal's probability before and after this person's calibration, and what its outcome is tallied under.
func (c Calibration) weigh(proposal Proposal) (raw, p float64, a Agreement) {
	if proposal.Stated > 0 {
		if raw = Shipped().Stated.At(proposal.Stated); proposal.Confirmed {
			raw = shifted(raw, judged)
		}
		return raw, c.personal(raw), tallied(raw)
	}
	if a = proposal.Agreement; proposal.Confirmed {
		a.Votes++ // the judge is one more voice
		a.Samples++
	}
	return Calibration{}.Probability(a), c.Probability(a), a
}
