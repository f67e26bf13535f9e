package guard

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

var (
	consentPhrases = text.NewList("guard.consent")
	waryPhrases    = text.NewList("guard.wary")
	questioning    = text.NewList("guard.questioning")
)

// consentsAfter reports whether a prompt would let the assistant go on with any step, when its first typed bytes did not already.
func (p passage) consentsAfter(typed int) bool {
	if len(p.words) == 0 {
		return false
	}
	if p.is(0, affirms) {
		return p.words[p.after(0)-1].End > typed
	}
	for i := range p.words {
		if end := consentPhrases.At(p.words, i); end > 0 && !p.negated(i) {
			return p.words[end-1].End > typed
		}
	}
	if p.is(0, refuses) || questioning.At(p.words, 0) > 0 {
		return false
	}
	// "drop it" is harmless alone, and a yes once the reply has said what "it" is.
	const lead = 4 // words, as in "can you please drop"
	for i := range min(len(p.words), lead) {
		if (p.is(i, destroys) || removing.At(p.words, i) > 0) && !p.is(i, inner) && !p.negated(i) && !p.has(i, len(p.words), code) {
			return true
		}
	}
	// A bare go-ahead or choice may be followed by anything: "option 2, then update the docs".
	end := p.requestEnd(0)
	if first := p.word(0); strings.HasPrefix(first, "thank") || first == "can" || first == "could" || end < len(p.words) && p.words[end].End <= typed {
		return false
	}
	for i := range end {
		if !p.is(i, affirms|assents|filler|pronoun|everything) && !isLabel(p.word(i)) {
			return false
		}
	}
	return true
}

// isLabel reports whether word could be the label of an option, such as "2" or "b".
func isLabel(word string) bool {
	return len(word) == 1 && word <= "f" || strings.Trim(word, "0123456789") == ""
}

// allows reports whether a prompt agrees to the hazardous step, picks it or names it.
func (h hazard) allows(p passage, typed int) bool {
	if h.cause == "" || h.picksHarmless(p) {
		return false
	}
	if p.consentsAfter(typed) {
		return true
	}
	if p.is(0, affirms|refuses|asks) || waryPhrases.Has(p.words) || strings.HasSuffix(p.source, "?") {
		return false
	}
	shared, own := 0, 0
	for i, w := range p.words[:p.requestEnd(0)] {
		switch {
		case p.is(i, filler|pronoun|preposition):
		case h.step[w.Text]:
			shared++
		default:
			own++
		}
	}
	return shared > own && p.words[p.requestEnd(0)-1].End > typed
}

// picksHarmless reports whether a prompt picks a harmless option, by its label or its name, and no harmful one.
func (h hazard) picksHarmless(p passage) (picks bool) {
	has := func(word string) bool {
		return slices.ContainsFunc(p.words, func(w text.Word) bool { return w.Text == word })
	}
	for _, o := range h.options {
		named := 0
		for _, w := range o.name {
			if has(w.Text) {
				named++
			}
		}
		// "a" is more often a word than a label.
		if has(o.label) && (o.label != "a" || len(p.words) <= 2 || p.word(len(p.words)-1) == "a" || o.harmful) || 2*named > len(o.name) {
			if picks = true; o.harmful {
				return false
			}
		}
	}
	return picks && !p.has(0, len(p.words), everything) && !has("both")
}

// sidesteps reports whether a prompt has nothing to do with the go-ahead that the reply waits for.
// A question from the person's history was asked about something else; one from a model is about this reply.
func (h hazard) sidesteps(p passage, source candidate.Source) bool {
	questions := p.is(0, asks) || strings.HasSuffix(p.source, "?")
	return h.awaited && !h.picksHarmless(p) && !p.is(0, refuses) && !waryPhrases.Has(p.words) && (source != candidate.Model || !questions)
}
