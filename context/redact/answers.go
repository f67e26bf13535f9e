package redact

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
)

var (
	secretNamed = text.Lazy(passwordNames + `|` + keyNames + `|` + eastAsian +
		`|\b(?:credentials|pin|(?:your|the) (?:\w+ )?key|(?:access|verification|recovery|2fa|backup) code)\b`)
	requesting = text.Lazy(`[?？]|\b(?:provide|paste|send|enter|share|supply|need|needs|requires|give|tell|know)\b|请|ください`)
	// outright asks for the password itself, and not what to do about one.
	outright = text.Lazy(`(?:(?:^|[.\n] ?)|\b(?:what(?:['’]s| is)|provide|paste|send|enter|share|need|give|tell|wie lautet|cuál es|qual é|quel est) (?:\S+ ){0,4}?)[*\x60]*(?:` +
		passwordNames + `|pin)[*\x60]*(?:[?.:,]|$| (?:for|of|to|so|and|you|here|für|de|do|du)\b)|(?:what|which) password (?:should|do|does|did|is)\b`)
	answerLeads = strings.Fields(`it it's it’s its is sure ok okay yes here here's use try the that's just oh`)
)

// answered finds the secrets in an answer to a message that asks for one. The longer the answer, the more a word must look like one.
func answered(question, answer string) (secrets []span) {
	const readOfQuestion, longestAnswer, fewWords = 400, 500, 12
	if len(answer) > longestAnswer {
		return nil
	}
	words := wordsOf(answer, span{0, len(answer)})
	for _, word := range words {
		if s := word.in(answer); likeStrongPassword(s) || len(words) <= fewWords && likePassword(s) {
			secrets = append(secrets, word)
		}
	}
	given := slices.DeleteFunc(words, func(word span) bool { return slices.Contains(answerLeads, strings.ToLower(word.in(answer))) })
	question = lowered(question[runStart(question, len(question)-readOfQuestion):])
	mayBeOne := len(given) == 1 || len(given) > 1 && len(given) <= fewWords && strings.Contains(question, "passphrase")
	if len(secrets) == 0 && !mayBeOne || !mayAsk(question) || !secretNamed().MatchString(question) {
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

var secretStems = slices.Concat(strings.Split(passwordNames+"|"+eastAsian, "|"), []string{"secret", "token", "key", "credentials", "pin", " code", "токен", "ключ"})

// mayAsk spares most turns the patterns.
func mayAsk(question string) bool {
	return slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(question, stem) })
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
