package redact

import (
	"slices"
	"strings"
	"unicode"
)

const (
	quoted = `"([^"\n]{3,200})"|'([^'\n]{3,200})'|\x60([^\x60\n]{3,200})\x60`
	// bare is printable ASCII that neither opens with a quote nor ends with the sentence's punctuation.
	bare  = `([!#-&*-_a-~][!#-&(-_a-~]+[!#-&*+\-/-9=@-\\^_a-z~])`
	value = `(?:` + quoted + `|` + bare + `)`

	passwordNames = `password|passwd|passphrase|passcode|passwort|senha|contraseña|mot de passe|hasło|пароль`
	keyNames      = `secret|token|(?:api|access|secret|private|license|auth)[ _-]?key`
	eastAsian     = `密码|密碼|口令|密钥|令牌|パスワード|トークン|비밀번호`
)

// spokenRules cover the ways people put a secret in a prompt that a scanner of source files does not look for.
func spokenRules() []rule {
	passwords := strings.Split(passwordNames, "|")
	keys := []string{"secret", "token", "key"}
	return []rule{
		{ // a pasted key is often cut short, so its end is optional
			keywords: []string{"private key"},
			pattern:  lazily(`-----BEGIN[ A-Z0-9]*PRIVATE KEY[ A-Z]*-----(?:(?s:.*?)-----END[ A-Z0-9]*-----|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})+)`),
		},
		{
			keywords: []string{"://"},
			pattern:  lazily(`://[^\s:/@]*:([^\s/]+)@[\w\[]`),
			confirm:  func(text string, found match) bool { return !isReference(found.secret.in(text)) },
		},
		{ // well-known prefixes at any plausible length, since vendors change theirs
			keywords: []string{"sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "akia", "asia", "aiza", "hf_", "gsk_", "xai-", "npm_", "whsec_"},
			pattern:  lazily(`\b(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|hf_|gsk_|xai-|npm_|whsec_)[\w-]{16,}|A[KS]IA[A-Z0-9]{16}\b)`),
			confirm:  func(text string, found match) bool { return !isIdentifier(found.secret.in(text)) },
		},
		{
			keywords: []string{"bearer", "authorization"},
			pattern:  lazily(`(?i)(?:\bbearer|authorization["']?:\s*["']?(?:basic|token))\s+([\w.~+/-]{7,}[\w+/-]=*)`),
			confirm: func(text string, found match) bool {
				return !isWord(found.secret.in(text)) && !isReference(found.secret.in(text))
			},
		},
		{
			keywords: append(passwords, "_pass", "_pwd"),
			pattern:  lazily(`(?i)(?:` + passwordNames + `|_pass|_pwd)(?:["']?[ \t]*(?::=|=>|[:=])[ \t]*|(?: (?:for|of|to|on) (?:\S+ ){0,2}?\S+)? (?:is|was|ist|é|es|est):?[ \t]+)` + value),
			confirm:  isPassword,
		},
		{
			keywords: passwords,
			pattern:  lazily(`(?i)(?:` + passwordNames + `)(?: to| as)?[ \t]+` + value),
			confirm:  looksRandom(6),
		},
		{
			keywords: keys,
			pattern:  lazily(`(?i)(?:` + keyNames + `)(?:["']?[ \t]*(?::=|=>|[:=])[ \t]*| (?:is|was):?[ \t]+)` + value),
			confirm:  looksRandom(8),
		},
		{
			keywords: keys,
			pattern:  lazily(`(?i)(?:` + keyNames + `|\bkey(?: is)?)[ \t]+["'\x60]?([\w+/-]{20,}=*)`),
			confirm:  looksRandom(20),
		},
		{
			keywords: strings.Split(eastAsian, "|"),
			pattern:  lazily(`(?:` + eastAsian + `)\s*(?:是|为|為|は|는|[:：=])[\s:：「]*` + value),
			confirm:  func(text string, found match) bool { return !isReference(found.secret.in(text)) },
		},
	}
}

// isPassword judges the value after "password is" or "password=". A plain word counts only when it is quoted,
// assigned or ends the sentence: "the password is sent in clear" tells of a password without giving one.
func isPassword(text string, found match) bool {
	secret, rest := found.secret.in(text), text[found.secret.end:]
	switch {
	case isReference(secret):
		return false
	case found.whole.end > found.secret.end, !isWord(secret):
		return true
	case describesPassword(strings.ToLower(secret)):
		return false
	default:
		return text[found.secret.start-1] == '=' || rest == "" || rest[0] != ' '
	}
}

var descriptions = strings.Fields(`wrong incorrect correct right invalid valid empty blank null nil none undefined true false
	weak strong short long bad good fine okay same different optional mandatory visible hidden secret safe secure insecure set unset
	reset sent shown lost gone there here what plaintext string str text bytes varchar password unknown`)

func describesPassword(word string) bool {
	return slices.Contains(descriptions, word) || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
}

// looksRandom accepts a value of at least this length that mixes letters and digits.
func looksRandom(length int) func(string, match) bool {
	return func(text string, found match) bool {
		secret := found.secret.in(text)
		return len(secret) >= length && !isReference(secret) &&
			strings.ContainsFunc(secret, unicode.IsDigit) && strings.ContainsFunc(secret, unicode.IsLetter)
	}
}

var (
	word       = lazily(`^[A-Za-z]?[a-z]+(?:-[a-z]+)*$`)
	identifier = lazily(`^[a-z]{1,14}(?:[_-][a-z]{1,14}\d{0,2})+$`)
	// reference matches what names a secret without being one: a variable, a placeholder, a call, a field or a path.
	reference = lazily(`^(?:\$[{(]|\$[A-Za-z_]+$|\{|<|%\w+%|\*+$|[A-Z]+(?:_[A-Z]+)+$|[\w.]+[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|[~.]*/[\w./-]+$|[\w./-]+\.[a-z]{1,4}(?::\d+)*$)`)
)

func isWord(s string) bool       { return word().MatchString(s) }
func isIdentifier(s string) bool { return identifier().MatchString(s) }
func isReference(s string) bool  { return reference().MatchString(s) }
