package followup

import (
	"strings"
	"unicode"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

// firstWords cuts s after n words.
func firstWords(s string, n int) string {
	starts := text.WordStarts(s)
	if len(starts) <= n {
		return s
	}
	return strings.TrimRight(s[:starts[n]], " ,;:([\"'`“«-—–/@$.、，：；（「") + "…"
}

func titleOf(prompt string) string {
	const words, characters = 6, 48
	title := []rune(firstWords(reply.TrimStop(prompt), words))
	if len(title) > characters {
		title = append(title[:characters-1], '…')
	}
	return string(title)
}

// oneLine joins the lines of s. Other control characters stay, for the guards to refuse.
func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// plain is oneLine without anything that could move a cursor or reorder text.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, oneLine(s))
}
