// Package redact removes secrets from text before it is stored, logged or sent.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// A rule finds one kind of secret.
type rule struct {
	keywords []string // lower case; the pattern is compiled and run only for text that holds one
	pattern  func() *regexp.Regexp
	group    int                                 // the group that holds the secret; 0 means the first that matched
	confirm  func(text string, found match) bool // nil accepts every match
}

// A match locates a secret and the whole stretch that its pattern matched.
type match struct{ whole, secret span }

type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

var rules = sync.OnceValue(func() []rule { return append(spokenRules(), gitleaksRules()...) })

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

// Warm loads the rules, which the first call of [Text] would otherwise do.
func Warm() { triggers() }

// Text returns s with each secret replaced by [Mark].
func Text(s string) string { return mask(s, secretsIn(s)) }

func secretsIn(s string) []span {
	filed := triggers()
	var ran []int
	var secrets []span
	for rest := strings.ToLower(s); len(rest) >= 2; rest = rest[1:] {
		for _, t := range filed[bucketOf(rest)] {
			if strings.HasPrefix(rest, t.keyword) && !slices.Contains(ran, t.rule) {
				ran, secrets = append(ran, t.rule), append(secrets, rules()[t.rule].find(s)...)
			}
		}
	}
	return secrets
}

func (r rule) find(text string) []span {
	var secrets []span
	for _, groups := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		found := match{whole: span{groups[0], groups[1]}, secret: r.secretOf(groups)}
		if strings.HasPrefix(text[found.secret.start:], Mark) {
			continue
		}
		if r.confirm == nil || r.confirm(text, found) {
			secrets = append(secrets, found.secret)
		}
	}
	return secrets
}

func (r rule) secretOf(groups []int) span {
	for i := 2 * max(r.group, 1); i < len(groups); i += 2 {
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
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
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

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
