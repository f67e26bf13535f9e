package reply

import (
	"cmp"
	"strconv"
	"strings"

	"predict-lsp/context/text"
)

var (
	offerWords = text.NewList("reply.offer")
	vagueWords = text.NewList("reply.vague")
	verbs      = text.NewList("reply.verb")
	padding    = text.NewList("reply.padding")
	tailWords  = text.NewList("reply.tail")
	subclauses = text.NewList("reply.subclause")
)

const longestOrder = 12 // words

// A wording is one of a language's ways to offer, and the way to accept it.
type wording struct {
	language *text.Language
	order    string // with {x} for the action
}

// offered returns what a sentence offers to do.
func (r *reader) offered(sentence string) (action string, w wording, ok bool) {
	const longest = 600 // bytes
	sentence = TrimStop(text.Head(sentence, longest))
	for _, language := range r.languages {
		for n := 1; ; n++ {
			pattern := language.Pattern("reply.offer_" + strconv.Itoa(n))
			if pattern == nil {
				break
			}
			if match := pattern.FindStringSubmatch(sentence); match != nil {
				return match[1], wording{language, cmp.Or(language.Get("reply.order_"+strconv.Itoa(n)), "{x}")}, true
			}
		}
	}
	return "", wording{}, false
}

// isVague reports whether an action is nothing in particular, as "help with anything else" is.
func (r *reader) isVague(action string) bool { return r.own(vagueWords).In(withoutCode(action)) }

// bare drops what is only politeness from around an action.
func (r *reader) bare(action string) string {
	for found := true; found; {
		var rest string
		if rest, found = r.own(padding).Opens(action); found && TrimStop(rest) == "" {
			break
		}
		action = strings.TrimLeft(rest, ", ")
	}
	for {
		action = strings.TrimRight(TrimStop(action), " —–-")
		words := text.Words(withoutCode(action))
		from, _, found := r.own(tailWords).Find(words[min(1, len(words)):])
		if !found || !balanced(action[:words[from+1].Start]) {
			return action
		}
		action = action[:words[from+1].Start]
	}
}

// order puts an action into the person's mouth, in few enough words to take in at a glance.
func (r *reader) order(action string, w wording) string {
	action = aside().ReplaceAllString(action, "")
	if at := titleMark().FindStringIndex(withoutCode(action)); at != nil && text.CountWords(action[:at[0]]) > 1 {
		action = action[:at[0]]
	}
	short := Clip(action, longestOrder)
	words := text.Words(withoutCode(action))
	for i := min(len(words)-1, longestOrder); short == "" && i > 1; i-- {
		if r.own(subclauses).At(words, i) > 0 && r.own(subclauses).At(words, i-1) == 0 {
			short = Clip(action[:words[i].Start], longestOrder)
		}
	}
	if short == "" {
		return ""
	}
	return strings.ReplaceAll(w.order, "{x}", turnedRound(text.Uncapitalize(r.bare(short)), w.language))
}

// request returns the order for words that are an action as they stand, such as an entry "Add an index", or else "".
func (r *reader) request(words string) string {
	for _, language := range r.languages {
		if rest, ok := verbs.Of(language).Opens(words); ok && (rest == "" || rest[0] == ' ') {
			return r.order(words, wording{language, "{x}"})
		}
	}
	return ""
}

// turnedRound swaps the pronouns that change with the speaker.
func turnedRound(action string, language *text.Language) string {
	var turned strings.Builder
	words, copied := text.Words(withoutCode(action)), 0
	swaps := language.Entries("reply.pronouns")
	for i, w := range words {
		for _, swap := range swaps {
			from, to, _ := strings.Cut(swap, " > ")
			before, pronoun, isPair := strings.Cut(from, " ")
			if from == w.Text || isPair && pronoun == w.Text && i > 0 && words[i-1].Text == before {
				turned.WriteString(action[copied:w.Start] + to)
				copied = w.End
				break
			}
		}
	}
	return turned.String() + action[copied:]
}
