package redact

import (
	"iter"
	"strings"
	"unicode"

	"predict-lsp/context/text"
)

const shortestPassword = 6

var (
	word       = text.Lazy(`^\pL?\p{Ll}+(?:-\p{Ll}+)*$`)
	identifier = text.Lazy(`^[a-z]{1,14}(?:[_-][a-z]{1,14}\d{0,2})+$`)
	// reference matches what names a secret without being one: a variable, a placeholder, a call, a field or a path.
	reference = text.Lazy(`^(?:\$[{(]|\$[A-Za-z_]+$|\{|<|(?i:\[redacted)|%\w+%|[*•.xX]+$|[A-Z]+(?:_[A-Z]+)+$|[A-Za-z_.]+\d{0,3}[(\[](?:$|.*[)\]]|[A-Za-z_.]+$|\d+$)|` +
		`[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$|[~.]*/[\w./-]+$|[\w./-]+\.[a-z]{1,4}(?::\d+)*$|https?://[^@]*$|[\w.+-]+@[\w-]+(?:\.[a-z]+)+$|` +
		`[A-Za-z_]+(?:Password|_password|Passwd|Pwd|Hash|_hash)[A-Za-z_]*$|password[A-Z_][A-Za-z_]+$)`)
	// technical matches the names with digits that are spoken of near passwords: algorithms, sizes, versions and tickets.
	technical = text.Lazy(`(?i)^(?:(?:sha|md|argon|pbkdf|aes|rsa|base|utf|oauth|auth|ed|hs|rs|es|x|tls|ipv|http|u?int|float|python|node|vue|win|ec|s|h|v|rfc|iso|pkcs|saml|fido|log|i|k|e|a|gpt|` +
		`sqlite|psycopg|boto|step|phase|option|user|line|port)[-_]?\d[\d.]*[a-z]{0,3}\d?(?:[-_/].*)?|\d[\d.,x-]*[a-z]{0,5}|\d+-[a-z]+|(?-i:[A-Z]+-\d+|#\d+))$`)
)

func isWord(s string) bool       { return word().MatchString(s) }
func isIdentifier(s string) bool { return identifier().MatchString(s) }
func isLiteral(s string) bool    { return !reference().MatchString(s) }

func describesPassword(word string) bool {
	word = strings.ToLower(word)
	return isListed("description", word) || isWord(word) && (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing"))
}

// isReply reports whether word belongs to an answer that gives no password.
func isReply(word string) bool {
	return isListed("reply", word) || strings.HasPrefix(word, "/") || len(word) < 3
}

// likePassword reports whether a word could be one that a person chose: not prose, a name in code or a technical term.
func likePassword(s string) bool {
	if len(s) < shortestPassword || !strings.ContainsFunc(s, unicode.IsLetter) {
		return false
	}
	marked := hasDigit(s) || strings.ContainsAny(strings.Trim(s, "!?@#$&*_"), "!@#$%^&*") || looksRandom(s)
	return marked && isLiteral(s) && !technical().MatchString(s) && !isPath(s)
}

// likeStrongPassword reports whether a word could hardly be anything else, near talk of a password.
func likeStrongPassword(s string) bool {
	const shortest = 8
	return len(s) >= shortest && likePassword(s) && !strings.ContainsAny(s, "=\"'`()[]{}<>:,") && !isCommitHash(s) &&
		(looksRandom(s) || hasDigit(s) && hasBothCases(s) && strings.ContainsAny(s, "!@#$%^&*"))
}

// mixed accepts a value of at least this length that has both letters and digits.
func mixed(length int) func(string) bool {
	return func(s string) bool {
		return len(s) >= length && hasDigit(s) && strings.ContainsFunc(s, unicode.IsLetter) && isLiteral(s)
	}
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isUpper(c) || isLower(c) }
func hasDigit(s string) bool     { return strings.ContainsAny(s, "0123456789") }

func hasBothCases(s string) bool {
	return strings.ContainsFunc(s, unicode.IsUpper) && strings.ContainsFunc(s, unicode.IsLower)
}

// runsOf yields the longest stretches of text whose bytes all belong.
func runsOf(text string, belongs func(byte) bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && belongs(text[at]) {
				at++
			}
			if at > start && !yield(span{start, at}) {
				return
			}
		}
	}
}

// wordsOf cuts part of text at spaces and at scripts that use none, and leaves out the quotes, markup and punctuation around each word.
func wordsOf(text string, part span) (words []span) {
	const firstUnspaced = 0x2000 // from here on there is only punctuation and the scripts of East Asia
	parts := func(r rune) bool { return r <= ' ' || r == '\u00a0' || r >= firstUnspaced && r != '’' && r != '€' }
	at := part.start
	for field := range strings.FieldsFuncSeq(part.in(text), parts) {
		at += strings.Index(text[at:], field)
		if word := trimmed(text, span{at, at + len(field)}, "\"'`*([«", "\"'`*)].,;:?»’"); word.start < word.end {
			words = append(words, word)
		}
		at += len(field)
	}
	return words
}

func trimmed(text string, s span, left, right string) span {
	s.start = s.end - len(strings.TrimLeft(s.in(text), left))
	s.end = s.start + len(strings.TrimRight(s.in(text), right))
	return s
}
