package main

import (
	"slices"
	"unicode/utf8"
	"unsafe"

	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/neural"
)

// What the judge is taught to value, in keystrokes.
const (
	wrongCost  = 1.8 // a suggestion that is not taken
	rightBonus = 1.0 // one that is
)

// A lesson is how a judge is trained.
type lesson struct {
	from        *local.Judge // the one to train further; nil for a new one
	phraseBonus float32      // what each character saved by a phrase is worth, beyond the keystroke itself
	schedule    neural.Schedule
}

const judgeRounds = 3

// A retyping is one prompt with everything that could have been shown at each byte.
type retyping struct {
	person  *person
	prompt  string
	options [][]local.Option
	ratings [][]local.Rating
	shown   []string
}

// typings retypes the sampled prompts, or with help the recorded ones.
func (f *fitter) typings(helped bool) []*retyping {
	return collect(f.people, func(p *person) (found []*retyping) {
		p.replay(f.stranger(p), p.wanted(helped), func(m moment) {
			n := len(m.prompt)
			t := &retyping{p, m.prompt, make([][]local.Option, n), make([][]local.Rating, n), make([]string, n)}
			for at := range m.keys {
				t.options[at] = slices.Clone(m.model.Options(m.view, m.prompt[:at], p.outlook(helped, m.n, at)))
			}
			found = append(found, t)
		})
		return found
	})
}

// choose settles what is shown at each byte but the first.
func (t *retyping) choose(priority func(at, option int) float32) {
	for at := 1; at < len(t.prompt); at++ {
		t.shown[at] = ""
		var best float32
		for i := range t.options[at] {
			if p := priority(at, i); p > best {
				t.shown[at], best = t.options[at][i].Ghost, p
			}
		}
	}
}

func (t *retyping) rate(judge *local.Judge) {
	for at, options := range t.options {
		t.ratings[at] = t.ratings[at][:0]
		for i := range options {
			t.ratings[at] = append(t.ratings[at], options[i].Rate(judge))
		}
	}
}

func (l lesson) reward(ghost, rest string) float32 {
	switch length := float32(utf8.RuneCountInString(ghost)); {
	case ghost == "":
		return 0
	case !accepts(ghost, rest):
		return -wrongCost
	case length >= local.PhraseLength:
		return rightBonus + (length-1)*(1+l.phraseBonus)
	default:
		return rightBonus + length - 1
	}
}

// A verdict is what came of showing one option, against showing nothing for one more key.
type verdict struct {
	taken     bool
	advantage float32
}

// verdicts plays each option forward to the end of the prompt, with later choices as they stand.
func (t *retyping) verdicts(l lesson, visit func(o *local.Option, v verdict)) {
	future := make([]float32, len(t.prompt)+1)
	value := func(ghost string, at int) float32 {
		return l.reward(ghost, t.prompt[at:]) + future[at+resumes(ghost, t.prompt[at:])]
	}
	for at := len(t.prompt) - 1; at >= 0; at-- {
		if utf8.RuneStart(t.prompt[at]) {
			future[at] = value(t.shown[at], at)
		}
	}
	for at := 0; at < len(t.prompt); at += resumes(t.shown[at], t.prompt[at:]) {
		for i := range t.options[at] {
			o := &t.options[at][i]
			visit(o, verdict{accepts(o.Ghost, t.prompt[at:]), value(o.Ghost, at) - value("", at)})
		}
	}
}

// play makes the choices that the ratings lead to, and scores them.
func play(typings []*retyping, bar local.Bar) figures {
	var scores []score
	var last *person
	for _, t := range typings {
		t.choose(func(at, i int) float32 { return t.ratings[at][i].Priority(bar) })
		if !t.person.counts() {
			continue
		}
		if t.person != last {
			scores, last = append(scores, score{}), t.person
		}
		scores[len(scores)-1].retype(t.prompt, func(at int) string { return t.shown[at] })
	}
	return summarise(scores)
}

// fitJudge is policy iteration: each round learns what options were worth under the last round's choices.
func fitJudge(typings []*retyping, l lesson) (judge local.Judge) {
	for _, t := range typings {
		t.choose(func(at, i int) float32 { return t.options[at][i].RoughWorth() })
	}
	var groups []neural.Group[struct{}, local.OptionInputs]
	var verdicts []verdict
	loss := func(group int, outputs [][neural.Outputs]float32) { outputs[0] = verdicts[group].slope(outputs[0]) }
	for range judgeRounds {
		// Earlier rounds' verdicts are kept, which stops the choices from swinging back and forth.
		for _, t := range typings {
			t.verdicts(l, func(o *local.Option, v verdict) {
				groups = append(groups, neural.Group[struct{}, local.OptionInputs]{Rows: unsafe.Slice(&o.Inputs, 1)})
				verdicts = append(verdicts, v)
			})
		}
		if l.from == nil {
			judge = neural.Train(groups, loss, l.schedule)
		} else {
			judge = l.from.Tuned(groups, loss, l.schedule)
		}
		for _, t := range typings {
			t.rate(&judge)
		}
		play(typings, local.Bar{})
	}
	return judge
}

func (v verdict) slope(out [neural.Outputs]float32) (slope [neural.Outputs]float32) {
	const steepest = 4 // so that one long prompt does not throw the weights
	which := local.OutLoss
	if v.taken {
		which = local.OutGain
	}
	slope[local.OutTaken] = neural.Sigmoid(out[local.OutTaken]) - oneIf(v.taken)
	slope[which] = max(-steepest, min(steepest, out[which]-v.advantage/local.WorthUnit)) / 2
	return slope
}

// cautionFor finds the caution at which that percent of suggestions are taken.
func cautionFor(typings []*retyping, least float32, right float64) float32 {
	low, high := float32(-2), float32(10)
	for high-low > 0.03 {
		if middle := (low + high) / 2; play(typings, local.Bar{Caution: middle, Least: least}).right < right {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
