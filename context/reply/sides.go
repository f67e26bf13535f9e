package reply

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
)

var (
	orWords     = text.NewList("reply.or")
	prefers     = text.NewList("reply.prefers")
	auxiliaries = text.NewList("reply.auxiliary")
	inlineLabel = text.Lazy(`(?:^|[ :：，、])[(（]?([a-dA-D1-4])[)）] ?`)
)

const longestSide = 8 // words, of one that is not an action

// inlineOptions reads "Want me to (a) merge it, or (b) wait?" and "Approve / reject / comment?".
func (r *reader) inlineOptions(said string) []Option {
	said = TrimStop(said)
	var options []Option
	marks := inlineLabel().FindAllStringSubmatchIndex(withoutCode(said), -1)
	for i, mark := range marks {
		label, end := said[mark[2]:mark[3]], len(said)
		if Place(label) != i+1 {
			return nil
		}
		if i+1 < len(marks) {
			end = marks[i+1][0]
		}
		if pieces := r.pieces(said[min(mark[1], end):end]); len(pieces) > 0 && !r.isVague(pieces[0]) {
			options = append(options, Option{Label: label, Text: pieces[0], Order: r.request(pieces[0]), Detail: pieces[0]})
		}
	}
	if words := strings.Split(afterBreak(said), " / "); len(marks) == 0 && !slices.ContainsFunc(words, func(w string) bool { return text.CountWords(w) > 2 }) {
		for _, word := range words {
			options = append(options, Option{Text: word, Order: text.Uncapitalize(word), Detail: word})
		}
	}
	return options
}

