package nextstep

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

const (
	longestName = 9 // words, of an option or a step
	mostOfAKind = 4
)

func (g *gathering) say(phrase string, xy ...string) string {
	return g.person.cased(g.language.Say("say."+phrase, xy...))
}

// agreeing words an order in the person's way of saying yes.
func (g *gathering) agreeing(order string) string {
	return g.Reading.Language.Say("say.agree", cmp.Or(g.person.yes, g.person.cased(g.Reading.Language.Say("say.yes"))), order)
}

// answers adds what answers the reply's question.
func (g *gathering) answers() {
	r := &g.Reading
	for i, offer := range r.Offers[:min(len(r.Offers), mostOfAKind)] {
		guess := Guess{Kind: Offer, Subject: offer.Order, order: offer.Order, usual: gist.assents}
		switch {
		case offer.Order != "":
			guess.Text = g.agreeing(offer.Order)
		case i == 0:
			guess.Text = g.agreeing(g.goAhead(offer))
		}
		e, offered := g.add(guess), gistOf(offer.Order)
		e.flag("not-first", i > 0)
		e.flag("unnamed", offer.Order == "")
		e.flag("a-question", strings.ContainsAny(offer.Sentence, "?？"))
		e.flag("to-ship", offered.acts&(commit|push|pullRequest|merge) != 0)
		e.flag("to-fix", offered.first&(fix|implement) != 0)
		e.flag("ends-the-reply", offer.Sentence == g.lastSentence())
		e.flag("long", text.CountWords(offer.Action) > 12)
		e.flag("one-of-several", len(r.Offers) > 1)
		e.flag("to-go-on", offered.goesOn)
		e.flag("among-options", len(r.Options) > 0)
	}
	if r.Asks == reply.YesNo && len(r.Offers) == 0 && !r.Names(reply.Errand) {
		g.add(Guess{Kind: Yes, Text: cmp.Or(g.person.yes, g.say("yes")), usual: gist.assents})
	}
	recommends := slices.ContainsFunc(r.Options, func(o reply.Option) bool { return o.Recommended })
	for i, option := range r.Options[:min(len(r.Options), 2*mostOfAKind)] {
		e := g.add(Guess{Kind: Pick, Text: g.pick(option), Subject: option.Text, Label: option.Label, order: option.Order, usual: func(past gist) bool { return past.picks }})
		e.flag("recommended", option.Recommended)
		e.flag("passed-over", recommends && !option.Recommended)
		e.flag("first", i == 0)
		e.flag("first-unadvised", i == 0 && !recommends)
		e.flag("labelled", option.Label != "")
		e.flag("first-labelled", i == 0 && option.Label != "")
		e.flag("an-action", option.Order != "")
		e.flag("unasked", !strings.ContainsAny(r.Question, "?？"))
		e.flag("unnamed", text.CountWords(option.Text) > longestName)
		e.flag("of-two", len(r.Options) == 2)
	}
	if r.Asks == reply.Choice && !recommends {
		g.add(Guess{Kind: Recommend, Text: g.say("recommend")})
	}
}

// goAhead words the answer to an offer that names no action, by the phase in it if there is one: "Ready for phase 2?"
func (g *gathering) goAhead(offer reply.Offer) string {
	for _, step := range g.Reading.Steps {
		if step.Kind == reply.Phase && step.Sentence == offer.Sentence {
			return g.Reading.Language.Say("say.phase", text.Uncapitalize(step.Text))
		}
	}
	return g.Reading.Language.Say("say.go_ahead")
}

// pick words an option by the reply's own label, and says what it is.
func (g *gathering) pick(o reply.Option) string {
	name := cmp.Or(reply.Clip(o.Order, longestName), reply.Clip(text.Uncapitalize(o.Text), longestName))
	switch {
	case o.Label != "" && (name == "" || gistOf(name).picks):
		return g.say("label", o.Label)
	case o.Label != "":
		return g.say("pick", o.Label, name)
	case o.Order != "":
		return g.person.cased(o.Order)
	case name != "" && placeWords.At(text.Words(name), 0) > 0: // "in the api package" is an answer as it stands
		return g.person.cased(name)
	case name != "":
		return g.say("choose", reply.Clip(o.Text, longestName))
	}
	return ""
}

