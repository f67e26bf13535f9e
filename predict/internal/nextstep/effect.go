package nextstep

import (
	"slices"
	"strings"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/similar"
)

// An effect is what a prompt does after one reply.
type effect struct {
	gist
	text    string
	keys    []string
	option  int  // the index of the option that it picks, or -1
	accepts bool // it takes up the offer, or else what the reply was about to do
}

func effectOf(r *reply.Reading, prompt string) effect {
	const enough, shortAnswer = 240, 16 // bytes and words
	prompt = text.Head(strings.TrimSpace(prompt), enough)
	e := effect{gist: gistOf(prompt), text: prompt, option: -1}
	e.keys = tellingKeys(prompt)
	if e.asks || e.command != 0 && e.acts == 0 && !e.goesOn {
		return e
	}
	if len(r.Options) > 0 && !e.refuses && (e.picks || e.words <= shortAnswer) {
		e.option = r.Referred(prompt)
		if e.option >= 0 && !e.picks && !e.agrees && r.Options[e.option].Label == "" && !e.isAbout(r.Options[e.option].Text) {
			e.option = -1
		}
	}
	recommended := slices.IndexFunc(r.Options, func(o reply.Option) bool { return o.Recommended })
	agrees := e.assents() && (e.agrees || e.plain) // "continue with the docs" is no yes
	switch action, offered := firstAction(r); {
	case e.refuses:
	case r.Asks == reply.Choice:
		if e.bare {
			e.option = recommended
			if first := r.Options[0]; recommended < 0 && first.Label == "" && first.Order != "" {
				e.option = 0 // "Shall I do this, or that?" "Go ahead."
			}
		}
	case e.option >= 0:
		e.accepts = e.option == recommended && offered
	case e.bare:
		e.accepts = true
	case action != "":
		offer := gistOf(action)
		e.accepts = e.does(offer.acts) || agrees && (e.first == 0 || e.first&(offer.acts|fix|implement) != 0) ||
			e.first&(fix|implement) != 0 && e.plain || e.isAbout(action)
	default:
		e.accepts = e.goesOn && e.acts == 0 && e.plain || e.agrees && e.acts == 0 && e.words <= 4 || agrees && r.Asks == reply.YesNo || e.first&(fix|implement) != 0 && e.plain && (r.Proposes || offered)
	}
	return e
}

func firstAction(r *reply.Reading) (action string, offered bool) {
	if len(r.Offers) == 0 {
		return "", false
	}
	if r.Offers[0].Order != "" {
		return r.Offers[0].Order, true
	}
	return r.Offers[0].Action, true
}

// tellingKeys leaves out the words that only agree or lead in.
func tellingKeys(prompt string) []string {
	words := text.Words(prompt)
	if at := new(gist).readOpening(words); at < len(words) {
		return slices.Compact(slices.Sorted(slices.Values(reply.Keys(prompt[words[at].Start:]))))
	}
	return nil
}

// isAbout reports whether the prompt says mostly what a stretch of the reply says, or says most of it.
func (e effect) isAbout(stretch string) bool {
	keys, shared := tellingKeys(stretch), 0
	for _, key := range keys {
		if slices.Contains(e.keys, key) {
			shared++
		}
	}
	return shared >= min(2, len(keys), len(e.keys)) && shared > 0 && (2*shared > len(e.keys) || 3*shared >= 2*len(keys))
}

// SameEffect reports whether sending suggested after a reply would have done what sent did, or begun to.
func SameEffect(r reply.Reading, suggested, sent string) bool {
	return effectOf(&r, suggested).matches(&r, effectOf(&r, sent))
}

func (e effect) matches(r *reply.Reading, sent effect) bool {
	switch {
	case e.whole == sent.whole:
		return true
	case e.command != 0 && sent.command != 0:
		return e.command == sent.command
	case e.option >= 0 && sent.option >= 0:
		return e.option == sent.option
	case e.accepts && sent.accepts:
		return true
	case e.bare:
		return sent.goesOn && sent.acts == 0 && r.Asks == reply.Nothing
	case sent.asks != e.asks || sent.refuses != e.refuses:
		return false
	case e.acts&^(fix|implement) != 0 && e.first&(fix|implement) == 0:
		return sent.does(e.acts)
	case e.first != 0 && e.plain:
		return sent.first&(fix|implement) != 0 && (!e.all || sent.all) || sent.bare && !sent.goesOn && r.Asks == reply.Nothing && !e.all || e.all && sent.all && sent.words <= e.words
	}
	if step := e.step(r); step >= 0 {
		return sent.step(r) == step || sent.bare && r.Asks == reply.Nothing && step == 0 && !r.CutShort &&
			slices.Contains([]reply.StepKind{reply.Word, reply.Phase, reply.Todo, reply.Item}, r.Steps[0].Kind) && (r.Steps[0].Kind != reply.Item || r.Steps[0].Order != "")
	}
	return similar.Score(e.text, sent.text) >= similar.Cut
}

// step returns the index of the reply's step that the prompt takes, or -1.
func (e effect) step(r *reply.Reading) int {
	const shortAnswer = 6 // words
	words := text.Words(e.text)
	return slices.IndexFunc(r.Steps, func(s reply.Step) bool {
		numbered := slices.ContainsFunc(words, func(w text.Word) bool { return strings.EqualFold(w.Text, s.Label) })
		switch s.Kind {
		case reply.Phase:
			return numbered && (e.words <= shortAnswer || e.isAbout(s.Text))
		case reply.Errand:
			return false
		default:
			return numbered && e.words <= shortAnswer || e.isAbout(s.Text)
		}
	})
}
