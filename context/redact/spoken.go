package redact

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
)

const (
	quoted = `"([^"\n]{3,200})"|'([^'\n]{3,200})'|\x60([^\x60\n]{3,200})\x60|[“„«「‘]([^\n”“»」’]{3,200})[”“»」’]`
	// bare neither opens with a quote or emphasis, nor ends with those or the sentence's punctuation.
	bare     = `([!#-&+-^a-~` + alphabet + `][!#-&(-;=-_a-~` + alphabet + `]+[!#-&+\-/-9=@-\\^a-z~` + alphabet + `])`
	alphabet = `\x{c0}-\x{52f}€£§` // the letters beyond ASCII that are written with spaces between words
	value    = `[*_]{0,2}(?:` + quoted + `|` + bare + `)`
	// assigned is what stands between a name and its value: markup, a sign, and perhaps a new line or a code fence.
	assigned = `[*_"'\x60\]]{0,3}[ \t]*(?::=|=>|->|[:=：＝→]|[-–—] )(?:[*_]{1,2}\s)?\s*(?:\x60{3}\w*\s+)?`
	owner    = `(?: (?:{of}) (?:\S+ ){0,3}?\S+?)?`

	shortNames = `pass|pwd|pw`
	keyNames   = `{key}|(?:api|access|account|secret|private|license|auth|signing|encryption|master|wi-?fi)[ _-]?key`

	loggingIn = `(?:log(?:ged)?|sign(?:ed)?) ?[io]n`
	account   = `[\w.@+-]+(?: ?/ ?|:| with )` // a user's name, up to the password
)

// spokenRules cover the ways people give a secret in a sentence.
func spokenRules() []rule {
	passwords, joined, keys := vocabulary()["password"], vocabulary()["joined_name"], slices.Concat(vocabulary()["key"], []string{"key"})
	chosen := secretIs(likePassword)
	return []rule{
		{
			keywords: slices.Concat(passwords, []string{"_pass", "_pw"}),
			find: matching(`(?i)(?:{password}|_pass|_pwd?)(?:`+assigned+`|[*_\x60]{0,2}`+owner+
				`(?::| (?:{is})(?: now| just| still)?:?)\s+(?:\x60{3}\w*\s+)?)`+value, isPassword),
		},
		{
			keywords: []string{"pass", "pw"},
			find:     matching(`(?i)\b(?:`+shortNames+`)(?:`+assigned+`| is )`+value, chosen),
		},
		{ // "pass" is a verb unless it is someone's
			keywords: []string{"pw", "p/w", " pass "},
			find: withToken(matching(`(?i)(?:(?:^|\s)(?:-?pwd?|p/w)|\b(?:the|my|user(?:name)?:? \S+) pass)(?:`+assigned+`|`+owner+`(?::| is) +| +)`+value,
				chosen)),
		},
		{ // in the sentence or on the line after the name
			keywords: passwords,
			find: withToken(matching(`(?im)(?:{password})\**(?:[.?!]\s+it(?:['’]s| is) (?:now )?`+value+`|[.?!\r\n]\s*`+value+`[*.\r ]*$)`,
				secretIs(func(s string) bool { return likePassword(s) && !strings.ContainsAny(s, ",;=") }))), // not a row or a setting
		},
		{keywords: passwords, find: withToken(matching(`(?i)\b(?:type|enter) `+value+` (?:in|into|at|when) (?:\S+ ){0,4}(?:{password})`, chosen))},
		{
			keywords: []string{"log in", "login", "log on", "logged ", "sign in", "signed in", "creds", "credentials"},
			find: withToken(matching(`(?i)\b(?:`+loggingIn+`(?::| (?:to \S+ )?(?:with|as|using|is))|cred(?:ential)?s(?::| are)?) +\x60?`+account+value+
				`|\buse \x60?`+account+value+`\x60? to `+loggingIn, chosen)),
		},
		{keywords: slices.Concat(passwords, []string{"credentials", "creds", "login"}, joined), find: nearPassword},
		{keywords: []string{"pin"}, find: matching(`(?i)\bpin(?: code| number)?(?:`+assigned+`| is )(\d{4,8})\b`, nil)},
		{keywords: keys, find: withToken(matching(`(?i)(?:`+keyNames+`)(?:`+assigned+`|`+owner+` (?:is|was|should be):?\s+)`+value, secretIs(mixed(8))))},
		{keywords: keys, find: withToken(matching(`(?i)(?:`+keyNames+`|\bkey(?: is)?)[ \t]+["'\x60]?([\w+/-]{20,}=*)`, secretIs(mixed(20))))},
		{
			keywords: joined,
			find:     matching(`(?:{joined_name})\**\s*(?:{joined_is}|[:：=])[\s:：*]*`+value, secretIs(isLiteral)),
		},
	}
}

