package text

import (
	"strings"
	"sync"
)

// A List finds words and phrases in prose, whatever their case and accents. It is safe for concurrent use.
//
// Commas and line breaks separate its entries. An entry is words within one clause, where a|b is either word,
// a final * is any ending, _ is a gap, and ^ and $ are the start and end of the clause. A line that starts with "# " is a comment.
type List struct {
	name      string      // in the languages' files,
	languages []*Language // or in some of them;
	written   string      // or else its entries

	indexing sync.Once
	indexed  *index
	narrowed sync.Map // the bits of some languages to their *List
}

// NewList returns the entries that all languages have under a name such as "guard.warning". They are read at first use.
func NewList(name string) *List { return &List{name: name} }

// ListOf returns a list that belongs to no language, such as one of commands.
func ListOf(entries string) *List { return &List{written: entries} }

func (l *List) index() *index {
	l.indexing.Do(func() {
		entries, languages := entriesOf(l.written), l.languages
		if languages == nil {
			languages = Languages()
		}
		for _, language := range languages {
			entries = append(entries, language.Entries(l.name)...)
		}
		l.indexed = indexOf(entries)
	})
	return l.indexed
}

// Of returns the part of a list from NewList that is in the given languages.
func (l *List) Of(languages ...*Language) *List {
	var bits uint64
	for _, language := range languages {
		bits |= language.bit
	}
	narrowed, ok := l.narrowed.Load(bits)
	if !ok {
		narrowed, _ = l.narrowed.LoadOrStore(bits, &List{name: l.name, languages: append([]*Language{}, languages...)})
	}
	return narrowed.(*List)
}

// At returns the index after the longest entry that starts at words[i], or 0.
func (l *List) At(words []Word, i int) int {
	if i >= len(words) {
		return 0
	}
	return l.index().at(words, i)
}

// Find returns the first entry in words, which is words[from:to].
func (l *List) Find(words []Word) (from, to int, ok bool) {
	x := l.index()
	for i := range words {
		if end := x.at(words, i); end > 0 {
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
func (l *List) In(s string) bool {
	var buffer [sentenceWords]Word
	return l.Has(AppendWords(buffer[:0], s))
}

// sentenceWords is room for the words of most sentences, which then need no allocation.
const sentenceWords = 48

// Opens reports whether s starts with an entry, and returns what follows it.
func (l *List) Opens(s string) (rest string, ok bool) {
	const enough = 200 // bytes
	var buffer [sentenceWords]Word
	words := AppendWords(buffer[:0], Head(s, enough))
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
