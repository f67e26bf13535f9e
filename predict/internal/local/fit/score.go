package main

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/local"
)

// accepts reports whether someone about to type rest would press Tab on ghost.
func accepts(ghost, rest string) bool {
	if !strings.HasPrefix(rest, ghost) || utf8.RuneCountInString(ghost) < local.ShortestGhost {
		return false
	}
	return !joinsWords(text.LastRune(ghost)) || !joinsWords(text.FirstRune(rest[len(ghost):]))
}

func joinsWords(r rune) bool {
	return unicode.IsLetter(r) && !text.Unspaced(r)
}

// resumes returns how many bytes of rest go by before the next suggestion is chosen: one that is shown stays while it fits.
func resumes(ghost, rest string) int {
	if accepts(ghost, rest) {
		return len(ghost)
	}
	for at, r := range rest {
		end := at + utf8.RuneLen(r)
		if end >= len(ghost) || !strings.HasPrefix(ghost, rest[:end]) {
			return end
		}
	}
	return len(rest)
}

// A score counts what happened while one person's prompts were retyped.
type score struct {
	characters       int
	saved, byPhrases int
	shown, taken     int
}

func (s *score) retype(prompt string, ghostAt func(at int) string) {
	s.characters += utf8.RuneCountInString(prompt)
	for at := 0; at < len(prompt); {
		ghost := ghostAt(at)
		if ghost != "" {
			s.count(ghost, accepts(ghost, prompt[at:]))
		}
		at += resumes(ghost, prompt[at:])
	}
}

func (s *score) count(ghost string, taken bool) {
	if s.shown++; !taken {
		return
	}
	s.taken++
	length := utf8.RuneCountInString(ghost)
	if s.saved += length - 1; length >= local.PhraseLength {
		s.byPhrases += length - 1
	}
}

// figures are percentages. Savings are means over people; the rest are pooled.
type figures struct{ saved, byPhrases, right float64 }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func summarise(scores []score) figures {
	var f figures
	var all score
	for _, s := range scores {
		f.saved += percent(s.saved, s.characters) / float64(len(scores))
		f.byPhrases += percent(s.byPhrases, s.characters) / float64(len(scores))
		all.shown, all.taken = all.shown+s.shown, all.taken+s.taken
	}
	f.right = percent(all.taken, all.shown)
	return f
}

func (f figures) String() string {
	return fmt.Sprintf("saved %.2f%%, right %.1f%%, by phrases %.2f%%", f.saved, f.right, f.byPhrases)
}
