package local

import "strings"

// An intent is what a short prompt asks for, whatever its wording or language.
type intent int

const (
	otherIntent intent = iota
	agreeing
	continuing
	committing
	pushing
	runningTests
	fixing
	commanding
	intentCount
)

// intentWords are how prompts of each intent start.
var intentWords = [intentCount][]string{
	agreeing: phrases(`yes|yeah|yep|yup|sure|okay|ok|go ahead|go for it|do it|please do|sounds good|approve|approved|let's do|lets do|lgtm|
はい|お願い|おねがい|うん|好|是的|可以|네|да|давай|sim|sí|ja|oui|sì|tak`),
	continuing: phrases(`continue|proceed|go on|go|keep going|carry on|next|resume|続けて|続き|進めて|继续|请继续|계속해|
продолжай|далее|дальше|continúa|continua|weiter|kontynuuj|dalej`),
	committing:   phrases(`commit|コミット|提交|커밋해|закоммить`),
	pushing:      phrases(`push|create a pr|create pr|open a pr|merge|プッシュ|推送`),
	runningTests: phrases(`run|test|tests|テスト|运行`),
	fixing:       phrases(`fix|try again|retry|修正|直して|修复|请修复|исправь`),
}

// intentOf also returns the words that showed it.
func intentOf(prompt string) (intent, string) {
	if commandOf(prompt) != "" {
		return commanding, commandOf(prompt)
	}
	initial := lower(firstRune(prompt))
	for i, starts := range intentWords {
		for _, start := range starts {
			if firstRune(start) != initial {
				continue
			}
			if rest, ok := cutWords(prompt, start); ok {
				return intent(i), strings.TrimSuffix(prompt, rest)
			}
		}
	}
	return otherIntent, ""
}

// cutWords is cutFold for a prefix that does not end inside a word of text.
func cutWords(text, prefix string) (rest string, ok bool) {
	rest, ok = cutFold(text, prefix)
	return rest, ok && (!inWord(lastRune(prefix)) || !inWord(firstRune(rest)))
}
