// Package nextstep guesses the whole of the next prompt, before its first key. It needs no language model:
// it goes by the reading of the reply, the state of the work and the person's habits. It does no I/O.
package nextstep

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
)

// A Moment is all that a guess is made from.
type Moment struct {
	Turns   []chat.Turn
	Reading reply.Reading    // of the last turn, if it is a reply
	Past    []candidate.Past // newest first
	Repo    files.Repo       // the zero value if it is not known
	Changes []files.Change   // the most relevant first
}

// A Guess is a possible next prompt. No two of one moment have the same effect.
type Guess struct {
	Text    string
	P       float64 // the chance that the next prompt has its effect
	Kind    Kind
	Subject string // the reply's words for it, if it comes from the reply
	Label   string // the reply's number or letter for it

	order    string // what it asks for, without a yes or a label
	evidence evidence
	effect   effect
	usual    func(gist) bool // whether an earlier prompt did the same kind of thing
}

// A Kind says why a guess is made.
type Kind string

// The kinds that answer the reply,
const (
	Offer     Kind = "offer"
	Yes       Kind = "yes"
	Pick      Kind = "pick"
	Recommend Kind = "recommend"
	Word      Kind = "word"
	Command   Kind = "command"
	Phase     Kind = "phase"
	Step      Kind = "step"
	Finding   Kind = "finding"
	FixAll    Kind = "fix_all"
	Done      Kind = "done"
	Fix       Kind = "fix"
	Retry     Kind = "retry"
	Resolve   Kind = "resolve"
)

// and those that move the work on.
const (
	Continue        Kind = "continue"
	Implement       Kind = "implement"
	Test            Kind = "test"
	AddTests        Kind = "add_tests"
	Commit          Kind = "commit"
	CommitOtherwise Kind = "commit_otherwise" // with more, or less, than the person usually adds
	Push            Kind = "push"
	PullRequest     Kind = "pull_request"
	Merge           Kind = "merge"
	Habit           Kind = "habit"
)

// Answers reports whether guesses of this kind take up something that the reply says.
func (k Kind) Answers() bool {
	return slices.Contains([]Kind{Offer, Yes, Pick, Word, Command, Phase, Step, Finding, FixAll, Done, Fix, Retry, Resolve}, k)
}

// ShowFrom is the chance from which a guess is worth showing unasked, at normal eagerness.
const ShowFrom = 0.17

// A Predictor makes guesses. It is not safe for concurrent use.
type Predictor struct {
	weights Weights
	gists   map[uint64]gist // of past prompts, by a hash of their text
	past    []precedent     // room for a person's
}

// New returns a predictor with the shipped weights.
func New() *Predictor { return NewWith(nil) }

// NewWith returns a predictor with other weights.
func NewWith(weights Weights) *Predictor {
	return &Predictor{weights: weights, gists: map[uint64]gist{}}
}

// Guesses returns every guess, however unlikely, in the order in which to offer them.
func (p *Predictor) Guesses(m Moment) []Guess {
	guesses := p.scored(m)
	p.quieten(m, guesses)
	// Someone who asks for a long shot wants what the reply names, then a chore, and can type "continue" unaided.
	unsorted := slices.Clone(guesses)
	tier := func(g Guess) int {
		switch {
		case Worth(unsorted, g) >= ShowFrom:
			return 3
		case g.Kind.Answers() || g.Kind == Continue && m.Reading.CutShort:
			return 2
		}
		return count(g.Kind != Continue && g.Kind != Habit || g.P >= ShowFrom/2)
	}
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Or(tier(b)-tier(a), cmp.Compare(b.P, a.P)) })
	return withOptionsTogether(guesses)
}

// Worth returns the chance that showing g helps. An option comes with the others as its alternatives, so it helps if any is picked.
func Worth(guesses []Guess, g Guess) (chance float64) {
	if g.Kind != Pick {
		return g.P
	}
	for _, other := range guesses {
		chance += other.P * when(other.Kind == Pick)
	}
	return min(chance, 1)
}

// scored returns the likeliest guess of each effect, likeliest first.
func (p *Predictor) scored(m Moment) []Guess {
	if p.weights == nil {
		p.weights = shipped()
	}
	all := p.gather(m)
	for i := range all {
		all[i].P = p.weights.Chance(all[i].Kind, all[i].evidence)
	}
	slices.SortStableFunc(all, func(a, b Guess) int { return cmp.Compare(b.P, a.P) })
	var distinct []Guess
	for _, g := range all {
		at := slices.IndexFunc(distinct, func(kept Guess) bool { return kept.repeats(g, &m.Reading) })
		if at < 0 {
			distinct = append(distinct, g)
		} else if kept := &distinct[at]; g.Kind.Answers() && !kept.Kind.Answers() && kept.effect.command == 0 && !kept.isSetPhrase() || g.Kind == Word {
			g.P = kept.P // as likely, and it says what it does
			*kept = g
		}
	}
	return distinct
}

