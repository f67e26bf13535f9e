package followup

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// unspaced lists the scripts written without spaces, and how many of their characters make a typical word.
var unspaced = []struct {
	script  *unicode.RangeTable
	perWord int
}{{unicode.Han, 2}, {unicode.Hiragana, 4}, {unicode.Katakana, 8}, {unicode.Thai, 5}, {unicode.Lao, 5}, {unicode.Khmer, 5}, {unicode.Myanmar, 5}}

// wordStarts returns the offset of each word. A path or an identifier is one word.
func wordStarts(text string) []int {
	const outside, spaced = -2, -1
	var starts []int
	run, length := outside, 0
	for at, r := range text {
		script := spaced
		for i, u := range unspaced {
			if unicode.Is(u.script, r) {
				script = i
			}
		}
		switch {
		case unicode.IsSpace(r) || strings.ContainsRune("、。，：；！？", r):
			run = outside
		case r == 'ー' || script == spaced && !unicode.IsLetter(r) && !unicode.IsDigit(r):
		case script != run || script != spaced && length == unspaced[script].perWord:
			starts, run, length = append(starts, at), script, 1
		default:
			length++
		}
	}
	return starts
}

func countWords(text string) int { return len(wordStarts(text)) }

// firstWords cuts text after n words.
func firstWords(text string, n int) string {
	starts := wordStarts(text)
	if len(starts) <= n {
		return text
	}
	return strings.TrimRight(text[:starts[n]], " ,;:([\"'`“«-—–/@$.、，：；（「") + "…"
}

func titleOf(text string) string {
	const words, characters = 6, 48
	title := []rune(firstWords(trimStop(text), words))
	if len(title) > characters {
		title = append(title[:characters-1], '…')
	}
	return string(title)
}

// oneLine joins the lines of text. Other control characters stay, for the guards to refuse.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// plain is oneLine without anything that could move a cursor or reorder text.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, oneLine(text))
}

func trimStop(text string) string { return strings.TrimRight(text, " .,;:!?…。，、：；！？") }

func isQuestion(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
}

func endsInColon(sentence string) bool {
	return strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "：")
}

// capitalised leaves alone a first word that may be a name in code.
func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	first, size := utf8.DecodeRuneInString(text)
	if text == "" || word != strings.ToLower(word) || strings.ContainsAny(word, "._/(") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// uncapitalised leaves alone a first word with capitals of its own, such as README.
func uncapitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	first, size := utf8.DecodeRuneInString(word)
	if len(word) == size || word[size:] != strings.ToLower(word[size:]) || strings.ContainsAny(word, "._/(") {
		return text
	}
	return string(unicode.ToLower(first)) + text[size:]
}

var (
	aside      = lazily(`\s+\([^()]*\)|（[^（）]*）`)
	clauseMark = lazily(`\s[—–-]\s|—|[;；：，]|[:,]\s`)
)

// clipped makes a stretch of a reply short enough to quote, by dropping asides and then whole clauses.
// It returns "" if that is not enough, since half a clause says nothing.
func clipped(text string, mostWords int) string {
	const bytesPerWord = 12
	fits := func(text string) bool {
		return countWords(text) <= mostWords && len(text) <= mostWords*bytesPerWord && strings.Count(text, "`")%2 == 0 &&
			strings.Count(text, "(") == strings.Count(text, ")")
	}
	if text = trimStop(text); fits(text) {
		return text
	}
	if text = aside().ReplaceAllString(text, ""); fits(text) {
		return text
	}
	longest := ""
	for _, mark := range clauseMark().FindAllStringIndex(text, mostWords) {
		if fits(text[:mark[0]]) {
			longest = text[:mark[0]]
		}
	}
	return longest
}
