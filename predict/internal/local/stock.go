package local

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"predict-lsp/context/chat"
)

// occasion returns the kind that decides which stock answers fit a reply, or 0.
func (c cue) occasion() kind {
	return c.first(cutShort, offer, question, failure, edit, todos)
}

// first returns the first of kinds that holds, or 0.
func (c cue) first(kinds ...kind) kind {
	if i := slices.IndexFunc(kinds, c.is); i >= 0 {
		return kinds[i]
	}
	return 0
}

// stockAnswers returns what anyone might send after the last reply, in the conversation's language, best first.
func (v *View) stockAnswers() []string {
	reply, ok := chat.Reply(v.scene.Turns)
	if !ok {
		return nil
	}
	c, book := v.cue, v.book
	summary := tail(strings.TrimSpace(reply.Content), summaryBytes)
	var answers []string
	if c.is(cutShort) {
		answers = append(answers, book.carryOn)
	}
	if c.is(offer | question) {
		answers = append(answers, v.answersTo(lastQuestion(tail(summary, closingBytes)))...)
	}
	switch {
	case reply.Status == chat.Failed:
		return append(answers, book.retry, book.why)
	case c.is(failure) && mentions(Fold(summary), testWords):
		return append(answers, book.fixTests, book.why)
	case c.is(failure):
		return append(answers, book.fix, book.why)
	case c.is(todos):
		answers = append(answers, book.carryOn)
	}
	if len(v.changed) > 0 && (c.is(edit) || len(v.scene.Paths) > 0) && !c.is(committed) {
		answers = append(answers, book.about(v.changed[0]))
	}
	if c.is(edit) {
		answers = append(answers, book.runTests)
	}
	if c.is(edit) && !c.is(committed) {
		answers = append(answers, book.commit)
	}
	return answers
}

var (
	// Alternatives are taken only when each is one word, and marked as a name by quotes or a capital.
	namedChoice   = regexp.MustCompile("[ :][`*\"]*([A-Z][\\w.+#-]+|[`*\"][\\w./+#-]+)[`*\"]*,? or (?:with |use )?[`*\"]*([A-Z][\\w.+#-]+|[`*\"][\\w./+#-]+)[`*\"]*$")
	offeredAction = regexp.MustCompile(`(?i)\b(?:(?:want|like) me to|shall i|should i) (?:also |now |go ahead and )?([^,;:()]{3,80})$`)
	notAnOrder    = regexp.MustCompile(`(?i)\b(?:you|your|i|me|my|or)\b`)
)

func (v *View) answersTo(asked string) []string {
	c, book := v.cue, v.book
	if c.is(options) {
		return []string{fmt.Sprintf(book.option, "1"), fmt.Sprintf(book.option, "2")}
	}
	if choice := namedChoice.FindStringSubmatch(asked); choice != nil {
		return []string{"use " + strings.Trim(choice[1], "`*\""), "use " + strings.Trim(choice[2], "`*\"")}
	}
	if !c.is(offer) && c.is(openQuestion) {
		return []string{book.recommend}
	}
	if action := offeredAction.FindStringSubmatch(asked); action != nil && !notAnOrder.MatchString(action[1]) {
		return []string{book.yes, english.yes + ", " + strings.NewReplacer("`", "", "*", "").Replace(action[1])}
	}
	return []string{book.yes}
}

var codeExtensions = phrases(".go|.py|.js|.jsx|.ts|.tsx|.rs|.rb|.java|.kt|.swift|.c|.cc|.cpp|.cs|.php|.lua|.ex|.scala|.dart|.vue|.svelte|.zig|.hs")

// about returns what to ask of a file that was just edited.
func (b *phrasebook) about(file string) string {
	name := Fold(path.Base(file))
	if slices.Contains(codeExtensions, path.Ext(name)) && !mentions(name, []string{"test", "spec"}) {
		return fmt.Sprintf(b.addTests, shortName(file))
	}
	return fmt.Sprintf(b.review, shortName(file))
}
