package reply

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
)

var (
	optionsLead = text.NewList("reply.options")
	offersLead  = text.NewList("reply.offers_list")
	recommends  = text.NewList("reply.recommends")
	denials     = text.NewList("reply.not")
	ordinals    = []*text.List{text.NewList("reply.first"), text.NewList("reply.second"), text.NewList("reply.third")}
)

// choice returns the series from which the person is to choose, or nil.
func (r *reader) choice(asked []int) *series {
	const near, far = 80, 350 // words from the end
	asksWhich := slices.ContainsFunc(asked, func(i int) bool { return r.says(whichWords, &r.Sentences[i]) })
	var best *series
	most := 0
	for _, s := range r.series {
		following, lead := r.following(s), r.leadIn(s)
		if len(s.entries) < 2 || following > far && (!asksWhich || s.style < lettered) || r.CutShort {
			continue
		}
		invited := len(asked) > 0 || !r.edited // else it tells how the assistant chose
		sureness := 0
		switch {
		case following <= near && (lead.Asks || endsInColon(lead.Text)) && (r.says(offersLead, lead) || r.says(whichWords, lead)):
			sureness = 5
		case r.allAsk(s):
		case s.style >= lettered && invited:
			sureness = 4
		case r.says(optionsLead, lead) && invited && (following <= near || asksWhich || s.style == numbered):
			sureness = 3
		case s.style == numbered && lead.Asks && following <= near:
			sureness = 3
		case asksWhich && s.style == numbered:
			sureness = 2
		case asksWhich && following <= near/2:
			sureness = 1
		}
		if sureness > 0 && sureness >= most {
			best, most = s, sureness
		}
	}
	return best
}

// allAsk reports whether a series is a list of questions, each with an answer of its own.
func (r *reader) allAsk(s *series) bool {
	asking := 0
	for _, e := range s.entries {
		if slices.ContainsFunc(r.Sentences[e.first:e.end], func(s Sentence) bool { return s.Asks }) {
			asking++
		}
	}
	return 2*asking > len(s.entries)
}

func (r *reader) optionsOf(s *series) []Option {
	var options []Option
	for _, e := range s.entries {
		name, first := r.name(e), &r.Sentences[e.first]
		o := Option{Label: e.label, Text: name, Order: r.request(name), Detail: r.detail(e)}
		if action, w, ok := r.offered(name); ok {
			o.Text, o.Order = action, r.order(r.bare(action), w)
		}
		_, o.Recommended = r.affirms(recommends, first)
		if !r.isVague(name) || o.Recommended {
			options = append(options, o)
		}
	}
	return options
}

// affirms returns the index after the first entry of list in s, unless a denial comes just before it.
func (r *reader) affirms(list *text.List, s *Sentence) (end int, ok bool) {
	const reach = 4 // words
	words := s.words()
	from, to, found := r.own(list).Find(words)
	for i := from - 1; found && i >= max(0, from-reach) && words[i].Clause == words[from].Clause; i-- {
		if r.own(denials).At(words, i) > 0 {
			return to, false
		}
	}
	return to, found
}

// readRecommendation marks the option that the reply favours, if no entry says so itself.
func (r *reader) readRecommendation() {
	if len(r.Options) < 2 || slices.ContainsFunc(r.Options, func(o Option) bool { return o.Recommended }) {
		return
	}
	const far = 400 // words from the end
	for i := len(r.Sentences) - 1; i >= 0 && r.Sentences[i].after < far; i-- {
		s := &r.Sentences[i]
		end, ok := r.affirms(recommends, s)
		if !ok || s.Text == r.Question && r.Asks == Choice {
			continue
		}
		// What follows "I recommend" names it best; failing that the whole sentence, and then the one under a heading.
		places := []string{s.Text[s.words()[end-1].End:], s.Text}
		if i+1 < len(r.Sentences) && (s.Kind == Heading || endsInColon(s.Text)) {
			places = append(places, r.Sentences[i+1].Text)
		}
		for _, place := range places {
			if at := r.Referred(place); at >= 0 {
				r.Options[at].Recommended = true
				return
			}
		}
	}
	if len(r.Offers) > 0 {
		if at := r.Referred(r.Offers[0].Action); at >= 0 {
			r.Options[at].Recommended = true
		}
	}
}

// Referred returns the index of the option that some words name by its label, its place or its own words, or -1.
func (r Reading) Referred(said string) int {
	words := text.Words(said)
	for i, w := range words {
		written := said[w.Start:w.End]
		at := slices.IndexFunc(r.Options, func(o Option) bool { return strings.EqualFold(o.Label, written) })
		if at >= 0 && isLabel(said, words, i) {
			return at
		}
		for place, ordinal := range ordinals {
			if place < len(r.Options) && ordinal.At(words, i) > 0 {
				return place
			}
		}
	}
	return r.described(words)
}

// isLabel tells the label in "go with A" and "2, please" from the article in "a queue" and the number in "2 tests".
func isLabel(said string, words []text.Word, i int) bool {
	const longestName = 5 // words of "option" in a script without spaces
	for from := max(0, i-longestName); from < i; from++ {
		if optionWords.At(words, from) == i {
			return true
		}
	}
	w := words[i]
	isCapital := said[w.Start] >= 'A' && said[w.Start] <= 'H'
	if isCapital && (i > 0 || w.Text != "a") {
		return true
	}
	rest := strings.TrimLeft(said[w.End:], " ")
	return !text.InWord(text.FirstRune(rest)) || labelFollowers.At(words, i+1) > 0
}

var (
	labelFollowers = text.NewList("reply.after_label")
	commonWords    = text.NewList("language.common")
)

// described returns the option with the most words of its own among words, or -1.
func (r Reading) described(words []text.Word) int {
	owners := map[string]int{}
	for i, o := range r.Options {
		for _, key := range keys(text.Words(o.Text)) {
			if owner, taken := owners[key]; taken && owner != i {
				owners[key] = -1
			} else {
				owners[key] = i
			}
		}
	}
	counts := make([]int, len(r.Options)+1)
	for _, key := range keys(words) {
		if owner, ok := owners[key]; ok && owner >= 0 {
			counts[owner]++
			delete(owners, key)
		}
	}
	most := slices.Max(counts)
	if best := slices.Index(counts, most); most > 0 && !slices.Contains(counts[best+1:], most) {
		return best
	}
	return -1
}

// keys returns the starts of the words that tell something, and pairs of characters where those are not words.
func keys(words []text.Word) []string {
	const stem = 4 // characters
	var found []string
	for i, w := range words {
		switch letters := []rune(w.Text); {
		case len(letters) == 1 && len(w.Text) > 2 && i > 0:
			found = append(found, words[i-1].Text+w.Text)
		case len(letters) > 1 && commonWords.At(words, i) == 0 && (len(letters) > 2 || w.Text[0] <= '9'):
			found = append(found, string(letters[:min(len(letters), stem)]))
		}
	}
	return found
}

// Keys returns what two wordings of one thing are likely to share: the starts of their telling words.
func Keys(said string) []string { return keys(text.Words(said)) }
