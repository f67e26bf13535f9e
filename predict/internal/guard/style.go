package guard

import (
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/chat"
)

// style applies the rules for the ways in which a model fails to sound like this person.
func (g *Guard) style(text, typed string, maxChars int) string {
	words := split(nil, fold(text))
	// The person chose how a begun prompt opens, and a prompt they have sent before is theirs however it sounds.
	ownWords := strings.TrimSpace(typed) != "" || g.habit(text) > 0
	switch {
	case !ownWords && isCommentary(text, words):
		return Commentary
	case !ownWords && (opensWith(words, "assistant-opening") || hasPhrase(words, "assistant") || g.echoesReply(text, words)):
		return AssistantVoice
	case maxChars > 0 && utf8.RuneCountInString(text[len(typed):]) > maxChars:
		return TooLong
	case g.repeatsLastPrompt(words):
		return Repeat
	case g.habit(text) == 0 && g.changesLanguage(text, typed):
		return WrongLanguage
	case !ownWords && isGeneric(words):
		return Generic
	}
	return ""
}

// changesLanguage reports whether text goes on from typed in a language that is not the person's.
// The whole must look foreign too, since the rest alone may begin with a scrap of a word, like the "e" of "the".
func (g *Guard) changesLanguage(text, typed string) bool {
	person := g.languages() | languagesOf(typed)
	return foreign(text[len(typed):], person) && foreign(text[contextStart(typed):], person)
}

// opensWith reports whether a phrase of the kind starts the text or follows an opening such as "Sure,".
func opensWith(words []word, kind string) bool {
	for i, w := range words {
		if phraseAt(words, i, kind) > 0 {
			return true
		}
		if !w.is(affirms) {
			break
		}
	}
	return false
}

func isCommentary(text string, words []word) bool {
	text = strings.TrimSpace(text)
	for _, pair := range []string{"()", "[]", "{}", "<>"} {
		if len(text) > 1 && text[0] == pair[0] && strings.IndexByte(text, pair[1]) == len(text)-1 && !strings.ContainsAny(text, "123456789") {
			return true
		}
	}
	return strings.Trim(text, ".-_*=#`(){} ") == "" || strings.HasSuffix(text, ":") || strings.HasPrefix(text, "…") ||
		opensWith(words, "commentary-opening") || hasPhrase(words, "commentary")
}

// echoesReply reports whether text is a finished sentence that opens a line of the reply, which small models copy.
// An option in a list, or words that the reply offers in quotes, may well be the next prompt.
func (g *Guard) echoesReply(text string, words []word) bool {
	const fewestWords = 4
	reply, _ := chat.Reply(g.scene.Turns)
	last, _ := utf8.DecodeLastRuneInString(text)
	return len(words) >= fewestWords && strings.ContainsRune(".!?。！？", last) &&
		(strings.HasPrefix(reply.Content, text) || strings.Contains(reply.Content, "\n"+text))
}

func (g *Guard) repeatsLastPrompt(words []word) bool {
	last, ok := chat.Last(g.scene.Turns, chat.User)
	const longestRepeat = 4096 // bytes
	return ok && len(last.Content) < longestRepeat &&
		slices.EqualFunc(words, split(nil, fold(last.Content)), func(a, b word) bool { return a.text == b.text })
}

// isGeneric reports whether words are advice that fits any project because it names nothing in this one.
func isGeneric(words []word) bool {
	if opensWith(words, "advice-opening") {
		return true
	}
	return anyIs(words, advises) && anyIs(words, abstract) && !slices.ContainsFunc(words, func(w word) bool {
		return !w.is(advises|abstract|filler|preposition|conjunction|beforeNoun) && w.text != "to"
	})
}
