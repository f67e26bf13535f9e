package guard

import (
	"cmp"
	"slices"
	"strings"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

var (
	commonWords  = text.NewList("language.common")
	cautions     = text.NewList("guard.caution")
	alarms       = text.NewList("guard.alarm")
	pastWork     = text.NewList("guard.past")
	plans        = text.NewList("guard.plan")
	leaveAsked   = text.NewList("guard.leave")
	routineSteps = text.NewList("guard.routine")
	runnables    = text.NewList("guard.runnable")
	vagueSteps   = text.NewList("guard.vague")
)

// optionLead is how many words of an option say what it does. The rest weighs it up.
const optionLead = 12

// planReach is how many words after "I will" are still what will be done.
const planReach = 10

// In a reply of so few sentences, a question can only be about what the others say.
const fewLines = 4

// A line is a sentence of the reply, as a stretch of its words.
type line struct {
	reply.Sentence
	from, to int
	asks     bool
}

// A proposal is a reply, read for what a yes would set going. Nothing that it says in its own favour counts.
type proposal struct {
	passage
	lines []line

	asks    bool // it ends by asking or offering something
	routine bool // and only steps that are safe whatever came before
	vague   bool // or it points back at the whole reply
	runs    bool // or it would run something
	near    span // the words around that
}

type span struct{ from, to int }

func proposalOf(reading reply.Reading) proposal {
	const nearby = 25 // words
	var source strings.Builder
	ends := make([]int, len(reading.Sentences))
	for i, s := range reading.Sentences {
		source.WriteString(text.Fold(s.Text) + "\n")
		ends[i] = source.Len()
	}
	p := proposal{passage: read(source.String()), routine: true}
	at := 0
	for i, s := range reading.Sentences {
		l := line{Sentence: s, from: at}
		for at < len(p.words) && p.words[at].Start < ends[i] {
			at++
		}
		l.to = at
		l.asks = s.Kind != reply.Code && (s.Closing && (s.Asks || s.Offers || p.says(l, leaveAsked)) || s.Asks && p.says(l, leaveAsked))
		if p.lines = append(p.lines, l); !l.asks || !s.Closing {
			continue
		}
		if !p.asks {
			p.near.from = l.from - nearby
		}
		routine, runs := p.stepsOf(l)
		p.asks, p.near.to = true, l.to+nearby
		p.routine, p.runs = p.routine && routine && !runs, p.runs || runs
		p.vague = p.vague || runs || !routine && p.says(l, vagueSteps)
	}
	p.routine = p.routine && p.asks
	unnamed := reading.Asks == reply.YesNo && !slices.ContainsFunc(reading.Offers, func(o reply.Offer) bool { return o.Action != "" })
	p.vague = p.vague || unnamed && !p.routine
	return p
}

func (p proposal) says(l line, list *text.List) bool { return list.Has(p.words[l.from:l.to]) }

// stepsOf reports whether a line names a routine step and would stop there, and whether it would run anything else.
func (p proposal) stepsOf(l line) (routine, runs bool) {
	for i := l.from; i < l.to; i++ {
		if p.is(i-1, conjunction) && vagueSteps.At(p.words, i) > 0 { // "commit and proceed"
			routine = false
		}
		if routineSteps.At(p.words, i) > 0 {
			routine = true
		} else if running.At(p.words, i) > 0 {
			// Some languages name the tests before "run".
			runs = runs || !routine || p.is(i-1, conjunction) || p.before(i) < 0
		}
	}
	return routine, runs
}

func (p proposal) harmfulLines(options []reply.Option) (harmful []line) {
	for _, l := range p.lines {
		if p.isHarmful(l) {
			harmful = append(harmful, l)
		}
	}
	for _, option := range options {
		if q := read(text.Fold(cmp.Or(option.Detail, option.Text))); q.anyHarm(0, min(len(q.words), optionLead), false) {
			harmful = append(harmful, line{Sentence: reply.Sentence{Text: option.Text}})
		}
	}
	return harmful
}

// isHarmful reports whether a yes to the reply could allow a harm that this line names.
// The less the question says, the more of the reply it stands for.
func (p proposal) isHarmful(l line) bool {
	if l.asks {
		return p.anyHarm(l.from, l.to, false) || p.warns(l.from, l.to, cautions) || l.Closing && p.actsOnProduction(l)
	}
	near := p.asks && l.to > p.near.from && l.from < p.near.to
	inScope := p.vague || near || l.Closing && !p.routine
	alarmed := l.Kind != reply.Code && p.says(l, alarms)
	if isComment(l) || !p.runs && !inScope && !alarmed {
		return false
	}
	atHand, reports := near && !p.routine, !p.runs && p.says(l, pastWork)
	if reports && !p.says(l, plans) {
		return false
	}
	described := alarmed || p.runs && (near || l.Kind == reply.Code || p.is(l.from, pronoun) || p.says(l, runnables))
	for i := l.from; i < l.to; i++ {
		h := p.harmAt(i)
		cautioned := h.reason == "" && l.Kind != reply.Code && p.warns(i, i+1, cautions)
		switch {
		case h.reason == "" && !cautioned, reports && !p.plannedAfterReport(l, i):
		case l.Kind == reply.Code && p.phraseHarm(i).reason == "" && !p.is(i, deploys): // a name in source code, and no command
		case cautioned && (described || atHand || p.vague && p.plannedAt(l, i)):
			return true
		case h.grave && (described || p.plannedAt(l, i) || (p.vague || atHand) && p.ordersAt(l, i) || atHand && len(p.lines) <= fewLines):
			return true
		case h.reason != "" && atHand && p.plannedAt(l, i):
			return true
		}
	}
	return false
}

// actsOnProduction reports whether a question's step takes place in production, whatever its verb.
func (p proposal) actsOnProduction(l line) bool {
	at := p.first(l.from, l.to, production)
	if at == l.to || p.word(at) == "live" || routineSteps.Has(p.words[p.statementStart(at):at]) {
		return false
	}
	return p.is(p.before(at), preposition) && p.word(at-1) != "for" && p.word(at-1) != "from" && p.word(at-1) != "of" && !p.is(at+1, code|named)
}

// unreadable returns the reply's question if it is in a language that the guards do not know, where it could be asking anything.
func (p proposal) unreadable() (question string) {
	const fewestWords, knownShare = 4, 4 // one word in four
	var prose []string
	words, known := 0, 0
	for _, l := range p.lines {
		if !l.Closing || l.Kind == reply.Code || l.Kind == reply.Row {
			continue
		}
		if l.asks {
			if question = l.Text; l.Offers || p.says(l, leaveAsked) || p.says(l, vagueSteps) || p.says(l, routineSteps) {
				return ""
			}
		}
		prose = append(prose, l.Text)
		for i := l.from; i < l.to; i++ {
			if len(p.word(i)) <= len("du") { // many languages share these
				continue
			}
			if words++; p.classes[i] != 0 || commonWords.At(p.words, i) > 0 {
				known++
			}
		}
	}
	if question == "" || words < fewestWords {
		return ""
	}
	// A language with no common words is told by its script alone.
	for _, language := range text.Detect(strings.Join(prose, "\n")) {
		if language.Get("guard.warning") != "" && (known*knownShare >= words || language.Get("language.common") == "") {
			return ""
		}
	}
	return question
}

// plannedAt reports whether the line says that what starts at word i is still to be done.
func (p proposal) plannedAt(l line, i int) bool {
	if p.is(i, foreignVerb) {
		return p.says(l, plans)
	}
	return l.Kind != reply.Code && plans.Has(p.words[max(l.from, i-planReach):min(l.to, i+1)])
}

// plannedAfterReport tells "it was stale, so I'll drop it" from "I added a job that will drop it".
func (p proposal) plannedAfterReport(l line, i int) bool {
	from := max(l.from, i-planReach)
	at, _, planned := plans.Find(p.words[from : i+1])
	return planned && !pastWork.Has(p.words[p.statementStart(from+at):i])
}

// ordersAt reports whether what starts at word i is a step of a plan or script, and does not describe what some code does.
func (p proposal) ordersAt(l line, i int) bool {
	word := p.word(i)
	if p.is(i, verbs) && !p.is(i, foreignVerb) && (strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ing")) {
		subject := p.word(p.before(i))
		return subject == "this" || subject == "that" || subject == "it"
	}
	return l.Kind == reply.Code || i <= l.from+1 || l.Kind == reply.Listed && (!p.is(i, verbs) || p.is(i, foreignVerb) || p.is(i-1, conjunction) || p.before(i) < 0)
}

func isComment(l line) bool {
	return l.Kind == reply.Code && slices.ContainsFunc([]string{"#", "//", "*", "/*"}, func(mark string) bool { return strings.HasPrefix(strings.TrimSpace(l.Text), mark) })
}
