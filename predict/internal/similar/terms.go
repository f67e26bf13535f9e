package similar

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type kind int

const (
	filler kind = iota
	negation
	word
	number
	file
)

// A term is a word reduced to what it means, or one character of a script written without spaces.
type term struct {
	text string
	kind kind
}

func (t term) weight() int {
	if t.kind == filler {
		return 1
	}
	return 8
}

var (
	token = sync.OnceValue(func() *regexp.Regexp {
		const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー`
		const letters = `[^\p{P}\p{S}\p{Z}\p{C}` + unspaced + `]+`
		return regexp.MustCompile(`[` + unspaced + `]|/?` + letters + `(?:[./_']` + letters + `)*`)
	})

	// phrases rewrites what has no word of its own to look up.
	phrases = strings.NewReplacer(
		"can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not",
		"go ahead", "yes", "sounds good", "yes", "looks good", "yes", "keep going", "continue", "carry on", "continue",
		"しないで", " not ", "ないで", " not ", "ません", " not ", "ない", " not ", "いいえ", " not ", "はい", " yes ",
		"お願いします", " please ", "ください", " please ",
		"不要", " not ", "不用", " not ", "不错", " yes ", "好的", " yes ", "分别", "分別", "区别", "区別", "特别", "特別", "别的", "別的",
	)

	fillers = setOf(`the a an this that these those it its them please pls now just then also and so to of for in on is are be do does
		can could would will you we i me my our let's lets us all up with too thanks 请 吧 了 的 一 下 把 帮 我 を は が に の で と し て す る`)
	negations = setOf(`not no nope never dont doesnt didnt isnt cant without nothing none neither nor avoid skip stop
		não nao sem nunca nicht kein keine ohne nein pas sans non sin nie bez не нет без 不 别 没 沒 勿 无 無 안 말고`)
	choosers = setOf(`option plan approach choice variant alternative step 案`)

	synonyms = groupsOf(`yes yeah yep yup y ok okay sure sim да tak oui ja 好; continue proceed; delete remove drop; fix repair;
		run execute rerun; add create; check verify; 1 first 1st; 2 two second 2nd 二; 3 three third 3rd 三; 4 four fourth 4th 四;
		5 five fifth 5th 五; 6 six; 7 seven; 8 eight; 9 nine; 10 ten`)

	opposites = stemmedPairs(`add delete; enable disable; push pull; open close; show hide; increase decrease; before after; keep delete;
		true false; left right; more less; install uninstall; include exclude; upgrade downgrade; commit revert; accept reject; stage unstage`)
)

func termsOf(prompt string) []term {
	plain := strings.ReplaceAll(strings.ToLower(norm.NFKC.String(prompt)), "’", "'")
	texts := token().FindAllString(phrases.Replace(plain), -1)
	terms := make([]term, len(texts))
	for i, text := range texts {
		isChoice := i > 0 && choosers[texts[i-1]]
		switch {
		case isChoice && (text == "one" || text == "一"), text == "一" && i > 0 && texts[i-1] == "第":
			terms[i] = term{"1", number}
		case isChoice && len(text) == 1:
			terms[i] = term{text, number}
		default:
			terms[i] = termOf(text)
		}
	}
	return terms
}

func termOf(text string) term {
	if usual, found := synonyms[text]; found {
		text = usual
	}
	switch {
	case negations[text]:
		return term{"not", negation}
	case fillers[text]:
		return term{text, filler}
	case strings.ContainsFunc(text, unicode.IsDigit):
		return term{text, number}
	case strings.ContainsAny(text, "./"):
		return term{text, file}
	default:
		return term{stem(text), word}
	}
}

func stem(text string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if root, found := strings.CutSuffix(text, ending); found && len(root) >= 3 {
			return root
		}
	}
	return text
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

// groupsOf maps each word to the first of its group.
func groupsOf(groups string) map[string]string {
	usual := map[string]string{}
	for group := range strings.SplitSeq(groups, ";") {
		words := strings.Fields(group)
		for _, w := range words {
			usual[w] = words[0]
		}
	}
	return usual
}

func stemmedPairs(list string) [][2]string {
	var pairs [][2]string
	for pair := range strings.SplitSeq(list, ";") {
		words := strings.Fields(pair)
		pairs = append(pairs, [2]string{stem(words[0]), stem(words[1])})
	}
	return pairs
}
