package redact

import (
	"strings"
	"unicode"

	"predict-lsp/context/text"
)

// followers lists, for each letter, those that often follow it in a word or a name in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxyz", "abeijlorsuy", "acehiklorstuy", "abdegilorsuy", "abcdefgilmnopqrstvwxy", "aefilorstuy", "aeghilnorsu",
	"aeiortuy", "abcdefgklmnoprstvxz", "aeosu", "aeisu", "adefilopstuy", "abeilmopsuy", "acdefgiklnopstuvy", "abcdfgiklmnoprstuvwxy",
	"adehiloprstuy", "lu", "acdegiklmnorstuvy", "acehiklmnopqstuwy", "acefhilmoprstuy", "abcdegilmnprst", "aeio", "aehinors", "aeipt",
	"elmnopst", "aeio",
}

// breaksIn counts the neighbouring characters that do not go on as a word or a number does.
func breaksIn(s string) (breaks int) {
	const lowerCase = 'a' - 'A'
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		switch {
		case isDigit(a) && isDigit(b), a == b:
		case !isUpper(a) && !isLower(a), !isUpper(b) && !isLower(b), isLower(a) && isUpper(b):
			breaks++
		case isUpper(a) && isUpper(b) && i > 1 && isLower(s[i-2]):
			breaks++
		case strings.IndexByte(followers[(a|lowerCase)-'a'], b|lowerCase) < 0:
			breaks++
		}
	}
	return breaks
}

const shortestRandom = 8

// looksRandom reports whether a run of characters was made by a machine and not of words.
func looksRandom(s string) bool {
	const long = 16
	if len(s) < shortestRandom || strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	breaks, steps := breaksIn(s), len(s)-1
	switch digits := hasDigit(s); {
	case isHex(s):
		return digits && breaks >= 3
	case !digits && len(s) < 12, !digits && !hasBothCases(s) && len(s) < long:
		return false
	case madeOfWords(s):
		return false
	case len(s) < long || !digits:
		return breaks >= 5 && breaks*100 >= steps*48
	default:
		return breaks*100 >= steps*42
	}
}

// madeOfWords reports whether much of s is stretches that read as words, as in a name with a number or two in it.
func madeOfWords(s string) bool {
	const shortestWord = 5
	inWords, start := 0, 0
	for i := 1; i <= len(s); i++ {
		if i < len(s) && isLower(s[i]) && breaksIn(s[i-1:i+1]) == 0 {
			continue
		}
		if i-start >= shortestWord {
			inWords += i - start
		}
		start = i
	}
	return inWords*3 > len(s) && inWords > shortestWord
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdefABCDEF") == "" }

const shortHash = 12

func isCommitHash(s string) bool {
	return isHex(s) && s == strings.ToLower(s) && (len(s) <= shortHash || len(s) == 40)
}

var (
	namedFile  = text.Lazy(`^[^=:]*(?::[\\/][^=:]*)?\.[a-z][a-z0-9]{0,4}(?::\d+)*$`)
	hostFirst  = text.Lazy(`^(?:[\w-]+\.)+(?:com|net|org|io|dev|co|ai|cloud)/`)
	wordInPath = text.Lazy(`(?:^|[/\\@])\.?(?:[a-z]{3,}|[A-Z][a-z]{3,})[/\\]`)
)

// isPath reports whether a word is a file's name or a path. A URL is neither: its random part may be what lets one in.
func isPath(s string) bool {
	return strings.ContainsAny(s, `./\`) && !strings.Contains(s, "://") && !strings.ContainsAny(s, "+?") &&
		(namedFile().MatchString(s) || wordInPath().MatchString(s))
}

// unexplained finds the strings that look random and are no path. isHash says which are taken for commits.
func unexplained(text string, isHash func(string) bool) (secrets []span) {
	for _, word := range wordsOf(text, span{0, len(text)}) {
		if word.end-word.start < shortestRandom {
			continue
		}
		var found []span
		for _, part := range randomParts(word.in(text)) {
			if part = (span{word.start + part.start, word.start + part.end}); !isHash(part.in(text)) {
				found = append(found, part)
			}
		}
		if len(found) > 0 && (!isPath(word.in(text)) || hostFirst().MatchString(word.in(text))) {
			secrets = append(secrets, found...)
		}
	}
	return secrets
}

// randomParts cuts a word where an address or an assignment would.
func randomParts(word string) (parts []span) {
	symbols := "!@#$%^&*+~"
	if strings.Contains(word, "://") {
		symbols = ""
	}
	inPiece := func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte(symbols, c) >= 0 }
	// A token may hold dashes and slashes, so the unwordlike pieces that they join are judged together.
	var group []span
	judge := func() {
		if len(group) > 0 && isRandomGroup(word, group) {
			parts = append(parts, span{group[0].start, group[len(group)-1].end})
		}
		group = group[:0]
	}
	for piece := range runsOf(word, inPiece) {
		if len(group) > 0 && strings.Trim(word[group[len(group)-1].end:piece.start], "-_/") != "" {
			judge()
		}
		if isPlainPiece(piece.in(word)) {
			judge()
		} else {
			group = append(group, piece)
		}
	}
	judge()
	return parts
}

func isRandomGroup(word string, pieces []span) bool {
	const fewestInGroups = 12 // as in a licence key
	var joined strings.Builder
	for _, piece := range pieces {
		if s := piece.in(word); looksRandom(s) && (len(pieces) == 1 || !isCommitHash(s)) {
			return true
		}
		joined.WriteString(piece.in(word))
	}
	all := joined.String()
	if len(all) < fewestInGroups || isHex(all) {
		return len(pieces) >= 5 && uuid().MatchString(word)
	}
	return hasDigit(all) && looksRandom(all) && breaksIn(all)*2 >= len(all)
}

var uuid = text.Lazy(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)

// isPlainPiece reports whether a piece of a token reads as a word.
func isPlainPiece(s string) bool {
	return len(s) >= 3 && !hasDigit(s) && !isHex(s) && breaksIn(s)*4 < len(s)
}

var aboutCommits = text.Lazy(`(?i)\b(?:commit|revert|cherry|rebas|check ?out|merg|bisect|branch|(?:git|reset|diff|show|sha1?|hash|tag)(?:e?s)?\b)`)

// Unexplained returns s without the strings that look random, since patterns miss some secrets. Paths and commit hashes stay.
func Unexplained(s string) string { return mask(s, unexplained(s, isCommitHash)) }

// UnexplainedAlone is [Unexplained] for text that outlives its conversation. Many tokens have the shape of a whole commit hash,
// so one stays only if s speaks of commits.
func UnexplainedAlone(s string) string {
	return mask(s, unexplained(s, func(part string) bool {
		return isCommitHash(part) && (len(part) <= shortHash || aboutCommits().MatchString(s))
	}))
}
