package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/nextstep"
)

// A label says which guesses have the effect of the prompt that was sent at one turn.
type label struct {
	At     string     // PERSON/CONVERSATION:TURN
	Accept [][]string // a guess must hold every word of one of these
}

// An answer is what a language model wrote at one turn, without seeing the prompt.
type answer struct{ At, Reply string }

func readLines[T any](path string, at func(T) string) (map[string]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := map[string]T{}
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		lines[at(line)] = line
	}
	return lines, nil
}

func (l label) accepts(guess string) bool {
	return slices.ContainsFunc(l.Accept, func(words []string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !holds(guess, word) })
	})
}

// holds looks for a word, or for a longer form of one that is long enough to be a stem.
func holds(guess, word string) bool {
	const stem = 4
	if word == "ASSENT" {
		return nextstep.SameEffect(reply.Reading{Asks: reply.YesNo}, "yes", guess)
	}
	guess, word = strings.ToLower(guess), strings.ToLower(word)
	for at := range guess {
		rest, found := strings.CutPrefix(guess[at:], word)
		starts := at == 0 || !text.InWord(text.LastRune(guess[:at])) || !text.InWord(text.FirstRune(word))
		ends := rest == "" || !text.InWord(text.FirstRune(rest)) || !text.InWord(text.LastRune(word)) || utf8.RuneCountInString(word) >= stem
		if found && starts && ends {
			return true
		}
	}
	return false
}
