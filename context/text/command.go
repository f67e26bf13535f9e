package text

import (
	"strings"
	"unicode"
)

// Command splits a prompt after the /command, @participant or $skill that leads it. A path, an @file.go and a $VARIABLE are none.
func Command(prompt string) (name, rest string) {
	if len(prompt) < 2 || prompt[0] != '/' && prompt[0] != '@' && prompt[0] != '$' || !unicode.IsLetter(FirstRune(prompt[1:])) {
		return "", prompt
	}
	// A name in Latin letters may run straight on into Chinese or Japanese.
	spaced := InWord(FirstRune(prompt[1:]))
	rest = strings.TrimLeftFunc(prompt[1:], func(r rune) bool {
		return InWord(r) || Attaches(r) || r == '_' || r == '-' || r == ':' || !spaced && Unspaced(r)
	})
	name = strings.TrimRight(prompt[:len(prompt)-len(rest)], ":")
	if strings.ContainsRune(`/.\`, FirstRune(rest)) || name[0] == '$' && name == strings.ToUpper(name) {
		return "", prompt
	}
	return name, strings.TrimLeft(rest, ",，： \t\r\n")
}
