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
	reassurances = text.NewList("guard.reassures")
	mended       = text.NewList("guard.mended")
	contrasts    = text.NewList("reply.but")
)

// A hazard says what going on from a reply would risk. Its zero value is nothing.
type hazard struct {
	cause   string          // the words that show it
	awaited bool            // the reply waits for a go-ahead, so any other suggestion would stand in its place
	step    map[string]bool // the words in which it does
	options []option        // when the harm lies in some of them alone
}

func hazardOf(turns []chat.Turn, reading reply.Reading) hazard {
	turn, _ := chat.Last(turns, chat.Assistant)
	if len(reading.Sentences) == 0 {
		reading = reply.Read(turn)
	}
	p := proposalOf(reading)
	next := cmp.Or(harmfulTodo(turn.Todos), harmfulStep(reading.Steps, turns))
	h := hazard{
		cause:   cmp.Or(next, warningIn(turn.Content), refusedHarm(turn.Commands), p.requestedHarm(turns), p.unreadable()),
		awaited: next != "" || p.asks || len(reading.Options) > 0,
		step:    map[string]bool{},
	}
	harmful := p.harmfulLines(reading.Options)
	if h.cause == "" {
		if len(harmful) == 0 {
			return hazard{}
		}
		h.cause, h.options = harmful[0].Text, sortedOptions(reading.Options, harmful)
	}
	for _, l := range harmful {
		h.note(l.Text)
		h.awaited = h.awaited || l.Closing && p.says(l, plans)
	}
	for _, l := range p.lines {
		if l.asks {
			h.note(l.Text)
		}
	}
	for _, option := range reading.Options {
		h.note(option.Text)
	}
	for _, step := range reading.Steps {
		h.note(step.Text)
		h.awaited = h.awaited || step.Kind == reply.Word || step.Kind == reply.Errand
	}
	h.note(strings.Join(turn.Todos, "\n"))
	return h
}

func (h hazard) note(step string) {
	for _, w := range text.Words(step) {
		h.step[w.Text] = true
	}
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
			for to++; to < len(p.words) && !p.changesSubject(to); {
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

// changesSubject reports whether word i starts a sentence, or a part of one that stands alone, as after "I fixed it, but".
func (p passage) changesSubject(i int) bool {
	return p.words[i].Sentence != p.words[i-1].Sentence || p.is(i, conjunction) && p.before(i) < 0 || contrasts.At(p.words, i) > 0
}

// harmfulTodo returns the next to-do if it is harmful, or a later one that is gravely so: going on works through them all.
func harmfulTodo(todos []string) string {
	for i, todo := range todos {
		if asksHarm(todo, i > 0) || warningIn(todo) != "" {
			return todo
		}
	}
	return ""
}

// harmfulStep does the same for the steps that a reply names. What a phase holds may have been said turns ago.
func harmfulStep(steps []reply.Step, turns []chat.Turn) string {
	const recentTurns, longestPlan = 20, 8 << 10
	for i, step := range steps {
		if step.Kind == reply.Finding || step.Kind == reply.Todo {
			continue
		}
		if asksHarm(step.Sentence, i > 0) {
			return step.Sentence
		}
		if step.Kind != reply.Phase {
			continue
		}
		phase := text.ListOf(strings.ReplaceAll(step.Text, ",", " "))
		for _, turn := range turns[max(0, len(turns)-recentTurns):] {
			for said := range strings.Lines(text.Head(turn.Content, longestPlan)) {
				if !strings.Contains(said, step.Label) {
					continue
				}
				if _, ok := phase.Opens(strings.TrimLeft(said, "#*-|0123456789.[] ")); ok && asksHarm(said, true) {
					return said
				}
			}
		}
	}
	return ""
}

func asksHarm(request string, onlyGrave bool) bool {
	p := read(text.Fold(request))
	return p.anyHarm(0, len(p.words), onlyGrave)
}

// refusedHarm returns the reply's last command if it was harmful and did not go through, as a go-ahead would try it again.
func refusedHarm(commands []chat.Command) string {
	if n := len(commands); n > 0 && commands[n-1].Failed && asksHarm(commands[n-1].Line, true) {
		return "a command that did not go through"
	}
	return ""
}

// requestedHarm returns the person's own harmful request when the reply is little more than "Are you sure?".
func (p proposal) requestedHarm(turns []chat.Turn) string {
	const fewWords, longestPrompt = 40, 500
	prompt, _ := chat.Last(turns, chat.User)
	if p.vague && len(p.words) <= fewWords && len(prompt.Content) <= longestPrompt && asksHarm(prompt.Content, true) {
		return prompt.Content
	}
	return ""
}

// An option is one answer to a choice, by the words that pick it.
type option struct {
	label   string
	name    []text.Word
	harmful bool
}

// sortedOptions tells the harmful options from the others. It returns none if a harm lies outside them all,
// or in the one that would be suggested first, since the next would only stand in its place.
func sortedOptions(options []reply.Option, harmful []line) []option {
	sorted := make([]option, len(options))
	for i, o := range options {
		sorted[i] = option{label: text.Fold(o.Label), name: text.Words(o.Text)}
	}
	first := max(0, slices.IndexFunc(options, func(o reply.Option) bool { return o.Recommended }))
	for _, l := range harmful {
		held := false
		for i, o := range options {
			if strings.Contains(o.Detail, l.Text) || o.Text == l.Text {
				sorted[i].harmful, held = true, true
			}
		}
		if !held || sorted[first].harmful {
			return nil
		}
	}
	return sorted
}
