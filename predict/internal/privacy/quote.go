package privacy

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"predict-lsp/context/redact"
)

// Folded is the form in which texts are compared when forgetting: the same whatever the case, spacing or Unicode form.
// The store keeps hashes of it, so it is part of the store's format.
func Folded(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		text = strings.Map(plainRune, norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text))))
	}
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

func plainRune(r rune) rune {
	const dotAbove = '\u0307' // left over from a Turkish capital
	switch {
	case r == dotAbove, unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case r == 'ı':
		return 'i'
	case r == '‘', r == '’':
		return '\''
	case r == '“', r == '”':
		return '"'
	}
	return r
}

// A Quote is text that a person gave to find stored prompts by. It may hold secrets that those have lost.
type Quote struct {
	forms []string // folded
}

// NewQuote returns the quote of a text.
func NewQuote(text string) Quote {
	const mostWords = 128
	masked := redact.UnexplainedAlone(redact.Text(text))
	forms := []string{text, redact.Text(text), masked}
	// A secret that only its conversation gave away could be any word that is not an ordinary one.
	words := strings.Fields(masked)
	for _, word := range slices.Clone(words) { // or a part of one, in an address that is quoted without its start
		words = append(words, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(":@=/", r) })...)
	}
	for _, word := range words[:min(len(words), mostWords)] {
		if word = strings.Trim(word, "\"'`*().,;:?"); !redact.Plain(word) {
			forms = append(forms, strings.ReplaceAll(masked, word, Mark))
		}
	}
	var q Quote
	for i, form := range forms {
		// The mark alone would pick every prompt that held any secret.
		if form = Folded(form); !slices.Contains(q.forms, form) && (i == 0 || isTelling(strings.ReplaceAll(form, Mark, ""))) {
			q.forms = append(q.forms, form)
		}
	}
	return q
}

func isTelling(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

// In returns the folded text by which a stored text is found, if it is.
func (q Quote) In(stored string) (found string, ok bool) {
	stored = Folded(stored)
	for _, form := range q.forms {
		if form != "" && strings.Contains(stored, form) {
			return form, true
		}
	}
	return stored, isWholeOf(q.forms[0], stored)
}

// Forms returns the folded texts that the quote stands for.
func (q Quote) Forms() []string { return q.forms }

// isWholeOf reports whether quote is all of a stored prompt, with anything at all in place of each mark.
func isWholeOf(quote, stored string) bool {
	const fewestWords = 3 // "password reset" is no quote of "password [redacted]"
	pieces := strings.Split(stored, Mark)
	if len(pieces) == 1 || len(strings.Fields(strings.Join(pieces, " "))) < fewestWords {
		return false
	}
	rest, fits := strings.CutPrefix(quote, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		_, after, found := strings.Cut(rest, piece)
		rest, fits = after, fits && found
	}
	return fits && strings.HasSuffix(rest, pieces[len(pieces)-1])
}
