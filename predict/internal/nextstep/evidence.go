package nextstep

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync"

	"predict-lsp/context/reply"
	"predict-lsp/predict/internal/cue"
)

// evidence is what speaks for or against one guess, by name. A new name weighs nothing until the next fit.
type evidence map[string]float64

func (e evidence) flag(name string, holds bool) {
	if holds {
		e[name] = 1
	}
}

// itsMoment says that the reply is of the very kind that calls for a guess, where habit may count for more.
const itsMoment = "its-moment"

// AllItSays says that a short reply names this step, or this failure, and asks nothing.
const AllItSays = "all-it-says"

// Weights are a logistic model. Each name has a weight for each kind of guess, and one under Any that all kinds share.
type Weights map[Kind]map[string]float64

// Any holds the weights that all kinds share.
const Any Kind = "any"

//go:embed weights.json
var shippedWeights []byte

var shipped = sync.OnceValue(func() Weights {
	var weights Weights
	if err := json.Unmarshal(shippedWeights, &weights); err != nil {
		panic(fmt.Sprintf("the weights built into this program are damaged: %v", err))
	}
	return weights
})

// Chance returns the probability of a guess of some kind, given the evidence.
func (w Weights) Chance(kind Kind, evidence map[string]float64) float64 {
	const grain = 1 << 20 // a sum of whole numbers is the same in any order
	var sum int64
	for name, value := range evidence {
		sum += int64(grain * value * (w[Any][name] + w[kind][name]))
	}
	return 1 / (1 + math.Exp(-float64(sum)/grain))
}

// weigh adds to each guess's own evidence that of the moment, and of the person's habits.
func (g *gathering) weigh() {
	moment := g.momentEvidence()
	for _, guess := range g.guesses {
		for name, value := range moment {
			guess.evidence[name] = value
		}
		if guess.usual != nil {
			g.person.weigh(guess)
		}
	}
}

func (g *gathering) momentEvidence() evidence {
	r, w, e := &g.Reading, &g.work, evidence{"bias": 1}
	e.flag("asks-"+r.Asks.String(), true)
	e.flag("first-prompt", g.cue.Is(cue.FirstPrompt))
	e.flag("no-reply", g.cue.Is(cue.NoReply))
	e.flag("brief-reply", g.cue.Is(cue.Brief))
	e.flag("long-reply", g.cue.Is(cue.Lengthy))
	e.flag("cut-short", r.CutShort)
	e.flag("proposes", r.Proposes)
	e.flag("failure", len(r.Failures) > 0)
	e.flag("names-a-step", len(r.Steps) > 0)
	e.flag("edited", r.Done.Has(reply.Edit))
	e.flag("edited-files", len(g.Turns) > 0 && len(g.Turns[len(g.Turns)-1].Files) > 0)
	e.flag("tested", r.Done.Has(reply.Test))
	e.flag("untested", r.Pending.Has(reply.Test))
	e.flag("committed", w.unpushed)
	e.flag("pushed", r.Done.Has(reply.Push))
	e.flag("uncommitted-edits", w.edits > 0)
	e.flag("many-edits", w.edits > 2)
	e.flag("after-a-question", w.previous.asks)
	e.flag("after-assent", w.previous.assents())
	e.flag("after-continue", w.previous.goesOn)
	e.flag("after-a-pick", w.previous.picks)
	e.flag("after-a-command", w.previous.command != 0)
	e.flag("after-commit", w.previous.acts&commit != 0)
	e.flag("after-push", w.previous.acts&(push|pullRequest) != 0)
	e.flag("after-fix", w.previous.first&(fix|implement) != 0)
	e.flag("after-a-long-prompt", w.previous.words > 30)
	e.flag("ends-in-code", len(r.Sentences) > 0 && r.Sentences[len(r.Sentences)-1].Kind == reply.Code)
	e.flag("ends-in-a-colon", strings.HasSuffix(g.lastSentence(), ":"))
	e.flag("edited-and-tested", r.Done.Has(reply.Edit) && r.Done.Has(reply.Test) && !r.CutShort)
	e.flag("asked-to-commit-already", w.asked&commit != 0)
	e.flag("first-reply", len(g.Turns) <= 2)

	var terse float64
	for _, past := range g.person.past {
		terse += past.like.ever * when(past.words <= 5)
	}
	const usualShare, doubt = 0.3, 8
	// A habit's evidence grows with the history behind it, and these let the fit allow for that.
	for name, total := range map[string]float64{"known": g.person.total.ever / 10, "known-in-situation": g.person.total.situation / 3} {
		e[name] = total / (total + 1)
	}
	e["terse-person"] = math.Log((terse + doubt*usualShare) / (g.person.total.ever + doubt) / usualShare)
	return e
}

// weigh compares how often the person has done what a guess does with how often anyone does. With no history it adds nothing.
func (p *person) weigh(guess Guess) {
	var did likeness
	for i := range p.past {
		if guess.usual(p.past[i].gist) {
			did.add(&p.past[i].like)
		}
	}
	const anyone = 0.03
	rate := func(hits, total, usual, doubt float64) float64 { return (hits + doubt*usual) / (total + doubt) }
	own := rate(did.ever, p.total.ever, anyone, 10)
	guess.evidence["habit"] = math.Log(own / anyone)
	for name, by := range map[string][2]float64{
		"habit-lately":              {did.lately, p.total.lately},
		"habit-here":                {did.here, p.total.here},
		"habit-in-situation":        {did.situation, p.total.situation},
		"habit-after-like-reply":    {did.kinds, p.total.kinds},
		"habit-after-like-ending":   {did.ending, p.total.ending},
		"habit-after-same-prompt":   {did.samePrevious, p.total.samePrevious},
		"habit-after-alike-opening": {did.previousOpenedAlike, p.total.previousOpenedAlike},
	} {
		guess.evidence[name] = math.Log(rate(by[0], by[1], own, 3) / own)
	}
	if guess.evidence[itsMoment] > 0 {
		guess.evidence["habit-at-its-moment"] = guess.evidence["habit"] + guess.evidence["habit-in-situation"]
	}
}

// An Example is one guess, and whether it had the effect of the prompt that was sent.
type Example struct {
	Kind     Kind
	Text     string
	Evidence map[string]float64
	Hit      bool
}

// Examples returns every guess of a moment, for fitting.
func (p *Predictor) Examples(m Moment, sent string) []Example {
	var examples []Example
	did := effectOf(&m.Reading, sent)
	for _, g := range p.gather(m) {
		examples = append(examples, Example{g.Kind, g.Text, g.evidence, g.effect.matches(&m.Reading, did)})
	}
	return examples
}
