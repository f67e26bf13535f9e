package nextstep

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
)

// A person is how someone has prompted lately, seen from one moment.
type person struct {
	past     []precedent // newest first
	total    likeness
	yes      string // their usual word of agreement, if they have one
	capitals bool   // they start prompts with a capital
}

type precedent struct {
	*candidate.Past
	gist
	like likeness
}

// A likeness is how much an earlier prompt counts, by each of the ways in which its moment can be like the present one.
type likeness struct {
	ever, lately, here                float64
	situation, kinds, ending          float64
	samePrevious, previousOpenedAlike float64
}

func (l *likeness) add(other *likeness) {
	l.ever, l.lately, l.here = l.ever+other.ever, l.lately+other.lately, l.here+other.here
	l.situation, l.kinds, l.ending = l.situation+other.situation, l.kinds+other.kinds, l.ending+other.ending
	l.samePrevious, l.previousOpenedAlike = l.samePrevious+other.samePrevious, l.previousOpenedAlike+other.previousOpenedAlike
}

func fade(age int, halfLife float64) float64 { return 1 / (1 + float64(age)/halfLife) }

func when(holds bool) float64 { return float64(count(holds)) }

// gistOf remembers, since each turn brings the same earlier prompts.
func (p *Predictor) gistOf(prompt string) gist {
	const mostKept = 2048
	key := hashOf(prompt)
	g, known := p.gists[key]
	if !known {
		if len(p.gists) == mostKept {
			clear(p.gists)
		}
		g = gistOf(prompt)
		p.gists[key] = g
	}
	return g
}

// personOf returns a value that lasts until the next call.
func (p *Predictor) personOf(m Moment, now cue.Cue) person {
	p.past = slices.Grow(p.past[:0], len(m.Past))[:len(m.Past)]
	who := person{past: p.past}
	var capitals, letters float64
	yeses, situation := tally{}, now.Situation()
	for age := range m.Past {
		past := &m.Past[age]
		g, slow, ending := p.gistOf(past.Text), fade(age, 100), float64(now.Likeness(past.Cue))
		like := likeness{
			ever: slow, lately: fade(age*age, 60), here: when(past.Here) * fade(age, 20),
			situation: slow * when(past.Cue.Situation() == situation), kinds: slow * float64(now.Resemblance(past.Cue)), ending: ending * ending * ending * ending,
			samePrevious: slow * when(past.Followed.Same), previousOpenedAlike: slow * when(past.Followed.OpensAlike),
		}
		who.past[age] = precedent{past, g, like}
		who.total.add(&like)
		if g.yesEnd > 0 && past.Cue.Is(cue.Question) && g.assents() {
			yeses.add(past.Text[:g.yesEnd], slow)
		}
		if first := text.FirstRune(past.Text); unicode.IsUpper(first) || unicode.IsLower(first) {
			letters, capitals = letters+like.lately, capitals+like.lately*when(unicode.IsUpper(first))
		}
	}
	who.yes, who.capitals = yeses.best(), capitals > letters/2
	return who
}

// A tally weighs wordings.
type tally map[string]float64

func (t tally) add(wording string, weight float64) { t[wording] += weight }

func (t tally) best() (best string) {
	for wording, weight := range t {
		if weight > t[best] || weight == t[best] && wording < best {
			best = wording
		}
	}
	return best
}

func (p *person) cased(prompt string) string {
	if p.capitals {
		return text.Capitalize(prompt)
	}
	return prompt
}

// wordsFor returns the person's usual prompt of some kind, or "". A wording must fit any occasion, or have been used more than once.
func (p *person) wordsFor(wanted func(gist) bool) string {
	wordings := tally{}
	for _, past := range p.past {
		if wanted(past.gist) && (past.plain || past.Times > 2) && !past.goesFurther && !past.Foreign && (past.bare || !past.agrees) && !strings.Contains(past.Text, "\n") {
			wordings.add(past.Text, past.like.ever)
		}
	}
	return wordings.best()
}

// sendsTwice reports whether the person has ever followed the last prompt with itself.
func (p *person) sendsTwice(whole uint64) bool {
	return slices.ContainsFunc(p.past, func(past precedent) bool { return past.whole == whole && past.Followed.Same })
}

// habits adds the prompts that the person repeats, and the commands that they use.
func (g *gathering) habits() {
	const longestOnce, longestHabit, setPhrase, most = 40, 120, 3, 30 // bytes, bytes, times, guesses
	seen := map[uint64]bool{}
	for _, past := range g.person.past {
		prompt, whole, command := past.Text, past.whole, past.command
		switch {
		case seen[whole] || len(seen) >= most || past.Foreign || past.bare || past.picks || past.refuses:
		case past.Times < 2 && (command == 0 || len(prompt) > longestOnce), len(prompt) > longestHabit:
		case past.acts != 0 && past.plain && slices.ContainsFunc(g.guesses, func(chore Guess) bool { return chore.effect.acts == past.acts }):
		case whole == g.work.previous.whole && !g.person.sendsTwice(whole):
		case past.agrees && (past.Times < setPhrase || g.Reading.Asks != reply.YesNo):
		case utf8.RuneCountInString(prompt) < 3 || openers.Covers(text.Words(prompt)):
		default:
			seen[whole] = true
			e := g.add(Guess{Kind: Habit, Text: prompt, usual: func(other gist) bool { return other.whole == whole }})
			e.flag("command", command != 0)
			e.flag("once", past.Times < 2)
			e.flag("a-chore", past.acts&(commit|push|pullRequest) != 0)
			e.flag("last-sent", whole == g.work.previous.whole)
			e.flag("in-reply", slices.ContainsFunc(g.Reading.Sentences, func(s reply.Sentence) bool { return s.Closing && strings.Contains(s.Text, prompt) }))
			e["times"] = math.Log(float64(past.Times))
		}
	}
}
