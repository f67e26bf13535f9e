package guard

import (
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

var (
	assistantOpenings  = text.NewList("guard.assistant_opening")
	assistantPhrases   = text.NewList("guard.assistant")
	commentaryOpenings = text.NewList("guard.commentary_opening")
	commentaryPhrases  = text.NewList("guard.commentary")
	adviceOpenings     = text.NewList("guard.advice_opening")
	chores             = text.NewList("guard.chore")
)

// style applies the rules for the ways in which a model fails to sound like this person.
func (g *Guard) style(prompt, typed string, maxChars int) string {
	p := read(text.Fold(prompt))
	// The person chose how a begun prompt opens, and a prompt they have sent before is theirs however it sounds.
	ownWords := strings.TrimSpace(typed) != "" || g.habit(prompt) > 0
	switch {
	case !ownWords && p.isCommentary():
		return Commentary
	case !ownWords && (p.opensWith(assistantOpenings) || assistantPhrases.Has(p.words) || g.echoesReply(prompt)):
		return AssistantVoice
	case maxChars > 0 && utf8.RuneCountInString(prompt[len(typed):]) > maxChars:
		return TooLong
	case g.repeatsLastPrompt(p) && g.habit(prompt) < habitual:
		return Repeat
	case g.habit(prompt) == 0 && g.changesLanguage(prompt, typed):
		return WrongLanguage
	case !ownWords && p.isGeneric():
		return Generic
	}
	return ""
}

// changesLanguage reports whether prompt goes on from typed in a language that is not the person's.
// The whole must look foreign too, since the rest alone may begin with a scrap of a word, like the "e" of "the".
func (g *Guard) changesLanguage(prompt, typed string) bool {
	person := slices.Concat(g.languages(), text.Detect(typed))
	return foreign(prompt[len(typed):], person) && foreign(prompt[contextStart(typed):], person)
}

// opensWith reports whether a phrase of the list starts the passage or follows an opening such as "Sure,".
func (p passage) opensWith(list *text.List) bool {
	for i := range p.words {
		if list.At(p.words, i) > 0 {
			return true
		}
		if !p.is(i, affirms) {
			break
		}
	}
	return false
}

func (p passage) isCommentary() bool {
	s := strings.TrimSpace(p.source)
	for _, pair := range []string{"()", "[]", "{}", "<>"} {
		if len(s) > 1 && s[0] == pair[0] && strings.IndexByte(s, pair[1]) == len(s)-1 && !strings.ContainsAny(s, "123456789") {
			return true
		}
	}
	return strings.Trim(s, ".-_*=#`(){} ") == "" || strings.HasSuffix(s, ":") || strings.HasPrefix(s, "...") ||
		p.opensWith(commentaryOpenings) || commentaryPhrases.Has(p.words)
}

// echoesReply reports whether prompt is a finished sentence that opens a line of the reply, which small models copy.
// An option in a list, or words that the reply offers in quotes, may well be the next prompt.
func (g *Guard) echoesReply(prompt string) bool {
	const fewestWords = 4
	reply, _ := chat.Reply(g.scene.Turns)
	return strings.ContainsRune(".!?。！？", text.LastRune(prompt)) && text.CountWords(prompt) >= fewestWords &&
		(strings.HasPrefix(reply.Content, prompt) || strings.Contains(reply.Content, "\n"+prompt))
}

// repeatsLastPrompt leaves out answers, chores and commands, which people do send twice running.
func (g *Guard) repeatsLastPrompt(p passage) bool {
	const longestAnswer = 5 // words
	if !slices.EqualFunc(p.words, g.lastPrompt(), func(a, b text.Word) bool { return a.Text == b.Text }) {
		return false
	}
	return commandOf(p.source) == "" && (text.CountWords(p.source) > longestAnswer || !p.consentsAfter(0) && !p.is(0, refuses) && !chores.Has(p.words))
}

// isGeneric reports whether the passage is advice that fits any project because it names nothing in this one.
func (p passage) isGeneric() bool {
	return p.opensWith(adviceOpenings) || p.has(0, len(p.words), advises) && p.has(0, len(p.words), abstract) &&
		!slices.ContainsFunc(p.classes, func(c class) bool { return c&(advises|abstract|filler|preposition|conjunction|beforeNoun) == 0 })
}
