package reply

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"predict-lsp/context/text"
)

// A series is a list, or lines and headings that are labelled in order, however much stands between them.
type series struct {
	style   style
	entries []entry
}

// A style is how entries are labelled. A later one is more surely a choice.
type style int

const (
	bulleted style = iota
	numbered
	lettered
	named // "Option 2"
)

type entry struct {
	label      string
	title      string // the bold words that lead it
	first, end int    // its sentences
	done, open bool   // it is ticked, or has an empty box
}

var (
	optionWords = text.NewList("reply.option")
	bareLabel   = text.Lazy(`^(?:[(（]?([A-Ha-h]|\d{1,2})[)）]|([A-Ha-h]|\d{1,2})(?:\. |[、．])|([A-H])(?:[:：]| [—–-] ))[:：.]? ?`)
	namedLabel  = text.Lazy(`^ ?#?([A-Ha-h1-9一二三四五])(?: ?([(（][^()（）]*[)）]))? ?(?:[:：.)）、—–]|- |$) ?`)
)

// cutLabel splits "B) Use a queue" and "Option 2: use a queue". Any other line is all rest.
func cutLabel(line string) (s style, label, rest string) {
	const longestLabel = 60 // bytes
	start := text.Head(line, longestLabel)
	if match := bareLabel().FindStringSubmatch(start); match != nil {
		label = match[1] + match[2] + match[3]
		if s = lettered; label[0] <= '9' {
			s = numbered
		}
		return s, label, line[len(match[0]):]
	}
	if after, ok := optionWords.Opens(start); ok {
		if match := namedLabel().FindStringSubmatch(after); match != nil {
			rest = strings.TrimSpace(line[len(start)-len(after)+len(match[0]):] + " " + match[2])
			if rest == "" {
				rest = line
			}
			return named, match[1], rest
		}
	}
	return bulleted, "", line
}

// Place returns 1 for the labels "1", "a" and "A", and so on, or 0 for what is no label.
func Place(label string) int {
	if n, err := strconv.Atoi(label); err == nil {
		return max(n, 0)
	}
	for _, order := range []string{"abcdefgh", "ABCDEFGH", "一二三四五"} {
		if at := slices.Index(strings.Split(order, ""), label); at >= 0 {
			return at + 1
		}
	}
	return 0
}

// add puts an entry in the series that it goes on with, or starts one.
func (o *outliner) add(s style, e entry) {
	const mostOpen = 32
	place := Place(e.label)
	for _, open := range slices.Backward(o.series[max(0, len(o.series)-mostOpen):]) {
		if open.style == s && Place(open.last().label) == place-1 {
			open.entries = append(open.entries, e)
			return
		}
	}
	o.series = append(o.series, &series{s, []entry{e}})
}

// labelledAt reports whether a list's item has a label of its own, as "- Option A: wait" does, and gives it the whole item.
func (o *outliner) labelledAt(first int) bool {
	const mostInside = 8
	for _, s := range o.series[max(0, len(o.series)-mostInside):] {
		if e := s.last(); e.first == first {
			e.end = len(o.Sentences)
			return true
		}
	}
	return false
}

func (s *series) last() *entry { return &s.entries[len(s.entries)-1] }

func (s *series) holds(sentence int) bool {
	return s.entries[0].first <= sentence && sentence < s.last().end
}

// leadIn returns the sentence before a series.
func (r *reader) leadIn(s *series) *Sentence {
	for i := s.entries[0].first - 1; i >= 0; i-- {
		if r.Sentences[i].Kind != Row {
			return &r.Sentences[i]
		}
	}
	return &Sentence{}
}

// following returns how many words come after a series.
func (r *reader) following(s *series) int { return r.Sentences[s.last().end-1].after }

func (r *reader) detail(e entry) string {
	var said []string
	for _, s := range r.Sentences[e.first:e.end] {
		said = append(said, s.Text)
	}
	return strings.Join(said, " ")
}

// name returns what an entry is called: its bold lead, or its first clause.
func (r *reader) name(e entry) string {
	name := TrimStop(aside().ReplaceAllString(e.title, ""))
	if !strings.ContainsFunc(name, unicode.IsLetter) { // a ticket's number says too little
		name = TrimStop(aside().ReplaceAllString(strings.TrimLeft(strings.TrimPrefix(r.Sentences[e.first].Text, name), ":： —–-"), ""))
		if at := titleMark().FindStringIndex(withoutCode(name)); at != nil && at[0] > 0 {
			name = name[:at[0]]
		}
	}
	name, _ = r.own(orWords).Opens(name)
	return strings.TrimLeft(name, ", ")
}
