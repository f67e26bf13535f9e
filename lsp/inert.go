package lsp

import (
	"strings"
	"unicode"
)

// linkBreaker keeps editors that render messages as Markdown from making a link, which can run a command, or an icon.
var linkBreaker = strings.NewReplacer("](", "] (", "$(", "$ (")

// inert makes a message that may quote a file or a provider safe to show in an editor's UI.
func inert(message string) string {
	return linkBreaker.Replace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, message))
}
