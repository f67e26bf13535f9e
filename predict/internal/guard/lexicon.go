package guard

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A class is a set of parts that a word can play. lexicon.txt describes each.
type class uint32

const (
	wipes class = 1 << iota
	deletes
	removes
	resets
	skips
	deletesAnywhere
	skipsAnywhere
	data
	store
	checks
	code
	everything
	pronoun
	preposition
	conjunction
	negation
	beforeNoun
	filler
	affirms
	assents
	refuses
	vague
	creates
	moves
	advises
	abstract
)

var classNames = map[string]class{
	"wipes": wipes, "deletes": deletes, "removes": removes, "resets": resets, "skips": skips,
	"deletes-anywhere": deletesAnywhere, "skips-anywhere": skipsAnywhere,
	"data": data, "store": store, "checks": checks, "code": code, "everything": everything, "pronoun": pronoun,
	"preposition": preposition, "conjunction": conjunction, "negation": negation, "before-noun": beforeNoun, "filler": filler,
	"affirms": affirms, "assents": assents, "refuses": refuses, "vague": vague,
	"creates": creates, "moves": moves, "advises": advises, "abstract": abstract, "inert": 0,
}

//go:embed lexicon.txt
var lexiconText string

//go:embed phrases.txt
var phrasesText string

// An entry is what is known of one word.
type entry struct {
	class     class
	languages language
	phrases   []phrase // those that start with it
}

var unlisted = &entry{}

// A phrase is a pattern of words. Each slot lists the words that fit it; a nil slot is a gap within the clause.
type phrase struct {
	kind  string
	slots [][]string
}

type lexicon struct {
	words    map[string]*entry
	stems    map[string]*entry
	unspaced map[rune][]string // by first rune, longest first
}

const shortestStem, longestStem = 4, 16 // bytes

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{words: map[string]*entry{}, stems: map[string]*entry{}, unspaced: map[rune][]string{}}
	for name, line := range sections(lexiconText) {
		for text := range strings.FieldsSeq(line) {
			e := l.add(text)
			e.class |= classNames[name]
			e.languages |= languageNames[name]
		}
	}
	for kind, line := range sections(phrasesText) {
		for pattern := range strings.SplitSeq(line, ";") {
			l.addPhrase(kind, pattern)
		}
	}
	for _, texts := range l.unspaced {
		slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	}
	return l
})

// sections yields each folded line of a word list with the name of the [section] it is in.
func sections(list string) func(yield func(name, line string) bool) {
	return func(yield func(name, line string) bool) {
		var name string
		for line := range strings.Lines(list) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				name, _, _ = strings.Cut(line[1:], "]")
			case !yield(name, fold(line)):
				return
			}
		}
	}
}

func (l *lexicon) add(text string) *entry {
	table := l.words
	if stem, ok := strings.CutSuffix(text, "*"); ok {
		table, text = l.stems, stem
	}
	if table[text] == nil {
		table[text] = &entry{}
		if first, _ := utf8.DecodeRuneInString(text); unspaced(first) {
			l.unspaced[first] = append(l.unspaced[first], text)
		}
	}
	return table[text]
}

func (l *lexicon) addPhrase(kind, pattern string) {
	p := phrase{kind: kind}
	for slot := range strings.FieldsSeq(pattern) {
		if slot == "_" {
			p.slots = append(p.slots, nil)
			continue
		}
		texts := strings.Split(slot, ",")
		for _, text := range texts {
			if first, _ := utf8.DecodeRuneInString(text); unspaced(first) {
				l.add(text)
			}
		}
		p.slots = append(p.slots, texts)
	}
	for _, text := range p.slots[0] {
		e := l.add(text)
		e.phrases = append(e.phrases, p)
	}
}

func (l *lexicon) find(text string) *entry {
	if e := l.words[text]; e != nil {
		return e
	}
	for n := min(len(text), longestStem); n >= shortestStem; n-- {
		if e := l.stems[text[:n]]; e != nil {
			return e
		}
	}
	return unlisted
}

// longestAt returns the length of the longest listed word that text, whose first rune is first, starts with.
func (l *lexicon) longestAt(first rune, text string) int {
	for _, known := range l.unspaced[first] {
		if strings.HasPrefix(text, known) {
			return len(known)
		}
	}
	return 0
}

// phraseAt returns the index after a phrase of the kind that starts at words[i], or 0.
func phraseAt(words []word, i int, kind string) int {
	for _, p := range words[i].phrases {
		if p.kind == kind {
			if n, ok := match(words[i+1:clauseEnd(words, i)], p.slots[1:]); ok {
				return i + 1 + n
			}
		}
	}
	return 0
}

func hasPhrase(words []word, kind string) bool {
	for i := range words {
		if phraseAt(words, i, kind) > 0 {
			return true
		}
	}
	return false
}

// match returns how many of the first words fill the slots.
func match(words []word, slots [][]string) (int, bool) {
	switch {
	case len(slots) == 0:
		return 0, true
	case slots[0] == nil:
		for gap := range words {
			if n, ok := match(words[gap:], slots[1:]); ok {
				return gap + n, true
			}
		}
	case slots[0][0] == "$":
		return 0, len(words) == 0
	case len(words) > 0 && fits(words[0].text, slots[0]):
		n, ok := match(words[1:], slots[1:])
		return n + 1, ok
	}
	return 0, false
}

func fits(text string, slot []string) bool {
	for _, want := range slot {
		if stem, ok := strings.CutSuffix(want, "*"); text == want || ok && strings.HasPrefix(text, stem) {
			return true
		}
	}
	return false
}
