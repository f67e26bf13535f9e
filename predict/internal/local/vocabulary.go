package local

import (
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/text"
)

var takesBranch = endsWithEntry("typing.takes_branch")

// A term is one of the project's own words that typed text may end in the start of.
type term struct {
	rest  string
	claim claim
}

// addVocabulary offers the project's commands, scripts, branches and defined names.
func (l *optionList) addVocabulary(model *Model, view *View, typed string) {
	typed = text.Tail(typed, contextBytes)
	before := strings.TrimRightFunc(typed, func(r rune) bool { return inName(r) || r == ':' || r == '$' })
	begun := typed[len(before):]
	if begun == "" {
		return
	}
	v, lead := &view.scene.Vocabulary, Fold(text.Tail(strings.TrimRight(before, " `"), 32))
	everyday := !looksLikeName(begun) && model.startsEveryday(begun)
	var terms []term
	offer := func(name, begun string, called bool) {
		if rest, ok := text.CutFold(name, begun); ok && !text.Attaches(text.FirstRune(rest)) {
			if claim, ok := claimOf(begun, called, everyday); ok {
				terms = append(terms, term{rest, claim})
			}
		}
	}
	if before == "" || unicode.IsSpace(text.LastRune(before)) {
		for _, command := range v.Commands {
			if !endsConversation(command) && (len(begun) > 1 || before == "") {
				offer(command, begun, true)
			}
		}
	}
	for _, script := range v.Scripts {
		offer(script.Name, begun, slices.ContainsFunc(script.Runners, func(runner string) bool { return endsWithWords(lead, runner) }))
	}
	branchCalled := takesBranch(lead)
	for _, branch := range v.Branches {
		offer(branch, strings.TrimPrefix(begun, "origin/"), branchCalled)
		if slash := strings.LastIndexByte(branch, '/'); slash >= 0 {
			offer(branch[slash+1:], begun, false)
		}
	}
	member := begun[strings.LastIndexAny(begun, ".:")+1:]
	for _, name := range v.Names {
		offer(name, member, false)
	}
	l.addTerms(terms, begun, everyday)
}

// claimOf says how firmly a term is offered, if at all: more when the words before it call for one,
// and less while it could as well be an everyday word, as in "make sure".
func claimOf(begun string, called, everyday bool) (claim, bool) {
	switch length := characters(begun); {
	case length == 0:
		return onMerit, false
	case length >= 3 && looksLikeName(begun), length >= 4 && !everyday, called && length >= 2 && !everyday:
		return due, true
	case called && (length >= 2 || !everyday), length >= 4:
		return spare, true
	default:
		return onMerit, false
	}
}

// addTerms claims the screen for the first term only, and never against a remembered prompt or a changed file.
func (l *optionList) addTerms(terms []term, begun string, everyday bool) {
	if slices.ContainsFunc(terms, func(t term) bool { return t.rest == "" }) {
		return // it is typed in full
	}
	slices.SortStableFunc(terms, func(a, b term) int { return int(b.claim - a.claim) })
	taken := len(l.at.leads) > 0 || slices.ContainsFunc(l.options, func(o Option) bool { return o.claim == due })
	for rank, t := range firstOf(terms, mostShown) {
		if taken || rank > 0 {
			t.claim = min(t.claim, spare)
		}
		l.add(t.rest, t.claim, OptionInputs{mention: mentionInputs{
			is: 1, rank: fade(rank, 2), wordLike: when(!looksLikeName(begun)), begun: squash(characters(begun)), everyday: when(everyday),
		}})
		l.branches++
	}
}

// looksLikeName reports whether begun cannot be the start of a plain word.
func looksLikeName(begun string) bool {
	return strings.ContainsAny(begun, "/._:$-") || strings.ContainsFunc(strings.TrimPrefix(begun, string(text.FirstRune(begun))), unicode.IsUpper)
}

func endsWithWords(written, words string) bool {
	before, ok := strings.CutSuffix(written, words)
	return ok && !text.InWord(text.LastRune(before))
}
