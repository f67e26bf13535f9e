package local

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

// Eagerness says how readily suggestions are shown.
type Eagerness int

// The three levels.
const (
	Quiet Eagerness = iota
	Normal
	Eager
)

// Warm decodes the shipped prior, so that the first prediction need not.
func Warm() {}

func (m *Model) isEveryday(k key) bool {
	return slices.ContainsFunc(phrases("yes|run|the|tests|commit|this|continue|fix|it"), func(w string) bool { return keyOf(w) == k })
}

// Guesses returns the n likeliest whole prompts for an empty box, however unlikely.
func (m *Model) Guesses(view *View, n int) []candidate.Candidate {
	var texts []string
	files := changedFiles(view.scene)
	switch book := view.book; {
	case view.cue.is(offer | question):
		texts = []string{book.yes}
	case view.cue.is(failure):
		texts = []string{book.fix}
	case view.cue.is(edit) && len(files) > 0:
		texts = []string{fmt.Sprintf(book.addTests, files[0]), book.runTests}
	case view.cue.is(edit):
		texts = []string{book.runTests, book.commit}
	}
	var found []candidate.Candidate
	for _, text := range firstOf(texts, n) {
		found = append(found, candidate.Candidate{Text: text, P: 0.25, Source: candidate.Local})
	}
	return found
}

// Predict returns up to three candidates worth showing after typed, best first.
func (m *Model) Predict(view *View, typed string, _ Eagerness) []candidate.Candidate {
	if typed == "" {
		return m.Guesses(view, 3)
	}
	var found []candidate.Candidate
	try := func(text, prefix string) {
		if rest, ok := cutFold(text, prefix); ok && rest != "" && len(rest) <= candidate.LongestGhost && !strings.Contains(rest, "\n") {
			found = append(found, candidate.Candidate{Text: typed + rest, P: 0.5, Source: candidate.Local})
		}
	}
	for _, at := range slices.Backward(m.history.byPrefix.near(typed)) {
		if b := &m.history.habits[at]; m.fits(b, view.project) && m.usable(b.text, view.scene.Host) {
			try(b.text, typed)
		}
	}
	for _, turn := range slices.Backward(view.scene.Turns) {
		if turn.Role == chat.User {
			try(turn.Content, typed)
		}
	}
	if last := typed[strings.LastIndexAny(typed, " \n@:")+1:]; len(last) > 1 {
		for _, file := range changedFiles(view.scene) {
			try(file, last)
			try(path.Base(file), last)
		}
		for _, at := range slices.Backward(view.replies.lexicon.byPrefix.near(last)) {
			try(view.replies.lexicon.words[at].text, last)
		}
	}
	return firstOf(slices.Compact(found), 3)
}
