// Package similar tells how close two prompts are in meaning, without a model.
package similar

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

// Cut is the score from which two prompts mean the same, until the person fits their own.
const Cut = 0.65

// HandOver is the score from which a prompt may use the work done ahead for another.
const HandOver = 0.85

const (
	conflictFactor = 0.3 // keeps prompts that contradict each other under any sensible cut
	orderShare     = 0.5 // how much of the score depends on word order
)

// Score is 1 for prompts that differ only in case, spacing and punctuation, and 0 for prompts with nothing in common.
// Prompts that differ in a negation, a number or a file name score at most 0.3.
func Score(a, b string) float64 {
	left, right := termsOf(a), termsOf(b)
	if len(left) == 0 || len(right) == 0 {
		if strings.TrimSpace(a) == strings.TrimSpace(b) {
			return 1
		}
		return 0
	}
	mean := (weightOf(left) + weightOf(right)) / 2
	inAnyOrder := shared(left, right)
	score := float64(inAnyOrder)/mean - orderShare*float64(inAnyOrder-sharedInOrder(left, right))/mean
	if conflict(left, right) {
		score *= conflictFactor
	}
	return score
}

// Outcome says what became of a suggestion. taken means that it was accepted into the prompt, wholly or in part.
func Outcome(suggested, sent string, taken bool, cut float64) candidate.Outcome {
	suggested, sent = strings.TrimSpace(suggested), strings.TrimSpace(sent)
	switch {
	case suggested == sent:
		return candidate.Accepted
	case extends(sent, suggested), Score(suggested, sent) >= cut:
		return candidate.Edited
	case taken:
		return candidate.ChangedCourse
	default:
		return candidate.Ignored
	}
}

// extends reports whether longer is start with more words after it.
func extends(longer, start string) bool {
	rest, found := strings.CutPrefix(longer, start)
	if !found || start == "" {
		return false
	}
	if unicode.IsSpace(text.FirstRune(rest)) {
		return true
	}
	head, whole := termsOf(start), termsOf(longer)
	return len(head) <= len(whole) && slices.Equal(head, whole[:len(head)])
}

func weightOf(terms []term) float64 {
	total := 0
	for _, t := range terms {
		total += t.weight()
	}
	return float64(total)
}

func shared(left, right []term) int {
	unused := map[term]int{}
	for _, t := range left {
		unused[t]++
	}
	total := 0
	for _, t := range right {
		if unused[t] > 0 {
			unused[t]--
			total += t.weight()
		}
	}
	return total
}

// sharedInOrder is the weight of the heaviest common subsequence.
func sharedInOrder(left, right []term) int {
	if len(left)*len(right) > 1<<20 { // two pastes: their order is not worth quadratic time
		return shared(left, right)
	}
	best := make([]int, len(right)+1)
	for _, l := range left {
		diagonal := 0
		for j, r := range right {
			above := best[j+1]
			best[j+1] = max(above, best[j])
			if l == r {
				best[j+1] = max(best[j+1], diagonal+l.weight())
			}
			diagonal = above
		}
	}
	return best[len(right)]
}

func conflict(left, right []term) bool {
	leftFiles, rightFiles := textsOf(left, file), textsOf(right, file)
	return !maps.Equal(negated(left), negated(right)) ||
		!maps.Equal(textsOf(left, number), textsOf(right, number)) ||
		len(leftFiles) > 0 && len(rightFiles) > 0 && !maps.Equal(leftFiles, rightFiles) ||
		opposed(textsOf(left, word), textsOf(right, word))
}

func textsOf(terms []term, k kind) map[string]bool {
	texts := map[string]bool{}
	for _, t := range terms {
		if t.kind == k {
			texts[t.text] = true
		}
	}
	return texts
}

// negated returns the word that follows each negation, so that "commit, don't push" is not "don't commit, push".
func negated(terms []term) map[string]bool {
	targets := map[string]bool{}
	for i, t := range terms {
		if t.kind != negation {
			continue
		}
		target := ""
		if next := slices.IndexFunc(terms[i:], func(t term) bool { return t.kind > negation }); next >= 0 {
			target = terms[i+next].text
		}
		targets[target] = true
	}
	return targets
}

func opposed(left, right map[string]bool) bool {
	swapped := func(a, b string) bool { return left[a] && !right[a] && right[b] && !left[b] }
	return slices.ContainsFunc(opposites(), func(pair [2]string) bool { return swapped(pair[0], pair[1]) || swapped(pair[1], pair[0]) })
}
