package text

import (
	"strings"
	"sync/atomic"
)

// An entry is one word or phrase of a list. Most are never met, so its slots are worked out when it first is.
type entry struct {
	written string
	parsed  atomic.Pointer[[]slot]
}

func (e *entry) slots() []slot {
	if known := e.parsed.Load(); known != nil {
		return *known
	}
	var slots []slot
	for field := range strings.FieldsSeq(e.written) {
		if s := slotOf(field); s.mark != "" || len(s.spellings) > 0 {
			slots = append(slots, s)
		}
	}
	e.parsed.Store(&slots)
	return slots
}

// openings returns the spellings of the entry's first word.
func (e *entry) openings() []spelling {
	for field := range strings.FieldsSeq(e.written) {
		if s := slotOf(field); len(s.spellings) > 0 {
			return s.spellings
		}
	}
	return nil
}

// A slot is one place in an entry: the spellings that fill it, or else a gap or an edge of the clause.
type slot struct {
	spellings []spelling
	mark      string
}

// A spelling is several words when it has a hyphen or is in a script without spaces.
type spelling struct {
	words []string
	stem  bool // the last may have any ending
}

func slotOf(field string) (s slot) {
	switch field {
	case "_", "^", "$":
		s.mark = field
	case "|":
		s.spellings = []spelling{{words: []string{field}}}
	default:
		for one := range strings.SplitSeq(field, "|") {
			if spelt := spellingOf(one); len(spelt.words) > 0 {
				s.spellings = append(s.spellings, spelt)
			}
		}
	}
	return s
}

func spellingOf(written string) spelling {
	s := spelling{stem: strings.HasSuffix(written, "*")}
	var buffer [8]Word
	for _, w := range AppendWords(buffer[:0], written) {
		s.words = append(s.words, w.Text)
	}
	return s
}

// longest returns the index after the longest of some entries that starts at words[i], or 0.
func longest(entries []*entry, words []Word, i int) (end int) {
	if len(entries) == 0 {
		return 0
	}
	opens, clause := i == 0 || words[i-1].Clause != words[i].Clause, words[i:ClauseEnd(words, i)]
	for _, e := range entries {
		slots := e.slots()
		if slots[0].mark == "^" && opens {
			slots = slots[1:]
		}
		if n, ok := match(clause, slots); ok {
			end = max(end, i+n)
		}
	}
	return end
}

// match returns how many of the first words of a clause fill the slots.
func match(clause []Word, slots []slot) (int, bool) {
	if len(slots) == 0 {
		return 0, true
	}
	switch slots[0].mark {
	case "$":
		return 0, len(clause) == 0
	case "_":
		for gap := range len(clause) + 1 {
			if n, ok := match(clause[gap:], slots[1:]); ok {
				return gap + n, true
			}
		}
	}
	most := 0
	for _, s := range slots[0].spellings {
		if s.opens(clause) {
			if n, ok := match(clause[len(s.words):], slots[1:]); ok {
				most = max(most, len(s.words)+n)
			}
		}
	}
	return most, most > 0
}

func (s spelling) opens(words []Word) bool {
	if len(words) < len(s.words) {
		return false
	}
	for i, want := range s.words {
		if got := words[i].Text; got != want && (!s.stem || i < len(s.words)-1 || !strings.HasPrefix(got, want)) {
			return false
		}
	}
	return true
}
