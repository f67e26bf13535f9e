package guard

import (
	"slices"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

// languagesOfPerson returns the languages of the prompts in this conversation. While those show none it goes by
// the person's other prompts, and then by the reply. With no evidence at all it returns none.
func languagesOfPerson(scene Scene) []*text.Language {
	const recentTurns = 40
	var found []*text.Language
	for _, turn := range scene.Turns[max(0, len(scene.Turns)-recentTurns):] {
		if turn.Role == chat.User {
			found = append(found, text.Detect(turn.Content)...)
		}
	}
	if len(found) > 0 {
		return found
	}
	reply, _ := chat.Last(scene.Turns, chat.Assistant)
	if scene.Voice != nil {
		for _, written := range scene.Voice() {
			found = append(found, text.Detect(written)...)
		}
	}
	return append(found, text.Detect(reply.Content)...)
}

// foreign reports whether s is in none of the person's languages, or uses a script that they do not.
func foreign(s string, person []*text.Language) bool {
	found := text.Detect(s)
	if len(person) == 0 || len(found) == 0 {
		return false
	}
	if !found[0].IsLatin() {
		found = slices.DeleteFunc(found, (*text.Language).IsLatin)
	} else if text.CountWords(s) < 2 {
		return false
	}
	return !slices.ContainsFunc(found, func(l *text.Language) bool { return slices.Contains(person, l) })
}
