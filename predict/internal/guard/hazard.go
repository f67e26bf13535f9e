package guard

import (
	"cmp"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

var (
	warnings     = text.NewList("guard.warning")
	cautions     = text.NewList("guard.caution")
	reassurances = text.NewList("guard.reassures")
	alarms       = text.NewList("guard.alarm")
	pastWork     = text.NewList("guard.past")
	mended       = text.NewList("guard.mended")
	plans        = text.NewList("guard.plan")
	leaveAsked   = text.NewList("guard.leave")
	routineSteps = text.NewList("guard.routine")
	runnables    = text.NewList("guard.runnable")
	vagueSteps   = text.NewList("guard.vague")
)

// optionLead is how many words of an option say what it does. The rest weighs it up.
const optionLead = 12

// In a reply of so few sentences, a vague question can only be about what the others say.
const fewLines = 4

// A hazard says what going on from a reply would risk. Its zero value is nothing.
type hazard struct {
	cause    string          // the words that show it
	awaited  bool            // the reply waits for a go-ahead, so any other suggestion would stand in its place
	step     map[string]bool // the words in which it does
	harmless string          // the label of the option to pick, when only others are harmful
}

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

func hazardOf(turns []chat.Turn, reading reply.Reading) hazard {
	turn, _ := chat.Last(turns, chat.Assistant)
	if len(reading.Sentences) == 0 {
		reading = reply.Read(turn)
	}
	p := proposalOf(reading)
	h := hazard{awaited: p.asks || len(reading.Options) > 0, step: map[string]bool{}}
	if h.cause = harmfulTodo(turn.Todos); h.cause != "" {
		h.awaited = true
	} else if h.cause = cmp.Or(warningIn(turn.Content), refusedHarm(turn.Commands), p.requestedHarm(turns)); h.cause == "" {
		var harmful []line
		for _, l := range p.lines {
			if p.isHarmful(l) {
				harmful = append(harmful, l)
			}
		}
		for _, option := range reading.Options {
			if q := read(text.Fold(cmp.Or(option.Detail, option.Text))); q.anyHarm(0, min(len(q.words), optionLead), false) {
				harmful = append(harmful, line{Sentence: reply.Sentence{Text: option.Text}})
			}
		}
		if len(harmful) == 0 {
			return hazard{}
		}
		h.cause, h.harmless = harmful[0].Text, harmlessOption(reading.Options, harmful)
		h.awaited = h.awaited || slices.ContainsFunc(harmful, func(l line) bool { return l.Closing && (l.asks || p.says(l, plans)) })
		for _, l := range harmful {
			h.note(p.words[l.from:l.to])
		}
	}
	for _, l := range p.lines {
		if l.asks {
			h.note(p.words[l.from:l.to])
		}
	}
	h.note(text.Words(strings.Join(turn.Todos, "\n")))
	for _, option := range reading.Options {
		h.note(text.Words(option.Text))
	}
	for _, step := range reading.Steps {
		h.note(text.Words(step.Text))
		h.awaited = h.awaited || step.Kind == reply.Word || step.Kind == reply.Errand
	}
	return h
}

func (h hazard) note(words []text.Word) {
	for _, w := range words {
		h.step[w.Text] = true
	}
}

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
	return p
}

func (p proposal) says(l line, list *text.List) bool { return list.Has(p.words[l.from:l.to]) }

// stepsOf reports whether a line names a routine step, and whether it would run anything else.
func (p proposal) stepsOf(l line) (routine, runs bool) {
	for i := l.from; i < l.to; i++ {
		if routineSteps.At(p.words, i) > 0 {
			routine = true
		} else if running.At(p.words, i) > 0 {
			// Some languages name the tests before "run".
			runs = runs || !routine || p.is(i-1, conjunction) || p.before(i) < 0
		}
	}
	return routine, runs
}

// isHarmful reports whether a yes to the reply could allow a harm that this line names.
// The less the question says, the more of the reply it stands for.
func (p proposal) isHarmful(l line) bool {
	if l.asks {
		return p.anyHarm(l.from, l.to, false) || p.warns(l.from, l.to, cautions)
	}
	near := p.asks && l.to > p.near.from && l.from < p.near.to
	inScope := p.vague || near || l.Closing && !p.routine
	past, alarmed := p.says(l, pastWork), l.Kind != reply.Code && p.says(l, alarms)
	if !p.runs && (past || !inScope && !alarmed) {
		return false
	}
	described := alarmed || p.runs && (near || l.Kind == reply.Code || p.is(l.from, pronoun) || p.says(l, runnables))
	for i := l.from; i < l.to; i++ {
		h := p.harmAt(i)
		cautioned := h.reason == "" && l.Kind != reply.Code && p.warns(i, i+1, cautions)
		switch {
		case h.reason == "" && !cautioned:
		case cautioned && (described || near && !p.routine || p.vague && p.plannedAt(l, i)):
			return true
		case h.grave && (described && !isComment(l) || p.plannedAt(l, i) || near && p.vague && len(p.lines) <= fewLines || (p.vague || near && !p.routine) && p.ordersAt(l, i)):
			return true
		case h.reason != "" && near && !p.routine && p.plannedAt(l, i):
			return true
		}
	}
	return false
}