// pieces splits a sentence at each "or" that is outside code and asides.
func (r *reader) pieces(said string) []string {
	var pieces []string
	keep := func(piece string) {
		if piece = strings.Trim(TrimStop(piece), " ,，、—–¿"); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	words, from := text.Words(masked(withoutCode(said), '(', ')')), 0
	for i := 0; i < len(words); i++ {
		if end := r.own(orWords).At(words, i); end > 0 {
			keep(said[from:words[i].Start])
			from, i = words[end-1].End, end-1
		}
	}
	keep(said[from:])
	return pieces
}

// sides returns the answers to an either/or, without those that are nothing in particular.
func (r *reader) sides(said string, asks bool) []Option {
	for _, language := range r.languages {
		if pair := language.Pattern("reply.pair"); pair != nil {
			if match := pair.FindStringSubmatch(said); match != nil {
				return things(match[1:])
			}
		}
	}
	pieces := r.pieces(said)
	if len(pieces) < 2 {
		return nil
	}
	if action, w, ok := r.offered(pieces[0]); ok && afterBreak(action) == action {
		opening, _, _ := strings.Cut(pieces[0], action)
		if r.isVague(opening) {
			return nil
		}
		return r.actions(action, w, pieces[1:], strings.Contains(said, pieces[0]+","))
	}
	if !asks || r.isVague(afterBreak(pieces[0])) || r.own(leaveWords).In(pieces[0]) {
		return nil
	}
	options := things(r.nouns(append(pieces[:1], slices.DeleteFunc(pieces[1:], r.isVague)...)))
	for i, side := range options {
		if text.CountWords(side.Text) > 2 { // "test" and "build server" may be nouns
			options[i].Order = r.request(side.Text)
		}
	}
	return options
}

// actions reads the sides of an offer. A comma before the "or" shows that a whole action follows it.
func (r *reader) actions(first string, w wording, others []string, comma bool) []Option {
	var options []Option
	add := func(action string, w wording) {
		if action = r.bare(action); !r.isVague(action) {
			options = append(options, Option{Text: action, Order: r.order(action, w), Detail: action})
		}
	}
	if verb, object, _ := strings.Cut(others[0], " "); !comma && text.CountWords(first) == 1 && r.request(verb) != "" && r.own(commonWords).At(text.Words(object), 0) > 0 {
		first += " " + object // "update or remove the test"
	}
	if parts := strings.Split(first, ", "); comma && !slices.ContainsFunc(parts, func(part string) bool { return r.request(part) == "" }) {
		for _, part := range parts {
			add(part, w)
		}
	} else {
		add(first, w)
	}
	for _, other := range others {
		action, own, offers := r.offered(other)
		wish, wished := r.own(prefers).Opens(other)
		switch wish = r.bare(strings.TrimSpace(wish)); {
		case r.isVague(other):
		case offers:
			add(action, own)
		case r.request(wish) != "":
			add(wish, w)
		case wished:
			options = append(options, Option{Text: Clip(wish, longestSide), Detail: other})
		case r.own(auxiliaries).At(text.Words(other), 0) > 0: // "or is that enough?" is only a no
		case comma && (w.language.Get("reply.verb") == "" || text.CountWords(wish) > longestSide/2):
			add(other, w)
		case text.CountWords(wish) >= max(text.CountWords(first), longestSide/2):
			return nil // the "or" is inside one action
		default:
			add(inPlaceOfEnd(first, wish), w)
		}
	}
	if len(options) == 1 && r.isVague(first) {
		return nil
	}
	return options
}

// inPlaceOfEnd makes "keep it in a file" of "keep it in memory" and "in a file".
func inPlaceOfEnd(first, other string) string {
	return first[:endLike(first, other)] + other
}

// endLike returns where the words of first begin that other stands in for.
func endLike(first, other string) int {
	starts := text.WordStarts(first)
	if len(starts) < 2 {
		return 0
	}
	opening, _, _ := strings.Cut(other, " ")
	for _, start := range slices.Backward(starts) {
		if rest, ok := text.CutFold(first[start:], opening); ok && strings.HasPrefix(rest, " ") {
			return start
		}
	}
	start := starts[max(1, len(starts)-max(1, text.CountWords(other)))]
	return len(strings.TrimRight(first[:start], "`\"“"))
}

// nouns reads the sides of a question that offers nothing, as "Which is it: a bug or a feature?" does.
func (r *reader) nouns(pieces []string) []string {
	if len(pieces) < 2 {
		return nil
	}
	first := aside().ReplaceAllString(afterBreak(pieces[0]), "")
	words := text.Words(first)
	if _, to, ok := r.own(prefers).Find(words); ok && to < len(words) {
		first = strings.TrimLeft(first[words[to-1].End:], ", ")
	} else if opening, _, _ := strings.Cut(first, ", "); afterBreak(pieces[0]) == pieces[0] && text.CountWords(opening) > text.CountWords(pieces[1]) {
		first = first[endLike(opening, aside().ReplaceAllString(pieces[1], "")):]
	}
	nouns := strings.FieldsFunc(first, func(r rune) bool { return r == ',' || r == '、' })
	for _, piece := range pieces[1:] {
		wish, wished := r.own(prefers).Opens(piece)
		if !wished && r.own(auxiliaries).At(text.Words(piece), 0) > 0 {
			return []string{"", ""} // two whole questions: a choice whose sides have no names
		}
		nouns = append(nouns, r.bare(wish))
	}
	if slices.ContainsFunc(nouns, r.own(addresses).In) { // they are clauses, and no names
		return []string{"", ""}
	}
	return nouns
}

func things(names []string) []Option {
	var options []Option
	for _, name := range names {
		name = strings.TrimSpace(name)
		options = append(options, Option{Text: Clip(aside().ReplaceAllString(name, ""), longestSide), Detail: name})
	}
	if len(options) < 2 {
		return nil
	}
	return options
}

// afterBreak returns what follows the last dash or colon.
func afterBreak(s string) string {
	if marks := titleMark().FindAllStringIndex(masked(withoutCode(s), '(', ')'), -1); marks != nil {
		return strings.TrimSpace(s[marks[len(marks)-1][1]:])
	}
	return s
}