// repeats reports whether offering both would be offering one thing twice.
func (g Guess) repeats(other Guess, r *reply.Reading) bool {
	a, b := g.effect, other.effect
	switch {
	case a.whole == b.whole:
		return true
	case g.Kind == other.Kind && g.Kind != Habit:
		return false
	case g.Kind == Habit && other.Kind == Habit && !a.accepts:
		return false
	}
	return a.matches(r, b) && (a.accepts || b.matches(r, a))
}

// isSetPhrase reports whether the guess is how this person agrees, word for word, as in "yes, and run them".
func (g Guess) isSetPhrase() bool { return g.Kind == Habit && g.effect.agrees && !g.effect.bare }

// quieten keeps a guess from being shown a third time running when the person has twice sent something else.
// It goes by what would have been shown, so it needs no record, and holds for an editor that is opened anew for each prompt.
func (p *Predictor) quieten(m Moment, guesses []Guess) {
	const passes = 2
	var passed []int
	for i, g := range guesses {
		if g.P >= ShowFrom/2 {
			passed = append(passed, i)
		}
	}
	for range passes {
		if len(passed) == 0 {
			return
		}
		earlier, sent, ok := m.before()
		if !ok {
			return
		}
		then, did := p.scored(earlier), effectOf(&earlier.Reading, sent)
		passed = slices.DeleteFunc(passed, func(i int) bool {
			at := slices.IndexFunc(then, func(g Guess) bool { return g.effect.whole == guesses[i].effect.whole })
			return at < 0 || then[at].P < min(ShowFrom, guesses[i].P)*3/4 || then[at].effect.matches(&earlier.Reading, did)
		})
		m = earlier
	}
	for _, i := range passed {
		guesses[i].P = min(guesses[i].P/2, ShowFrom/3)
	}
}

// before returns the moment at which the last prompt was written, and that prompt.
func (m Moment) before() (earlier Moment, sent string, ok bool) {
	at := len(m.Turns) - 1
	for at >= 0 && m.Turns[at].Role != chat.User {
		at--
	}
	if at < 1 {
		return m, "", false
	}
	sent, m.Turns = m.Turns[at].Content, m.Turns[:at]
	m.Reading = reply.Last(m.Turns)
	if i := slices.IndexFunc(m.Past, func(p candidate.Past) bool { return p.Here }); i >= 0 && m.Past[i].Text == strings.TrimSpace(sent) {
		m.Past = slices.Delete(slices.Clone(m.Past), i, i+1)
	}
	return m, sent, true
}

// withOptionsTogether makes the other options the alternatives to a pick that comes first, behind the recommended one.
func withOptionsTogether(guesses []Guess) []Guess {
	if len(guesses) > 0 && guesses[0].Kind == Pick {
		slices.SortStableFunc(guesses, func(a, b Guess) int { return count(b.Kind == Pick) - count(a.Kind == Pick) })
	}
	return guesses
}

// A gathering is the guesses of one moment as they are being made.
type gathering struct {
	Moment
	person   person
	language *text.Language
	cue      cue.Cue
	work     work
	guesses  []Guess
}

func (p *Predictor) gather(m Moment) []Guess {
	g := gathering{Moment: m, cue: cue.Of(m.Turns), language: LanguageOf(m.Turns)}
	g.person, g.work = p.personOf(m, g.cue), p.workOf(m)
	g.answers()
	g.steps()
	g.chores()
	g.habits()
	g.weigh()
	return g.guesses
}

// LanguageOf returns the language in which to word a prompt after these turns.
func LanguageOf(turns []chat.Turn) *text.Language {
	const recent, enough = 8, 400 // turns and bytes
	said := map[chat.Role][]string{}
	for _, turn := range turns[max(0, len(turns)-recent):] {
		said[turn.Role] = append(said[turn.Role], text.Tail(turn.Content, enough))
	}
	return text.Spoken(said[chat.User], said[chat.Assistant])
}

// add keeps a guess unless it cannot be shown, or asks for what is done. It returns the evidence to fill in.
func (g *gathering) add(guess Guess) evidence {
	guess.Text, guess.order = strings.ReplaceAll(guess.Text, "`", ""), strings.ReplaceAll(guess.order, "`", "")
	guess.effect, guess.evidence = effectOf(&g.Reading, guess.Text), evidence{}
	needsMore := g.Reading.Asks == reply.Choice || g.Reading.Asks == reply.Open
	switch {
	case guess.Text == "" || utf8.RuneCountInString(guess.Text) > candidate.LongestGhost || strings.ContainsAny(guess.Text, "\r\n"):
	case needsMore && guess.effect.bare && guess.Kind != Word && guess.Kind != Pick:
	case guess.Kind != Offer && guess.Kind != Pick && g.work.rulesOut(guess.effect.acts):
	default:
		g.guesses = append(g.guesses, guess)
	}
	return guess.evidence
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