// steps adds what the reply names as coming next.
func (g *gathering) steps() {
	seen := map[reply.StepKind]int{}
	for _, step := range g.Reading.Steps {
		place := seen[step.Kind]
		if seen[step.Kind]++; place >= mostOfAKind {
			continue
		}
		e := g.add(g.taking(step))
		e.flag("not-first", place > 0)
		e.flag("an-action", step.Order != "")
		e.flag("todo", step.Kind == reply.Todo)
		e.flag("unlisted", step.Label == "")
		e.flag("inferred", step.Sentence == "")
		e.flag("said-to-be-next", step.Kind == reply.Command && comingWords.In(step.Sentence))
		e.flag("in-last-sentence", step.Sentence == g.lastSentence())
		e.flag(AllItSays, place == 0 && g.saysLittle())
	}
	if seen[reply.Finding] > 1 {
		g.add(Guess{Kind: FixAll, Text: g.say("fix_all"), usual: func(past gist) bool { return past.all && past.first == fix }})
	}
}

var comingWords, placeWords = text.NewList("reply.coming"), text.NewList("guard.preposition")

// saysLittle reports whether the reply is a few lines that ask nothing, and so leaves little else to answer.
func (g *gathering) saysLittle() bool {
	const fewLines = 400 // bytes
	turn, replied := chat.Reply(g.Turns)
	return replied && len(turn.Content) < fewLines && g.Reading.Asks == reply.Nothing && !g.Reading.CutShort
}

func (g *gathering) lastSentence() string {
	if said := g.Reading.Sentences; len(said) > 0 {
		return said[len(said)-1].Text
	}
	return ""
}

// taking returns the guess that takes a step.
func (g *gathering) taking(step reply.Step) Guess {
	guess := Guess{Subject: step.Text, Label: step.Label, usual: func(past gist) bool { return past.goesOn }}
	name := reply.Clip(text.Uncapitalize(step.Text), longestName)
	switch step.Kind {
	case reply.Word:
		guess.Kind, guess.Text, guess.usual = Word, step.Text, gist.assents
	case reply.Command:
		command := gistOf(step.Text).command
		guess.Kind, guess.Text, guess.usual = Command, step.Text, func(past gist) bool { return past.command == command }
	case reply.Phase:
		guess.Kind, guess.Text = Phase, g.say("phase", name)
	case reply.Errand:
		guess.Kind, guess.Text, guess.usual = Done, g.say("done"), doing(report)
	case reply.Finding:
		if guess.Kind, guess.usual = Finding, doing(fix); step.Label != "" && name != "" {
			guess.Text = g.say("fix_one", step.Label, name)
		}
	default:
		if guess.Kind, guess.Text = Step, g.person.cased(step.Order); step.Order == "" && name != "" {
			guess.Text = g.say("step", name)
		}
	}
	return guess
}

func doing(some acts) func(gist) bool { return func(past gist) bool { return past.does(some) } }

// Continuing returns the guesses that go on from typed with something that the reply offers, with typed as it was written.
// Any way of saying yes leads to the offer once a comma has followed it, and so do the offer's own first words.
func Continuing(guesses []Guess, typed string) []Guess {
	const telling = 3 // characters of the offer
	agreed := agreement(typed)
	begun := typed[min(len(agreed), len(typed)):]
	if agreed == "" && text.CountWords(typed) < 2 || utf8.RuneCountInString(begun) < telling && !strings.ContainsAny(agreed, ",、，") {
		return nil
	}
	var found []Guess
	for _, g := range guesses {
		if rest, fits := text.CutFold(agreed+g.order, typed); fits && g.order != "" && strings.TrimSpace(rest) != "" {
			g.Text = typed + rest
			found = append(found, g)
		}
	}
	return found
}

// agreement returns the start of typed that only agrees, once a space or a comma has ended it.
func agreement(typed string) string {
	words, opening := text.Words(text.Head(typed, 200)), gist{}
	at := opening.readOpening(words)
	switch {
	case !opening.agrees:
		return ""
	case at < len(words):
		return typed[:words[at].Start]
	case strings.ContainsRune(" 、，", text.LastRune(typed)):
		return typed
	case strings.HasSuffix(typed, ","):
		return typed + " "
	}
	return ""
}
