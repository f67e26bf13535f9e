package redact

import (
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	shortestRepeat = 4 // a shorter secret cannot be told from other text where it recurs
	shortestPart   = 6 // of a longer one
)

// defaultPasswords are no secret, and hiding them would hide the subject of the conversation.
var defaultPasswords = strings.Fields(`admin changeme example mysql pass passwd password postgres redacted redis root secret test testing token user`)

// Secrets are those that were told in a conversation. They are recognised where they recur without the words that gave them away,
// as in "log in with hunter2" after "the password is hunter2". The zero value holds none. Only Hear and Add change it.
type Secrets struct {
	told    []string
	byStart map[string][]string // in lower case, under their first bytes
	parts   map[string]string   // each short stretch of an unwordlike piece, to that piece; in lower case
}

// Hear takes note of the secrets in text, which answers previous.
func (s *Secrets) Hear(previous, text string) {
	for _, found := range givenIn(previous, text) {
		s.Add(found.in(text))
	}
}

// Add takes note of one secret.
func (s *Secrets) Add(secret string) {
	lower := lowered(secret)
	if len(secret) < shortestRepeat || slices.Contains(defaultPasswords, lower) || slices.Contains(s.byStart[lower[:shortestRepeat]], lower) {
		return
	}
	if s.byStart == nil {
		s.byStart, s.parts = map[string][]string{}, map[string]string{}
	}
	s.told = append(s.told, strings.Clone(secret))
	s.byStart[lower[:shortestRepeat]] = append(s.byStart[lower[:shortestRepeat]], lower)
	for run := range runsOf(secret, isAlphanumeric) {
		if piece := run.in(secret); !looksRandom(piece) && !likePassword(piece) {
			continue
		}
		for at := run.start; at+shortestPart <= run.end; at++ {
			s.parts[lower[at:at+shortestPart]] = run.in(lower)
		}
	}
	// An address spells its signs in another way.
	if bare, err := url.PathUnescape(secret); err == nil && bare != secret {
		s.Add(bare)
	} else if !Plain(secret) && !strings.ContainsAny(secret, "% \n") {
		s.Add(url.QueryEscape(secret))
	}
	// A sentence may have given it a mark that it does not have.
	if bare := strings.TrimRight(secret, "!"); bare != secret && !Plain(bare) {
		s.Add(bare)
	}
}

// Told returns the secrets in the order they were noted. It must not be changed.
func (s *Secrets) Told() []string { return s.told }

// Plain reports whether a secret could also be an ordinary word, name or number in some other conversation.
func Plain(secret string) bool {
	return !likePassword(secret) && !slices.ContainsFunc(strings.Fields(secret), looksRandom)
}

// Text is [Text], and also hides these secrets wherever they recur.
func (s *Secrets) Text(text string) string {
	return mask(text, slices.Concat(givenIn("", text), s.repeatsIn(text)))
}

// Repeats hides only these secrets.
func (s *Secrets) Repeats(text string) string { return mask(text, s.repeatsIn(text)) }

func (s *Secrets) repeatsIn(text string) (repeats []span) {
	if len(s.told) == 0 {
		return nil
	}
	lower := lowered(text)
	for at := 0; at+shortestRepeat <= len(lower); at++ {
		for _, secret := range s.byStart[lower[at:at+shortestRepeat]] {
			if found := (span{at, at + len(secret)}); strings.HasPrefix(lower[at:], secret) && (standsAlone(text, found) || !Plain(found.in(text))) {
				repeats = append(repeats, found)
			}
		}
	}
	for run := range runsOf(text, isAlphanumeric) {
		if word := run.in(text); len(s.parts) == 0 || !hasDigit(word) && breaksIn(word)*3 < len(word) {
			continue
		}
		for at := run.start; at+shortestPart <= run.end; at++ {
			if piece, shared := s.parts[lower[at:at+shortestPart]]; shared && (strings.Contains(piece, run.in(lower)) || looksRandom(run.in(text))) {
				repeats = append(repeats, run)
				break
			}
		}
	}
	return repeats
}

func standsAlone(text string, s span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:s.start])
	after, _ := utf8.DecodeRuneInString(text[s.end:])
	joins := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLower(r) || unicode.IsUpper(r) }
	return !joins(before) && !joins(after)
}

// searched remembers where texts have secrets, since each turn brings the same earlier ones. It keeps hashes and offsets, never text.
var (
	searched, _ = lru.New[[2]uint64, []span](1 << 13)
	searchSeed  = maphash.MakeSeed()
)

// givenIn returns the secrets in text, which answers previous.
func givenIn(previous, text string) []span {
	key := [2]uint64{maphash.String(searchSeed, previous), maphash.String(searchSeed, text)}
	found, known := searched.Get(key)
	if !known {
		if previous == "" {
			found = secretsIn(text)
		} else {
			found = slices.Concat(givenIn("", text), answered(previous, text))
		}
		searched.Add(key, found)
	}
	return found
}