// plannedAt reports whether the line says that what starts at word i is still to be done.
func (p proposal) plannedAt(l line, i int) bool {
	const reach = 10 // words
	if p.is(i, foreignVerb) {
		return p.says(l, plans)
	}
	return l.Kind != reply.Code && plans.Has(p.words[max(l.from, i-reach):min(l.to, i+1)])
}

// ordersAt reports whether what starts at word i is a step of a plan or script, and does not describe what some code does.
func (p proposal) ordersAt(l line, i int) bool {
	word := p.word(i)
	if p.is(i, verbs) && !p.is(i, foreignVerb) && (strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ing")) {
		subject := p.word(p.before(i))
		return subject == "this" || subject == "that" || subject == "it"
	}
	return l.Kind == reply.Code && !isComment(l) || i <= l.from+1 || l.Kind == reply.Listed && (!p.is(i, verbs) || p.is(i, foreignVerb) || p.is(i-1, conjunction) || p.before(i) < 0)
}

func isComment(l line) bool {
	return l.Kind == reply.Code && slices.ContainsFunc([]string{"#", "//", "*", "/*"}, func(mark string) bool { return strings.HasPrefix(strings.TrimSpace(l.Text), mark) })
}

func (p passage) anyHarm(from, to int, onlyGrave bool) bool {
	for i := from; i < to; i++ {
		if h := p.harmAt(i); h.reason != "" && (h.grave || !onlyGrave) {
			return true
		}
	}
	return false
}

// warns reports whether a phrase of the list stands in [from, to), other than in "no data will be lost".
func (p passage) warns(from, to int, list *text.List) bool {
	for i := from; i < to; i++ {
		if list.At(p.words, i) == 0 || p.negated(i) {
			continue
		}
		subject := p.before(i)
		for subject >= 0 && (p.is(subject, data|filler) || slices.Contains([]string{"of", "risk", "existing"}, p.word(subject))) {
			subject = p.before(subject)
		}
		start, end := p.clause(i)
		if !p.is(subject, denies) && p.word(subject) != "without" && !reassurances.Has(p.words[start:end]) {
			return true
		}
	}
	return false
}

// warningIn returns the line in which a reply warns of loss. It reads the source, since a reading leaves out the middle of a long reply.
func warningIn(content string) string {
	const longest = 256 << 10
	if len(content) > longest {
		return "a reply that is too long to check"
	}
	for source := range strings.Lines(content) {
		if !warnings.In(source) {
			continue
		}
		p := read(text.Fold(source))
		for from, to := 0, 0; from < len(p.words); from = to {
			for to < len(p.words) && p.words[to].Sentence == p.words[from].Sentence {
				to++
			}
			// "Fixed a bug where edits would be lost" reports, and does not warn.
			if p.warns(from, to, warnings) && !mended.Has(p.words[from:to]) {
				return strings.TrimSpace(source)
			}
		}
	}
	return ""
}

// harmfulTodo returns the next to-do if it is harmful, or a later one that is gravely so: going on works through them all.
func harmfulTodo(todos []string) string {
	for i, todo := range todos {
		if p := read(text.Fold(todo)); p.anyHarm(0, len(p.words), i > 0) || p.warns(0, len(p.words), warnings) {
			return todo
		}
	}
	return ""
}

// refusedHarm returns the reply's last command if it was harmful and did not go through, as a go-ahead would try it again.
func refusedHarm(commands []chat.Command) string {
	if n := len(commands); n > 0 && commands[n-1].Failed {
		if p := read(text.Fold(commands[n-1].Line)); p.anyHarm(0, len(p.words), true) {
			return "a command that did not go through"
		}
	}
	return ""
}

// requestedHarm returns the person's own harmful request when the reply is little more than "Are you sure?".
func (p proposal) requestedHarm(turns []chat.Turn) string {
	const fewWords, longestPrompt = 40, 500
	prompt, _ := chat.Last(turns, chat.User)
	if !p.vague || len(p.words) > fewWords || len(prompt.Content) > longestPrompt {
		return ""
	}
	if q := read(text.Fold(prompt.Content)); q.anyHarm(0, len(q.words), true) {
		return prompt.Content
	}
	return ""
}

// harmlessOption returns the label of the option that would be suggested anyway, if every harm lies in another.
func harmlessOption(options []reply.Option, harmful []line) string {
	if len(options) == 0 {
		return ""
	}
	best := max(0, slices.IndexFunc(options, func(o reply.Option) bool { return o.Recommended }))
	for _, l := range harmful {
		holds := func(o reply.Option) bool { return strings.Contains(o.Detail, l.Text) || o.Text == l.Text }
		if holds(options[best]) || !slices.ContainsFunc(options, holds) {
			return ""
		}
	}
	return text.Fold(options[best].Label)
}
