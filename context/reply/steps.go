package reply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/context/text"
)

var (
	sendWords   = text.NewList("reply.send")
	phaseWords  = text.NewList("reply.phase")
	comingWords = text.NewList("reply.coming")
	finished    = text.NewList("reply.finished")
	stepsLead   = text.NewList("reply.next_steps")
	faultsLead  = text.NewList("reply.faults")
	errandWords = text.NewList("reply.errand")

	quoted       = text.Lazy("[\"“«「『„`]([\\pL][\\pL\\d ,'-]{0,29})[\"”»」』“`]|(?:^| )['‘]([\\pL][\\pL\\d ,-]{0,29})['’]")
	slashCommand = text.Lazy("(?:`|^|[ (])(/[a-z][a-z0-9:_-]+)(?:( [^`<>\\[\\]]{1,40})?`|[ .,)]|$)")
	numberBefore = text.Lazy(`(第?)(\d+)$`) // as Chinese and Korean write it, with no space
	phaseNumber  = text.Lazy(`^ ?#?(\d+(?:\.\d+)?[A-Za-z]?)(?:$|[^\w%])`)
)

const mostListed = 6

func (r *reader) readSteps() {
	for i := range r.closingSentences() {
		s := &r.closingSentences()[i]
		r.readWord(s)
		r.readCommands(s)
		if r.says(errandWords, s) && !r.CutShort && !r.Names(Errand) {
			r.Steps = append(r.Steps, Step{Kind: Errand, Text: TrimStop(s.Text), Sentence: s.Text})
		}
	}
	r.readPhase()
	for _, todo := range r.todos {
		if todo = strings.Join(strings.Fields(todo), " "); todo != "" {
			r.Steps = append(r.Steps, Step{Kind: Todo, Text: todo, Order: r.request(todo), Sentence: todo})
		}
	}
	r.readLists()
	r.readAdvice()
}

// readWord finds the word that the reply asks to be sent.
func (r *reader) readWord(s *Sentence) {
	const reach = 12 // bytes between the word and the verb, which comes after it in some languages
	from, to, ok := r.own(sendWords).Find(s.words())
	if !ok {
		return
	}
	verbStart, verbEnd := s.words()[from].Start, s.words()[to-1].End
	for _, at := range quoted().FindAllStringSubmatchIndex(s.Text, 2) {
		word := s.Text[max(at[2], at[4]):max(at[3], at[5])]
		if s.Text[at[0]] == '`' && word != strings.ToLower(word) || text.CountWords(word) > 4 {
			continue // a name in code, or a message
		}
		if at[0] >= verbEnd && at[0]-verbEnd < reach || !r.Language.IsLatin() && at[1] <= verbStart && verbStart-at[1] < reach {
			r.Steps = append(r.Steps, Step{Kind: Word, Text: TrimStop(word), Sentence: s.Text})
			return
		}
	}
	if word := r.capture("reply.send_unquoted", s.Text); word != "" {
		r.Steps = append(r.Steps, Step{Kind: Word, Text: word, Sentence: s.Text})
	}
}

// capture returns the group of the first language's pattern that matches.
func (r *reader) capture(name, said string) string {
	for _, language := range r.languages {
		if pattern := language.Pattern(name); pattern != nil {
			if match := pattern.FindStringSubmatch(said); match != nil {
				return cmp.Or(match[1:]...)
			}
		}
	}
	return ""
}

func (r *reader) readCommands(s *Sentence) {
	if !strings.Contains(s.Text, "/") || s.Kind == Code && s.Text[0] != '/' {
		return
	}
	for _, match := range slashCommand().FindAllStringSubmatch(s.Text, mostListed) {
		command := match[1] + match[2]
		marked := match[0][0] == '`' || s.Kind == Code || r.says(sendWords, s) || r.says(comingWords, s)
		if marked && !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Text == command }) {
			r.Steps = append(r.Steps, Step{Kind: Command, Text: command, Sentence: s.Text})
		}
	}
}

