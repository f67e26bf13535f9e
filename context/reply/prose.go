package reply

import (
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
)

var (
	aside      = text.Lazy(`\s+\([^()]*\)|（[^（）]*）`)
	clauseMark = text.Lazy(`\s[—–-]+\s|—|[;；：，]|[:,]\s`)
	titleMark  = text.Lazy(`\s[—–←-]+\s|—|[;；：]|:\s`)
)

// TrimStop removes the punctuation that ends a sentence.
func TrimStop(s string) string { return strings.TrimRight(s, " .,;:!?…。，、：；！？") }

func isQuestion(sentence string) bool {
	last := text.LastRune(strings.TrimRight(sentence, ` )）*_!！`))
	return last == '?' || last == '？'
}

func endsInColon(sentence string) bool {
	last := text.LastRune(sentence)
	return last == ':' || last == '：'
}

func balanced(s string) bool {
	return strings.Count(s, "`")%2 == 0 && strings.Count(s, "(") <= strings.Count(s, ")")
}

// withoutCode puts one meaningless word of the same length in the place of each span of code.
func withoutCode(s string) string { return masked(s, '`', '`') }

func masked(s string, opens, closes byte) string {
	if strings.IndexByte(s, opens) < 0 {
		return s
	}
	hidden := []byte(s)
	for at := 0; ; {
		start := strings.IndexByte(s[at:], opens) + 1
		length := strings.IndexByte(s[at+start:], closes)
		if start == 0 || length < 0 {
			return string(hidden)
		}
		for i := range length {
			hidden[at+start+i] = 'x'
		}
		at += start + length + 1
	}
}

// Clip makes a stretch of a reply short enough to quote, by dropping asides and then whole clauses.
// It returns "" if that is not enough, since half a clause says nothing.
func Clip(s string, mostWords int) string {
	const lettersPerWord = 7
	fits := func(s string) bool {
		return utf8.RuneCountInString(s) <= mostWords*lettersPerWord && text.CountWords(s) <= mostWords && balanced(s)
	}
	if s = TrimStop(s); fits(s) {
		return s
	}
	if s = aside().ReplaceAllString(s, ""); fits(s) {
		return s
	}
	longest := ""
	for _, mark := range clauseMark().FindAllStringIndex(s, mostWords) {
		if fits(s[:mark[0]]) {
			longest = s[:mark[0]]
		}
	}
	return longest
}