func secretIs(test func(secret string) bool) func(string, match) bool {
	return func(text string, found match) bool { return test(found.secret.in(text)) }
}

// withToken skips text in which no word is long enough for a secret and holds a digit.
func withToken(find func(string) []span) func(string) []span {
	return func(text string) []span {
		for run := range runsOf(text, func(c byte) bool { return c > ' ' }) {
			if word := run.in(text); len(word) >= shortestPassword && hasDigit(word) {
				return find(text)
			}
		}
		return nil
	}
}

// isPassword judges the value after "password is" or "password=". A plain word counts only when it is quoted,
// assigned or ends the sentence: "the password is sent in clear" tells of a password without giving one.
func isPassword(text string, found match) bool {
	secret, rest := found.secret.in(text), text[found.secret.end:]
	lead := strings.TrimRight(text[found.whole.start:found.secret.start], " ")
	switch {
	case !isLiteral(secret):
		return false
	case found.whole.end > found.secret.end:
		return true
	case strings.Contains(lead, "\n") && !likePassword(secret): // the next line may be about something else
		return isWord(secret) && !describesPassword(secret) && (rest == "" || rest[0] == '\n' || rest[0] == '\r')
	case !isWord(secret):
		return !strings.HasSuffix(lead, "-") || likePassword(secret)
	case describesPassword(secret), strings.HasSuffix(lead, "-"), strings.HasSuffix(lead, " be"):
		return false
	default:
		return text[found.secret.start-1] == '=' || rest == "" || rest[0] != ' '
	}
}

var (
	passwordCue = worded(`{password}|{joined_name}|\bcredentials\b|\bcreds\b|\blogin\b`)
	sentenceEnd = text.Lazy(`[.?]\s|\pL!\s|[\n。]`)
	followsOne  = text.Lazy(`^\S*\s+(?:is|as|for) (?:\S+ ){0,3}$`)
)

// nearPassword finds a password anywhere in a sentence that speaks of one. The weaker it looks, the more plainly it must be given.
func nearPassword(text string) (secrets []span) {
	const reach = 90
	for _, cue := range passwordCue().FindAllStringIndex(lowered(text), -1) {
		start, end := runStart(text, cue[0]-reach/2), runEnd(text, cue[1]+reach)
		if ends := sentenceEnd().FindAllStringIndex(text[start:cue[0]], -1); ends != nil {
			start += ends[len(ends)-1][1]
		}
		if stop := sentenceEnd().FindStringIndex(text[cue[1]:end]); stop != nil {
			end = runEnd(text, cue[1]+stop[0])
		}
		// "login" is a subject far more often than it is a lead to a password.
		named := !strings.EqualFold(text[cue[0]:cue[1]], "login")
		previous, next := "", true // next: no word has come since the cue
		for _, word := range wordsOf(text, span{start, end}) {
			given := false
			switch {
			case word.end <= cue[0]:
				given = named && followsOne().MatchString(text[word.end:cue[0]])
			case word.start >= cue[1]:
				given = previous == "/" || named && (next || isListed("lead", previous))
				next = false
			}
			if secret := word.in(text); given && likePassword(secret) || named && likeStrongPassword(secret) {
				secrets = append(secrets, word)
			}
			previous = strings.ToLower(word.in(text))
		}
	}
	return secrets
}
