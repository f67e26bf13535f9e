package digest

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	bullet   = lazily(`^(?:[-*•>]|\d+[.)])\s+`)
	courtesy = lazily(`(?i)^(?:(?:please|ok(?:ay)?|now|great|thanks|(?:can|could|would) you|let'?s|i (?:want|need|would like)(?: you)? to)[,!]?\s+)+`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// phrases are matched as whole words, or anywhere in scripts written without spaces.
// Import reads every sentence of every reply it digests, which is too much for a regular expression.
type phrases []string

func phrasesOf(list string) phrases {
	var all phrases
	for phrase := range strings.SplitSeq(list, ",") {
		phrase = strings.TrimSpace(phrase)
		if phrase[0] <= unicode.MaxASCII {
			phrase = " " + phrase + " "
		}
		all = append(all, phrase)
	}
	return all
}

func (p phrases) in(sentence string) bool {
	words := " " + strings.Map(spaceOrLower, sentence) + " "
	for _, phrase := range p {
		if strings.Contains(words, phrase) {
			return true
		}
	}
	return false
}

func spaceOrLower(r rune) rune {
	switch {
	case r == '\'' || r == '’':
		return '\''
	case unicode.IsLetter(r):
		return unicode.ToLower(r)
	default:
		return ' '
	}
}

var (
	asks = phrasesOf(`please, can you, could you, let's, i want, i need, add, fix, make, write, create, remove, update, change, run,
		implement, explain, refactor, check, commit, 请, 帮我, して`)
	reportsWork = phrasesOf(`added, fixed, updated, created, removed, changed, implemented, renamed, moved, committed, pushed, wrote,
		refactored, replaced, pass, passes, passed, 已, 完成, しました`)
	admitsGap = phrasesOf(`not yet, still fails, still fail, still failing, still needs, still need, todo, remaining, remains, i didn't,
		i did not, i haven't, i have not, couldn't, could not, unable to, not implemented, untested, next step, you'll need to,
		尚未, 还没, 还需, 待办, まだ, 未対応, 残り`)
)
