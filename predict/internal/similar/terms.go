package similar

import (
	"strings"
	"sync"
	"unicode"

	"predict-lsp/context/text"
)

type kind int

const (
	filler kind = iota
	negation
	word
	number
	file
)

// A term is a word reduced to what it means, or one character of a script written without spaces.
type term struct {
	text string
	kind kind
}

func (t term) weight() int {
	if t.kind == filler {
		return 1
	}
	return 8
}

var (
	fillers   = text.NewList("similar.filler")
	negations = text.NewList("similar.negation")
	choosers  = text.NewList("similar.chooser")
	synonyms  = rewordingsOf("similar.same")
	labels    = rewordingsOf("similar.labels")

	opposites = sync.OnceValue(func() (pairs [][2]string) {
		for _, language := range text.Languages() {
			for _, pair := range language.Entries("similar.opposite") {
				one, other, _ := strings.Cut(text.Fold(pair), " ")
				pairs = append(pairs, [2]string{stem(one), stem(other)})
			}
		}
		return pairs
	})
)

// rewordings are the entries "a|b > c" of a list.
type rewordings struct {
	any   *text.List
	from  []*text.List
	usual []string
}

func rewordingsOf(name string) func() rewordings {
	return sync.OnceValue(func() (r rewordings) {
		var all []string
		for _, language := range text.Languages() {
			for _, entry := range language.Entries(name) {
				from, usual, _ := strings.Cut(entry, " > ")
				all, r.from, r.usual = append(all, from), append(r.from, text.ListOf(from)), append(r.usual, usual)
			}
		}
		r.any = text.ListOf(strings.Join(all, ","))
		return r
	})
}

// at returns the usual word for what starts at words[i], and where that ends.
func (r rewordings) at(words []text.Word, i int) (usual string, end int) {
	if end = r.any.At(words, i); end > 0 {
		for n, from := range r.from {
			if from.At(words, i) == end {
				return r.usual[n], end
			}
		}
	}
	return "", 0
}

func termsOf(prompt string) []term {
	words := text.Words(prompt)
	terms := make([]term, 0, len(words))
	for at, isLabel := 0, false; at < len(words); {
		written := words[at].Text
		usual, reworded := synonyms().at(words, at)
		label, labelled := labels().at(words, at)
		denied, padded := negations.At(words, at), fillers.At(words, at)
		t, end := termOf(written), at+1
		switch {
		case isLabel && labelled > 0:
			t, end = term{label, number}, labelled
		case isLabel && len(written) == 1:
			t.kind = number
		case reworded > 0 && reworded >= denied:
			t, end = termOf(usual), reworded
		case denied > 0:
			t, end = term{"not", negation}, denied
		case padded > 0:
			t, end = term{written, filler}, padded
		}
		if written != "|" && !unicode.Is(unicode.So, text.FirstRune(written)) {
			terms = append(terms, t)
		}
		at, isLabel = end, choosers.At(words, at) > 0
	}
	return terms
}

func termOf(written string) term {
	switch {
	case strings.ContainsFunc(written, unicode.IsDigit):
		return term{written, number}
	case strings.ContainsAny(written, "./"):
		return term{written, file}
	default:
		return term{stem(written), word}
	}
}

func stem(written string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if root, found := strings.CutSuffix(written, ending); found && len(root) >= 3 {
			return root
		}
	}
	return written
}