// readPhase finds the numbered part of a plan that is said to come next, or that follows the last one finished.
func (r *reader) readPhase() {
	var coming, following Step
	var done []string
	for i := range r.Sentences {
		s := &r.Sentences[i]
		if !s.Closing && i > 2 || !strings.ContainsAny(s.Text, "0123456789") {
			continue
		}
		words := s.words()
		for at := range words {
			end := r.own(phaseWords).At(words, at)
			if end == 0 {
				continue
			}
			name, label := numberedName(s.Text, words[at].Start, words[end-1].End)
			if label == "" {
				continue
			}
			step := Step{Kind: Phase, Label: label, Text: name(label), Sentence: s.Text}
			const reach = 5 // words
			before, after := words[max(0, at-reach):at], words[end:min(len(words), end+reach+2)]
			switch {
			case r.own(comingWords).Has(before):
				coming = step
			case r.own(finished).Has(after) || r.own(finished).Has(before):
				if done = append(done, step.Label); Place(step.Label) >= max(1, Place(following.Label)) {
					next := strconv.Itoa(Place(step.Label) + 1)
					following = Step{Kind: Phase, Label: next, Text: name(next)}
				}
			case r.own(comingWords).Has(after) && coming.Text == "":
				coming = step
			}
		}
	}
	if coming.Text != "" && !slices.Contains(done, coming.Label) {
		r.Steps = append(r.Steps, coming)
	} else if following.Text != "" {
		r.Steps = append(r.Steps, following)
	}
}

// numberedName finds the number of the word at said[from:to], and how the two are written with any number.
func numberedName(said string, from, to int) (name func(label string) string, label string) {
	word := said[from:to]
	if number := phaseNumber().FindStringSubmatch(said[to:]); number != nil {
		return func(label string) string { return word + " " + label }, number[1]
	}
	if number := numberBefore().FindStringSubmatch(said[:from]); number != nil {
		return func(label string) string { return number[1] + label + word }, number[2]
	}
	return nil, ""
}

// readLists takes the open boxes, and the last list of next steps or of faults.
func (r *reader) readLists() {
	const near, far = 100, 400 // words from the end
	var next, faults *series
	for _, s := range r.series {
		lead := r.leadIn(s)
		switch following := r.following(s); {
		case slices.ContainsFunc(s.entries, func(e entry) bool { return e.open }):
			r.addEntries(Todo, s)
		case following > far || text.CountWords(lead.Text) > 2*longestSide:
		case following <= near && r.says(stepsLead, lead):
			next = s
		case r.says(faultsLead, lead) && r.Done&Edit == 0 && (faults == nil || s.style == numbered && faults.style != numbered):
			faults = s
		}
	}
	r.addEntries(Item, next)
	r.addEntries(Finding, faults)
}

func (r *reader) addEntries(kind StepKind, s *series) {
	if s == nil {
		return
	}
	listed := 0
	for _, e := range s.entries {
		if name := r.name(e); !e.done && (e.open || kind != Todo) && !r.isVague(name) && name != "" && listed < mostListed {
			order := r.request(name)
			if text.CountWords(order) == 1 { // "**Test** the import"
				order = r.request(r.Sentences[e.first].Text)
			}
			r.Steps = append(r.Steps, Step{Kind: kind, Label: e.label, Text: name, Order: order, Sentence: r.detail(e)})
			listed++
		}
	}
}

var adviceWords = text.NewList("reply.advises")

// readAdvice finds a single step in a sentence, as in "Next: add the index" and "The fix is to close the file".
func (r *reader) readAdvice() {
	for i := range slices.Backward(r.closingSentences()) {
		s := &r.closingSentences()[i]
		if s.Asks || !r.says(adviceWords, s) {
			continue
		}
		if advised := r.bare(r.capture("reply.advice", TrimStop(s.Text))); text.CountWords(advised) > 1 && advised[0] != '`' {
			r.Steps = append(r.Steps, Step{Kind: Item, Text: advised, Order: r.request(advised), Sentence: s.Text})
			return
		}
	}
}
