package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"predict-lsp/context/text"
)

// vocabulary holds the lists in the [secret] table of every language, by key. en.toml explains them.
var vocabulary = sync.OnceValue(func() map[string][]string {
	lists := map[string][]string{}
	for _, key := range strings.Fields("password key is of joined_name joined_is request outright lead answer_lead reply description") {
		lists[key] = text.AllEntries("secret." + key)
	}
	return lists
})

func isListed(key, word string) bool {
	return slices.Contains(vocabulary()[key], strings.ToLower(word))
}

// worded returns a regular expression, compiled at first use, in which {key} stands for any entry of that list.
func worded(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		for key, entries := range vocabulary() {
			if strings.Contains(expression, "{"+key+"}") {
				expression = strings.ReplaceAll(expression, "{"+key+"}", strings.ReplaceAll(regexp.QuoteMeta(strings.Join(entries, "\n")), "\n", "|"))
			}
		}
		return regexp.MustCompile(expression)
	})
}
