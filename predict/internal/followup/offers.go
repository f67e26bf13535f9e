package followup

import "strings"

const longestAsk = 22 // words

// accept returns the prompts that take up what a sentence offers to do.
func (r reader) accept(sentence string) []Item {
	if endsInColon(sentence) {
		return nil // the offer is the list that follows
	}
	sentence = trimStop(sentence)
	for _, book := range r {
		for _, offer := range book.Offers {
			match := book.expression(offer[0]).FindStringSubmatch(sentence)
			if match == nil {
				continue
			}
			if before, _, _ := strings.Cut(sentence, match[1]); r.signals(vague, before) {
				return nil
			}
			var items []Item
			for _, action := range actionsIn(book, match[1]) {
				if action = clipped(action, longestAsk); action != "" && !r.signals(vague, action) {
					items = append(items, request(book, offer[1], action))
				}
			}
			return items
		}
	}
	return nil
}

func request(book *phrasebook, template, action string) Item {
	text := strings.ReplaceAll(template, "{x}", action)
	if book == english() {
		action = turnedRound(action)
		switch words := countWords(action); {
		case words >= fewestWords:
			text = action
		case strings.Contains(action, " and "):
			text = "Yes, " + uncapitalised(action)
		default:
			text = "Go ahead and " + uncapitalised(action)
		}
	}
	return Item{Text: capitalised(text), Title: titleOf(capitalised(action)), Category: categoryOf(action)}
}

// verbs start a request in English.
const verbs = `add|address|adjust|analy[sz]e|apply|build|bump|change|check|clean|commit|compare|configure|confirm|continue|convert|create|debug|
define|delete|deploy|design|dig|disable|do|document|draft|drop|enable|ensure|expand|explain|explore|extend|extract|finish|fix|focus|generate|go|handle|
help|hold|implement|improve|include|install|integrate|investigate|keep|leave|look|make|mark|measure|merge|migrate|modify|move|open|optimi[sz]e|port|prepare|
proceed|profile|publish|push|put|re-?run|read|rebase|rebuild|refactor|remove|rename|replace|restart|restore|revert|review|rewrite|run|save|set|ship|show|
simplify|skip|split|start|stop|switch|tackle|tag|test|trace|try|turn|update|upgrade|use|validate|verify|wait|walk|wire|work|wrap|write`

var (
	anyVerb     = `(?:` + strings.ReplaceAll(verbs, "\n", "") + `)`
	imperative  = lazily(`(?i)^` + anyVerb + `(?: [^-–—:]|$)`)
	alternative = lazily(`(?i),? or (?:(?:would|do) you (?:like|want|prefer|rather)(?: me to| to| that I| I)?|(?:should|shall) (?:I|we)|want me to|I can) |` +
		`,? or (?:is|are|do you|would|was|something|anything|not)\b.*|,? or ((?:just )?` + anyVerb + ` )|(?:, | — )(?:or|but|though|e\.g)\b.*`)
	trailing = lazily(`(?i)(?:[,—–-]? ?\b(?:if (?:you(?:'d| would)? (?:like|want|prefer|wish)|needed|(?:that's |that would be )?(?:helpful|useful))|just say the word|` +
		`just let me know|for you|as well|too|now|next|first|instead|then|whenever you\b.*))+$`)
	leading = lazily(`(?i)^(?:(?:also|just|now|then|first|go ahead and|help(?: you)?(?: to)?|proceed to|proceed and) )+`)
)

// actionsIn splits "add tests, or commit first" in two, and drops what is only politeness.
func actionsIn(book *phrasebook, offered string) []string {
	if book != english() {
		first, _, _ := strings.Cut(book.expression(book.Cues[orElse]).ReplaceAllString(offered, "\n"), "\n")
		return []string{first}
	}
	var actions []string
	for action := range strings.SplitSeq(alternative().ReplaceAllString(offered, "\n$1"), "\n") {
		action = trailing().ReplaceAllString(leading().ReplaceAllString(trimStop(action), ""), "")
		// In "update or remove the test", the first verb has no object of its own.
		if len(actions) == 1 && !strings.Contains(actions[0], " ") && categoryOf(actions[0]) != "ship" {
			actions = nil
		}
		actions = append(actions, action)
	}
	return actions
}

var (
	pronoun   = lazily("(?i)`[^`]*`|\\b(?:(so|if|when|that|once|what|while|before|after|how|where|as|whether|until|files?|ones?) you(?:'re| are)?|you(?:'re|'ve|'ll|'d|rs?)?|my)\\b")
	otherSide = map[string]string{"you": "me", "your": "my", "yours": "mine", "my": "your", "you're": "I'm", "you've": "I've", "you'll": "I'll", "you'd": "I'd"}
)

// turnedRound puts the assistant's English into the person's mouth.
func turnedRound(action string) string {
	return pronoun().ReplaceAllStringFunc(action, func(found string) string {
		if found[0] == '`' {
			return found
		}
		if before, after, isSubject := strings.Cut(strings.ToLower(found), " you"); isSubject {
			return before + map[bool]string{true: " I", false: " I'm"}[after == ""]
		}
		return otherSide[strings.ToLower(found)]
	})
}
