package guard

import (
	"slices"
	"strings"
	"sync"

	"predict-lsp/context/text"
)

// A class is a set of parts that a word can play. The [guard] table of English describes each.
type class uint64

const (
	wipes class = 1 << iota
	deletes
	removes
	resets
	skips
	deploys
	publishes
	changes
	reveals
	store
	data
	checks
	code
	everything
	production
	rehearsal
	secret
	key
	private
	masked
	named
	pronoun
	preposition
	conjunction
	negation
	denies
	beforeNoun
	filler
	affirms
	assents
	refuses
	asks
	creates
	moves
	advises
	abstract

	foreignVerb // not English, so its object may stand anywhere in the clause
	inner       // a later character of a listed word, in a script that has one Word for each

	destroys = wipes | deletes | removes | resets | skips
	verbs    = destroys | deploys | publishes | changes | reveals | creates
)

var classNames = map[string]class{
	"wipes": wipes, "deletes": deletes, "removes": removes, "resets": resets, "skips": skips, "deploys": deploys, "publishes": publishes,
	"changes": changes, "reveals": reveals, "store": store, "data": data, "checks": checks, "code": code, "everything": everything,
	"production": production, "rehearsal": rehearsal, "secret": secret, "key": key, "private": private, "masked": masked, "named": named,
	"pronoun": pronoun, "preposition": preposition, "conjunction": conjunction, "negation": negation, "denies": denies,
	"before_noun": beforeNoun, "filler": filler, "affirms": affirms, "assents": assents, "refuses": refuses, "asks": asks,
	"creates": creates, "moves": moves, "advises": advises, "abstract": abstract, "inert": 0,
}

// A lexicon holds the classes of the words of every language, since people mix them.
type lexicon struct {
	words, stems map[string]class
	compounds    map[string][]string // the words of several characters that start with a Word, longest first
}

const shortestStem, longestStem = 4, 24 // bytes

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{words: map[string]class{}, stems: map[string]class{}, compounds: map[string][]string{}}
	for _, language := range text.Languages() {
		for name, c := range classNames {
			for _, entry := range language.Entries("guard." + name) {
				l.add(text.Fold(entry), c, language != text.English())
			}
		}
	}
	for _, compounds := range l.compounds {
		slices.SortFunc(compounds, func(a, b string) int { return len(b) - len(a) })
	}
	return l
})

// add keeps a verb that English has too as an English one. English comes first.
func (l *lexicon) add(entry string, c class, foreign bool) {
	table := l.words
	if stem, ok := strings.CutSuffix(entry, "*"); ok {
		table, entry = l.stems, stem
	}
	known, listed := table[entry]
	if foreign && c&verbs != 0 && known&verbs == 0 {
		c |= foreignVerb
	}
	table[entry] = known | c
	var buffer [12]text.Word
	if parts := text.AppendWords(buffer[:0], entry); len(parts) > 1 && !listed {
		l.compounds[parts[0].Text] = append(l.compounds[parts[0].Text], entry)
	}
}

// at returns the class of the listed word at the start of rest, whose first Word is first, and its length in bytes.
func (l *lexicon) at(first, rest string) (class, int) {
	for _, compound := range l.compounds[first] {
		if strings.HasPrefix(rest, compound) {
			return l.words[compound], len(compound)
		}
	}
	c, listed := l.words[first]
	if at := strings.IndexByte(first, '\''); !listed && at > 0 && at <= len("dell") { // j'efface
		first = first[at+1:]
		c, listed = l.words[first]
	}
	for n := min(len(first), longestStem); !listed && n >= shortestStem; n-- {
		c, listed = l.stems[first[:n]]
	}
	return c, 0
}

// A passage is the words of folded text, with their classes.
type passage struct {
	source  string
	words   []text.Word
	classes []class
}

func read(folded string) passage {
	l, words := loadLexicon(), text.Words(folded)
	p := passage{folded, words, make([]class, len(words))}
	for i := 0; i < len(words); {
		c, size := l.at(words[i].Text, folded[words[i].Start:])
		end := words[i].Start + size
		p.classes[i] = c
		for i++; i < len(words) && words[i].Start < end; i++ {
			p.classes[i] = c | inner
		}
	}
	return p
}

// is reports whether there is a word at i, of one of the classes.
func (p passage) is(i int, c class) bool { return i >= 0 && i < len(p.classes) && p.classes[i]&c != 0 }

// word returns the word at i, or "".
func (p passage) word(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	return p.words[i].Text
}

// first returns the index of the first word of one of the classes in [from, to), or to.
func (p passage) first(from, to int, c class) int {
	for from < to && !p.is(from, c) {
		from++
	}
	return from
}

func (p passage) has(from, to int, c class) bool { return p.first(from, to, c) < to }

// before returns the index of the word before i in its clause, or -1.
func (p passage) before(i int) int {
	if i <= 0 || p.words[i-1].Clause != p.words[i].Clause {
		return -1
	}
	return i - 1
}

// after returns the index after the listed word at i.
func (p passage) after(i int) int {
	for i++; p.is(i, inner); {
		i++
	}
	return i
}

// clause returns the bounds of the clause around i, or of as much of it as can bear on that word.
func (p passage) clause(i int) (from, to int) {
	const reach = 24
	for from = i; i-from < reach && p.before(from) >= 0; {
		from--
	}
	return from, text.ClauseEnd(p.words, i)
}

// statementStart returns the index after the last conjunction or comma before i.
func (p passage) statementStart(i int) int {
	from, _ := p.clause(i)
	for i > from && !p.is(i-1, conjunction) {
		i--
	}
	return i
}

// requestEnd returns the index after the last word that belongs with the verb at i.
func (p passage) requestEnd(i int) int {
	end := text.ClauseEnd(p.words, i)
	for j := i + 1; j < end; j++ {
		// "the branch and the database" is one object.
		if p.is(j, conjunction) && (j+1 == end || p.word(j+1) != "the") {
			return j
		}
	}
	return end
}

func (p passage) negated(i int) bool {
	if p.word(p.before(i)) == "git" {
		i--
	}
	denial := p.before(i)
	earlier := p.word(p.before(denial))
	if p.word(denial) == "0" || p.word(denial) == "to" && earlier == "0" { // a plan's count, as in "0 to destroy"
		return true
	}
	return p.is(denial, negation) && earlier != "why" && earlier != "not"
}
