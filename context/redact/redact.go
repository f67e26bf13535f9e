// Package redact removes secrets from text before it is stored, logged or sent.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// A rule finds one kind of secret.
type rule struct {
	keywords []string                 // lower case; only the text around one is searched
	find     func(text string) []span // of the secrets
	longest  int                      // bytes from a keyword to the end of its secret; 0 is a few lines
}

// A pattern finds secrets with a regular expression, which is compiled when it is first needed.
type pattern struct {
	regexp  func() *regexp.Regexp
	group   int                                 // the group that holds the secret; 0 means the first that matched
	confirm func(text string, found match) bool // nil accepts every match
}

func matching(expression string, confirm func(string, match) bool) func(string) []span {
	return pattern{regexp: worded(expression), confirm: confirm}.find
}

// A match locates a secret and the whole stretch that its pattern matched.
type match struct{ whole, secret span }

type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

var rules = sync.OnceValue(func() []rule { return slices.Concat(spokenRules(), writtenRules(), gitleaksRules()) })

// A trigger is one keyword of a rule. Every keyword has at least two bytes.
type trigger struct {
	keyword string
	rule    int
}

const buckets = 4096

func bucketOf(text string) int { return (int(text[0])<<6 ^ int(text[1])) % buckets }

// triggers files the keywords by their first two bytes, so that one pass over a text finds them all.
var triggers = sync.OnceValue(func() *[buckets][]trigger {
	var filed [buckets][]trigger
	for i, r := range rules() {
		for _, keyword := range r.keywords {
			filed[bucketOf(keyword)] = append(filed[bucketOf(keyword)], trigger{keyword, i})
		}
	}
	return &filed
})

// Text returns s with each secret replaced by [Mark].
func Text(s string) string { return mask(s, secretsIn(s)) }

func secretsIn(s string) []span {
	secrets := encodedKeys(s)
	for rule, places := range placesIn(s) {
		for _, place := range places {
			for _, found := range rules()[rule].find(place.in(s)) {
				if !strings.HasPrefix(s[place.start+found.start:], Mark) {
					secrets = append(secrets, span{place.start + found.start, place.start + found.end})
				}
			}
		}
	}
	return secrets
}

// placesIn returns, for each rule, the stretches around its keywords. Matching a whole reply would be many times slower.
func placesIn(s string) map[int][]span {
	const before, after = 100, 160
	filed, lower := triggers(), lowered(s)
	var places map[int][]span
	for at := 0; at+2 <= len(lower); at++ {
		for _, t := range filed[bucketOf(lower[at:])] {
			if !strings.HasPrefix(lower[at:], t.keyword) {
				continue
			}
			if places == nil {
				places = map[int][]span{}
			}
			own, end := places[t.rule], at+max(after, rules()[t.rule].longest)
			if last := len(own) - 1; last < 0 || own[last].end < at-before {
				places[t.rule] = append(own, span{runStart(s, at-before), runEnd(s, end)})
			} else if own[last].end < end {
				own[last].end = runEnd(s, end)
			}
		}
	}
	return places
}

// runStart and runEnd move a cut outwards to a space, so that it never parts a secret.
func runStart(s string, at int) int { return strings.LastIndexAny(s[:max(at, 0)], " \n") + 1 }

func runEnd(s string, at int) int {
	at = min(at, len(s))
	if space := strings.IndexAny(s[at:], " \n"); space >= 0 {
		return at + space + 1
	}
	return len(s)
}

// lowered is s in lower case, with every character at its old offset.
func lowered(s string) string {
	lower := []byte(s)
	for i, r := range s {
		if 'A' <= r && r <= 'Z' {
			lower[i] += 'a' - 'A'
		} else if r >= utf8.RuneSelf {
			if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
				utf8.EncodeRune(lower[i:], small)
			}
		}
	}
	return string(lower)
}

func (p pattern) find(text string) []span {
	var secrets []span
	for _, groups := range p.regexp().FindAllStringSubmatchIndex(text, -1) {
		found := match{whole: span{groups[0], groups[1]}, secret: p.secretOf(groups)}
		if p.confirm == nil || p.confirm(text, found) {
			secrets = append(secrets, found.secret)
		}
	}
	return secrets
}

func (p pattern) secretOf(groups []int) span {
	for i := 2 * max(p.group, 1); i < len(groups); i += 2 {
		if groups[i] < groups[i+1] {
			return span{groups[i], groups[i+1]}
		}
	}
	return span{groups[0], groups[1]}
}

// mask replaces the spans, giving those that overlap a single mark.
func mask(text string, secrets []span) string {
	if len(secrets) == 0 {
		return text
	}
	secrets = slices.SortedFunc(slices.Values(secrets), func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, secret := range secrets {
		if secret.start >= done {
			out.WriteString(text[done:secret.start])
			out.WriteString(Mark)
		}
		done = max(done, secret.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
