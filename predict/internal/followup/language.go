package followup

import (
	"strings"

	"predict-lsp/context/text"
)

var genericWords = text.NewList("followup.generic")

// isGeneric reports whether a prompt names nothing, as "review the code for issues" does not.
func isGeneric(prompt string) bool { return genericWords.Covers(text.Words(prompt)) }

var categoryWords = func() (lists []*text.List) {
	for _, category := range categories {
		lists = append(lists, text.NewList("category."+category))
	}
	return lists
}()

// categoryOf goes by the first word that tells, in any language.
func categoryOf(prompt string) string {
	words := text.Words(prompt)
	for at := range words {
		for i, list := range categoryWords {
			if list.At(words, at) > 0 {
				return categories[i]
			}
		}
	}
	return "extend"
}

// phrased fills in one of a language's [followup] phrases. Its title names the subject too.
func phrased(language *text.Language, phrase, category, subject string, label ...string) Item {
	title, prompt, _ := strings.Cut(language.Say("followup."+phrase, append([]string{subject}, label...)...), "|")
	if subject != "" {
		title += ": " + strings.ReplaceAll(subject, "`", "")
	}
	return Item{Text: prompt, Title: titleOf(title), Category: category}
}
