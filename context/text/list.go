package text

import (
	"slices"
	"strings"
	"sync"
)

// A List finds words and phrases in prose, whatever their case and accents. It is safe for concurrent use.
//
// Commas and line breaks separate its entries. An entry is words within one clause, where a|b is either word,
// a final * is any ending, _ is a gap, and ^ and $ are the start and end of the clause. A line that starts with "# " is a comment.
type List struct {
	name     string
	index    func() *index
	narrowed sync.Map // the tags of some languages to their *List
}

// NewList returns the entries that all languages have under a name such as "guard.warning". They are read at first use.
func NewList(name string) *List { return newList(name, Languages) }

// ListOf returns a list that belongs to no language, such as one of commands.
func ListOf(entries string) *List {
	return &List{index: sync.OnceValue(func() *index { return indexOf(entriesOf(entries)) })}
}

func newList(name string, languages func() []*Language) *List {
	return &List{name: name, index: sync.OnceValue(func() *index {
		var entries []string
		for _, language := range languages() {
			entries = append(entries, language.Entries(name)...)
		}
		return indexOf(entries)
	})}
}

// Of returns the part of a list from NewList that is in the given languages.
func (l *List) Of(languages ...*Language) *List {
	var tags string
	for _, language := range languages {
		tags += language.Tag + " "
	}
	narrowed, ok := l.narrowed.Load(tags)
	if !ok {
		kept := slices.Clone(languages)
		narrowed, _ = l.narrowed.LoadOrStore(tags, newList(l.name, func() []*Language { return kept }))
	}
	return narrowed.(*List)
}

// At returns the index after the longest entry that starts at words[i], or 0.
func (l *List) At(words []Word, i int) int {
	if i >= len(words) {
		return 0
	}
	index, word := l.index(), words[i].Text
	end := longest(index.words[word], words, i)
	for _, size := range index.stemSizes {
		if size <= len(word) {
			end = max(end, longest(index.stems[word[:size]], words, i))
		}
	}
	return end
}

// Find returns the first entry in words, which is words[from:to].
func (l *List) Find(words []Word) (from, to int, ok bool) {
	for i := range words {
		if end := l.At(words, i); end > 0 {
			return i, end, true
		}
	}
	return 0, 0, false
}

// Has reports whether an entry is among words.
func (l *List) Has(words []Word) bool {
	_, _, ok := l.Find(words)
	return ok
}

// In reports whether an entry is in s.
func (l *List) In(s string) bool { return l.Has(Words(s)) }

// Opens reports whether s starts with an entry, and returns what follows it.
func (l *List) Opens(s string) (rest string, ok bool) {
	const enough = 200 // bytes
	words := Words(Head(s, enough))
	if end := l.At(words, 0); end > 0 {
		return s[words[end-1].End:], true
	}
	return s, false
}

// Covers reports whether words are nothing but entries.
func (l *List) Covers(words []Word) bool {
	for i := 0; i < len(words); {
		if i = l.At(words, i); i == 0 {
			return false
		}
	}
	return true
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

// stemKey is how many bytes of a stem find it. Fewer sizes make fewer look-ups for each word.
const stemKey = 4

// An index holds entries by their first word, or by the start of its stem.
type index struct {
	words, stems map[string][][]slot
	stemSizes    []int
}

func entriesOf(list string) []string {
	var entries []string
	for line := range strings.Lines(list) {
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry != "" && !strings.HasPrefix(line, "# ") {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func indexOf(entries []string) *index {
	x := &index{words: map[string][][]slot{}, stems: map[string][][]slot{}}
	for _, entry := range entries {
		slots := slotsOf(entry)
		first := slices.IndexFunc(slots, func(s slot) bool { return s.mark == "" })
		if first < 0 {
			continue
		}
		for _, s := range slots[first].spellings {
			table, key := x.words, s.words[0]
			if s.stem && len(s.words) == 1 {
				key = key[:min(len(key), stemKey)]
				table, x.stemSizes = x.stems, append(x.stemSizes, len(key))
			}
			table[key] = append(table[key], slots)
		}
	}
	slices.Sort(x.stemSizes)
	x.stemSizes = slices.Compact(x.stemSizes)
	return x
}

func slotsOf(entry string) []slot {
	var slots []slot
	for field := range strings.FieldsSeq(entry) {
		var s slot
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
		if s.mark != "" || len(s.spellings) > 0 {
			slots = append(slots, s)
		}
	}
	return slots
}

func spellingOf(written string) spelling {
	s := spelling{stem: strings.HasSuffix(written, "*")}
	var buffer [8]Word
	for _, w := range AppendWords(buffer[:0], written) {
		s.words = append(s.words, w.Text)
	}
	return s
}

func longest(entries [][]slot, words []Word, i int) (end int) {
	if len(entries) == 0 {
		return 0
	}
	opens, clause := i == 0 || words[i-1].Clause != words[i].Clause, words[i:ClauseEnd(words, i)]
	for _, slots := range entries {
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
