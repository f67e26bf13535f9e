package redact

import (
	"slices"
	"strings"
)

// refused says that a password did not work, which asks for another.
const refused = `(?:{password}) (?:(?:was|is) (?:rejected|wrong|incorrect|invalid)|authentication failed)|(?:wrong|incorrect|invalid) (?:{password})`

var (
	secretNamed = worded(`{password}|{joined_name}|` + keyNames + `|\b(?:credentials|creds|pwd?|login details|pin|(?:your|the) (?:\w+ )?key|(?:access|verification|recovery|2fa|backup) code)\b`)
	requesting  = worded(`[?？]|(?:^|[^a-z])(?:{request})(?:$|[^a-z])|(?:{password})(?: for \S+)?: *$|` + refused)

	// outright asks for the password itself, and not what to do about one.
	outright = worded(`(?:(?:^|[.\n] ?)|\b(?:{outright}) (?:\S+ ){0,4}?)[*\x60]*(?:{password}|pin)[*\x60]*(?:[?.:,]|$| (?:{of}|so|and|you|here)\b)|` +
		`(?:what|which) password (?:should|do|does|did|is)\b`)
)

// answered finds the secrets in an answer to a message that asks for one. The longer the answer, the more a word must look like one.
func answered(question, answer string) (secrets []span) {
	const longestAnswer, fewWords = 500, 12
	if len(answer) > longestAnswer {
		return nil
	}
	words := wordsOf(answer, span{0, len(answer)})
	readOfQuestion := 400
	for i, word := range words {
		plainly := len(words) <= fewWords || i > 0 && slices.Contains([]string{"is", "be", "it's"}, words[i-1].in(answer))
		if s := word.in(answer); likeStrongPassword(s) || plainly && likePassword(s) {
			secrets = append(secrets, word)
		}
	}
	if len(secrets) > 0 && len(words) <= 3 { // so bare an answer may be to a request that came early in the message
		readOfQuestion = 4000
	}
	given := slices.DeleteFunc(words, func(word span) bool { return isListed("answer_lead", word.in(answer)) })
	question = lowered(question[runStart(question, len(question)-readOfQuestion):])
	mayBeOne := len(given) == 1 || len(given) > 1 && len(given) <= fewWords && strings.Contains(question, "passphrase")
	if len(secrets) == 0 && !mayBeOne || !secretNamed().MatchString(question) {
		return nil
	}
	// What the question itself names is an option that it offered.
	secrets = slices.DeleteFunc(secrets, func(word span) bool { return strings.Contains(question, lowered(word.in(answer))) })
	if len(secrets) > 0 && requestsSecret(question) {
		return secrets
	}
	if !mayBeOne {
		return nil
	}
	phrase := span{given[0].start, given[len(given)-1].end}
	prose := slices.ContainsFunc(given, func(word span) bool { return isReply(word.in(answer)) })
	if prose || !isLiteral(phrase.in(answer)) || !outright().MatchString(question) {
		return nil
	}
	return []span{phrase}
}

// requestsSecret reports whether a line both names a secret and asks for something, or the message is little else.
func requestsSecret(question string) bool {
	const short = 200
	for line := range strings.Lines(question) {
		if secretNamed().MatchString(line) && (requesting().MatchString(line) || len(question) <= short && requesting().MatchString(question)) {
			return true
		}
	}
	return outright().MatchString(question)
}
