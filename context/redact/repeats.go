package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	shortestPart  = 6    // of a longer secret
	reach         = 96   // bytes between a secret and the words that give it away
	longestPEM    = 8000 // bytes
	mostSightings = 16   // of one word; a secret is given away where it is first told
)

// Repeats recognises the secrets of some texts where they recur without the words that gave them away,
// as in "log in with hunter2" after "the password is hunter2". It is safe for concurrent use.
//
// It looks up the words that it is asked about, because redacting a whole conversation is too slow for a keystroke.
type Repeats struct {
	texts         []string
	nearPasswords func() []string // the only places where a plain word can be a secret
	verdicts      sync.Map        // word to whether it is secret
}

// NewRepeats returns the recogniser for the last 256 KiB or so of texts, oldest first. It reads them only when it has to.
func NewRepeats(texts []string) *Repeats {
	const mostRead = 256 << 10
	from := len(texts)
	for room := mostRead; from > 0 && room > 0; from-- {
		room -= min(len(texts[from-1]), mostRead/8) // one long paste does not push out all the rest
	}
	texts = texts[from:]
	return &Repeats{texts: texts, nearPasswords: sync.OnceValue(func() []string { return nearPasswords(texts) })}
}

// wordPatterns cut text three ways, as a secret may hold punctuation or be joined to a name by it.
var wordPatterns = []func() *regexp.Regexp{
	lazily(`\w[!#-&*-_a-~]{2,}\w`),
	lazily(`\w[!#-&*+\-.0-9>-Z^_a-z~]{2,}\w`),
	lazily(`[A-Za-z0-9]{4,}`),
}

// Text returns s with each repeated secret, or long part of one, replaced by [Mark].
func (r *Repeats) Text(s string) string {
	var secrets []span
	for _, pattern := range wordPatterns {
		for _, at := range pattern().FindAllStringIndex(s, -1) {
			if found := (span{at[0], at[1]}); r.isSecret(found.in(s)) {
				secrets = append(secrets, found)
			}
		}
	}
	return mask(s, secrets)
}

// defaultPasswords are no secret, and hiding them would hide the subject of the conversation.
var defaultPasswords = strings.Fields(`admin changeme example mysql pass passwd password postgres redacted redis root secret test testing token user`)

func (r *Repeats) isSecret(word string) bool {
	if known, ok := r.verdicts.Load(word); ok {
		return known == true
	}
	var places []string
	switch {
	case slices.Contains(defaultPasswords, strings.ToLower(word)):
	case isPlain(word):
		places = r.nearPasswords()
	default:
		places = r.texts
	}
	secret := hiddenIn(places, word)
	r.verdicts.Store(word, secret)
	return secret
}

// isPlain reports whether word could be prose or a name in code, which no rule but a password's takes for a secret.
func isPlain(word string) bool {
	const longestWord = 15
	return len(word) <= longestWord && !strings.ContainsFunc(word, unicode.IsDigit) || isIdentifier(word) || isReference(word)
}

func hiddenIn(texts []string, word string) bool {
	sightings := 0
	for _, text := range texts {
		for from := 0; sightings < mostSightings; sightings++ {
			at := strings.Index(text[from:], word)
			if at < 0 {
				break
			}
			found := span{from + at, from + at + len(word)}
			if hiddenAt(text, found) {
				return true
			}
			from = found.end
		}
	}
	return false
}

// hiddenAt reports whether redacting text would hide what is at found.
func hiddenAt(text string, found span) bool {
	const longestToken = 256
	start, earliest := max(0, found.start-reach), max(0, found.start-longestPEM)
	if header := strings.LastIndex(text[earliest:found.start], "-----BEGIN"); header >= 0 {
		start = min(start, earliest+header)
	}
	end := min(len(text), found.end+longestToken)
	if space := strings.IndexAny(text[found.end:end], " \n"); space >= 0 {
		end = min(end, found.end+space+reach/2)
	}
	return slices.ContainsFunc(secretsIn(text[start:end]), func(secret span) bool {
		shared := min(start+secret.end, found.end) - max(start+secret.start, found.start)
		return shared >= min(secret.end-secret.start, shortestPart)
	})
}
