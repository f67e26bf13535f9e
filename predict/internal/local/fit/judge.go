package main

import (
	"unicode/utf8"

	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/local/neural"
)

// What the judge is taught to value, in keystrokes.
const (
	wrongCost   = 1.8 // a suggestion that is not taken
	rightBonus  = 1.0 // one that is
	phraseBonus = 0.5 // each character saved by a phrase, beyond the keystroke itself
)

const (
	rightTarget = 57 // percent of suggestions taken, at normal eagerness
	judgeRounds = 3
)

// A typing is one prompt with everything that could have been shown at each byte.
type typing struct {
	person  *person
	prompt  string
	options [][]local.Option
	ratings [][]local.Rating
	shown   []string
}

func (f *fitter) typings() []*typing {
	return collect(f.people, func(p *person) (found []*typing) {
		p.replay(f.stranger(p, f.fitted), func(m *local.Model, view *local.View, prompt string) {
			n := len(prompt)
			t := &typing{p, prompt, make([][]local.Option, n), make([][]local.Rating, n), make([]string, n)}
			for at := range prompt {
				if at > 0 {
					t.options[at] = m.Options(view, prompt[:at])
				} else if guesses := m.Predict(view, "", local.Normal); len(guesses) > 0 {
					t.shown[0] = guesses[0].Text
				}
			}
			found = append(found, t)
		})
		return found
	})
}

// choose settles what is shown at each byte but the first.
func (t *typing) choose(priority func(at, option int) float32) {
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

func (t *typing) rate(judge neural.Net) {
	for at, options := range t.options {
		t.ratings[at] = t.ratings[at][:0]
		for i := range options {
			t.ratings[at] = append(t.ratings[at], options[i].Rate(judge))
		}
	}
}

func reward(ghost, rest string) float32 {
	switch length := float32(utf8.RuneCountInString(ghost)); {
	case ghost == "":
		return 0
	case !accepts(ghost, rest):
		return -wrongCost
	case length >= local.PhraseLength:
		return rightBonus + (length-1)*(1+phraseBonus)
	default:
		return rightBonus + length - 1
	}
}

// A verdict is what came of showing one option, against showing nothing for one more key.
type verdict struct {
	taken             bool
	advantage, weight float32
}

// verdicts plays each option forward to the end of the prompt, with later choices as they stand.
func (t *typing) verdicts(visit func(o *local.Option, v verdict)) {
	future := make([]float32, len(t.prompt)+1)
	value := func(ghost string, at int) float32 {
		return reward(ghost, t.prompt[at:]) + future[at+resumes(ghost, t.prompt[at:])]
	}
	for at := len(t.prompt) - 1; at >= 0; at-- {
		if utf8.RuneStart(t.prompt[at]) {
			future[at] = value(t.shown[at], at)
		}
	}
	for at := 0; at < len(t.prompt); at += resumes(t.shown[at], t.prompt[at:]) {
		for i := range t.options[at] {
			o := &t.options[at][i]
			visit(o, verdict{accepts(o.Ghost, t.prompt[at:]), value(o.Ghost, at) - value("", at), t.person.weight()})
		}
	}
}

// play makes the choices that the ratings lead to, and scores them.
func play(typings []*typing, caution float32) figures {
	var scores []score
	var last *person
	for _, t := range typings {
		t.choose(func(at, i int) float32 { return t.ratings[at][i].Priority(caution) })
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
func (f *fitter) fitJudge(typings []*typing) figures {
	for _, t := range typings {
		t.choose(func(at, i int) float32 {
			o := &t.options[at][i]
			return (o.Inputs[local.InChance] - 0.45) * o.Inputs[local.InCovered] * float32(len(o.Ghost))
		})
	}
	var groups []neural.Group
	var verdicts []verdict
	for range judgeRounds {
		// Earlier rounds' verdicts are kept, which stops the choices from swinging back and forth.
		for _, t := range typings {
			t.verdicts(func(o *local.Option, v verdict) {
				groups, verdicts = append(groups, neural.Group{Rows: o.Inputs[:]}), append(verdicts, v)
			})
		}
		f.fitted.Judge = trainJudge(groups, verdicts)
		for _, t := range typings {
			t.rate(f.fitted.Judge)
		}
		play(typings, 0)
	}
	for low, high := float32(-1), float32(7); high-low > 0.05; {
		if f.fitted.Caution = (low + high) / 2; play(typings, f.fitted.Caution).right < rightTarget {
			low = f.fitted.Caution
		} else {
			high = f.fitted.Caution
		}
	}
	return play(typings, f.fitted.Caution)
}

func trainJudge(groups []neural.Group, verdicts []verdict) neural.Net {
	const steepest = 4 // so that one long prompt does not throw the weights
	return neural.Train(groups, local.OptionInputs, func(group int, outputs [][neural.Outputs]float32) {
		v, out := verdicts[group], outputs[0]
		which := local.OutLoss
		if v.taken {
			which = local.OutGain
		}
		outputs[0] = [neural.Outputs]float32{local.OutTaken: v.weight * (neural.Sigmoid(out[local.OutTaken]) - oneIf(v.taken))}
		outputs[0][which] = v.weight * max(-steepest, min(steepest, out[which]-v.advantage/local.WorthUnit)) / 2
	}, neural.Schedule{Epochs: 2, Batch: 256, Rate: 0.006, Decay: 0.02})
}
