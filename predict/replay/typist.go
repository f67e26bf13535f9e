package replay

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
)

// Lengths of ghost text, in characters.
const (
	worthATab    = 3
	phraseLength = 12
)

// Keystrokes is what one predictor saved an ideal typist.
type Keystrokes struct {
	Saved   Rate `json:"saved"`   // characters accepted, less one for each Tab, of all characters
	Phrases Rate `json:"phrases"` // the same, counting only ghost text of 12 characters or more
	Taken   Rate `json:"taken"`   // of the distinct suggestions shown
}

// typeOut looks at the ghost text before each key, and presses Tab whenever that is exactly what comes next.
func (k *Keystrokes) typeOut(prompt string, ghostAfter func(typed string) string) {
	characters := utf8.RuneCountInString(prompt)
	k.Saved.add(0, characters)
	k.Phrases.add(0, characters)
	standing := ""
	for rest := prompt; rest != ""; {
		typed := prompt[:len(prompt)-len(rest)]
		ghost := strings.TrimRightFunc(ghostAfter(typed), unicode.IsSpace)
		if ghost != "" && typed+ghost != standing {
			k.Taken.add(0, 1)
		}
		standing = typed + ghost
		length := utf8.RuneCountInString(ghost)
		if length < worthATab || !comesNext(ghost, rest) {
			_, key := utf8.DecodeRuneInString(rest)
			rest = rest[key:]
			continue
		}
		rest = rest[len(ghost):]
		k.Taken.add(1, 0)
		if k.Saved.add(length-1, 0); length >= phraseLength {
			k.Phrases.add(length-1, 0)
		}
	}
}

// comesNext reports whether whole begins with start, and start does not stop inside one of its words.
func comesNext(start, whole string) bool {
	after, found := strings.CutPrefix(whole, start)
	return found && (!partOfWord(text.LastRune(start)) || !partOfWord(text.FirstRune(after)))
}

// partOfWord is false for Chinese and Japanese, where a suggestion may end after any character.
func partOfWord(r rune) bool {
	return unicode.IsLetter(r) && !text.Unspaced(r)
}
