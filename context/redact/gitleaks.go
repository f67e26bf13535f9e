package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"predict-lsp/context/text"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// The rules are gitleaks' own, but its detector is not used: it compiles all of them up front, which takes
// tens of milliseconds, where a prompt seldom needs more than one.

type gitleaksRule struct {
	Regex       string
	Path        string
	Keywords    []string
	Entropy     float64
	SecretGroup int
	Allowlists  []allowlist
}

type allowlist struct {
	RegexTarget string
	Regexes     []string
	Stopwords   []string
}

// patches adapt the patterns, which were written for source files: each is a text and what replaces it. In a sentence a token is also ended by punctuation,
// and the optional name in front makes matching many times slower without changing the secret.
var patches = []string{
	`(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[\x60'"\s;,!?)\]}>]|\.(?:\s|$)|[^\x00-\x7f]|\\[nr]|$)`,
	`[\w.-]{0,50}?`, ``,
}

var forProse = strings.NewReplacer(patches...)

func unpatchedRules() []gitleaksRule {
	var file struct{ Rules []gitleaksRule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic("redact: gitleaks' built-in rules do not parse: " + err.Error())
	}
	return file.Rules
}

func gitleaksRules() (adapted []rule) {
	for _, r := range unpatchedRules() {
		if r.Path == "" { // the others hold for one kind of file only
			adapted = append(adapted, r.adapt())
		}
	}
	return adapted
}

func (r gitleaksRule) adapt() rule {
	var excuses []func(text string, found match) bool
	for _, list := range r.Allowlists {
		excuses = append(excuses, list.excuse())
	}
	find := pattern{
		regexp: text.Lazy(forProse.Replace(r.Regex)),
		group:  r.SecretGroup,
		confirm: func(text string, found match) bool {
			excused := func(excuse func(string, match) bool) bool { return excuse(text, found) }
			return entropy(found.secret.in(text)) >= r.Entropy && !slices.ContainsFunc(excuses, excused)
		},
	}.find
	return rule{keywords: r.Keywords, find: func(text string) []span {
		if !mayHoldToken(text) {
			return nil
		}
		return find(text)
	}}
}

// mayHoldToken spares most prose and code the patterns, whose keywords are as common as "api" and "key".
func mayHoldToken(text string) bool {
	const shortest = 8
	for run := range runsOf(text, isAlphanumeric) {
		if word := run.in(text); len(word) >= shortest && (hasDigit(word) || looksRandom(word)) {
			return true
		}
	}
	return false
}

// excuse returns a test for matches that the list declares harmless.
func (list allowlist) excuse() func(text string, found match) bool {
	var patterns []func() *regexp.Regexp
	for _, expression := range list.Regexes {
		patterns = append(patterns, text.Lazy(expression))
	}
	return func(text string, found match) bool {
		target := found.secret.in(text)
		lower := strings.ToLower(target)
		if list.RegexTarget != "" {
			nameStart := len(strings.TrimRightFunc(text[:found.whole.start], isNameCharacter))
			target = text[nameStart:found.whole.end]
		}
		return slices.ContainsFunc(list.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) ||
			slices.ContainsFunc(patterns, func(harmless func() *regexp.Regexp) bool { return harmless().MatchString(target) })
	}
}

func isNameCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '.' || r == '-'
}

// entropy is in bits a byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
