// Package rank merges the predictors' candidates into one calibrated order. It is pure.
package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/predict/internal/candidate"
)

// An Entry is a ranked candidate and the evidence behind it.
type Entry struct {
	candidate.Candidate
	Agreement         // for a model's candidate
	Raw       float64 // P before this person's calibration
}

// A Proposal is a model's candidate, made when Typed was in the prompt.
type Proposal struct {
	Text, Typed string
	Agreement
	Stated    float64 // the model's own probability; 0 if it gave none
	Confirmed bool    // by the judge
}

// Locals calibrates the local model's candidates.
func (c Calibration) Locals(candidates []candidate.Candidate) []Entry {
	entries := make([]Entry, len(candidates))
	for i, local := range candidates {
		entries[i] = Entry{Candidate: local, Raw: local.P}
		entries[i].P = c.Local.Apply(local.P)
	}
	return entries
}

// Proposals returns those that continue typed, likeliest first.
func (c Calibration) Proposals(proposals []Proposal, typed string) []Entry {
	var entries []Entry
	for _, proposal := range proposals {
		text, fits := Continue(typed, proposal.Text)
		if !fits || len(typed) < len(proposal.Typed) {
			continue
		}
		raw, p, agreement := c.weigh(proposal)
		keys := utf8.RuneCountInString(typed) - utf8.RuneCountInString(proposal.Typed)
		if proposal.Stated > 0 && typed != "" {
			agreement = Agreement{} // keys have narrowed it down, so its outcome says little of what was stated
		}
		entries = append(entries, Entry{
			Candidate: candidate.Candidate{Text: text, P: sharpen(p, keys), Source: candidate.Model},
			Agreement: agreement,
			Raw:       sharpen(raw, keys),
		})
	}
	unjudged := entries
	if len(entries) > 0 && proposals[0].Confirmed && strings.EqualFold(entries[0].Text, proposals[0].Text) {
		unjudged = entries[1:] // the judge's pick stays first
	}
	slices.SortStableFunc(unjudged, func(a, b Entry) int { return cmp.Compare(b.P, a.P) })
	return entries
}

// sharpen raises p as keys keep matching. The first few each rule out many other prompts. Later ones say less, since many prompts
// begin alike, but they do bring a long shot up to even odds. The rates are a judgement, not a fit.
func sharpen(p float64, keys int) float64 {
	const telling = 3
	among := func(othersLeft float64) float64 { return p / (p + (1-p)*othersLeft) }
	early := math.Pow(0.7, float64(min(keys, telling)))
	return max(among(early), min(among(early*math.Pow(0.85, float64(max(keys-telling, 0)))), 0.5))
}

// Continue reports whether text goes on from typed, whatever the letter case, and returns it with typed as written.
func Continue(typed, text string) (string, bool) {
	rest := text
	for _, want := range typed {
		got, size := utf8.DecodeRuneInString(rest)
		if size == 0 || unicode.ToLower(got) != unicode.ToLower(want) {
			return "", false
		}
		rest = rest[size:]
	}
	return typed + rest, strings.TrimSpace(rest) != ""
}

// Merge interleaves two ranked lists, keeping each one's order. Where both hold a text, the likelier entry stands for it.
// On an empty prompt the likelier comes first; after that, the one expected to save more keys.
func Merge(a, b []Entry, typed string) []Entry {
	worth := func(e Entry) float64 {
		if typed == "" {
			return e.P
		}
		return e.P * float64(utf8.RuneCountInString(e.Text[len(typed):])-1)
	}
	merged := make([]Entry, 0, len(a)+len(b))
	for len(a)+len(b) > 0 {
		from := &a
		if len(a) == 0 || len(b) > 0 && worth(b[0]) > worth(a[0]) {
			from = &b
		}
		next := (*from)[0]
		*from = (*from)[1:]
		if !slices.ContainsFunc(merged, func(e Entry) bool { return sameText(e.Text, next.Text) }) {
			merged = append(merged, next)
		}
	}
	return merged
}

func sameText(a, b string) bool {
	const endings = ".。 "
	return strings.EqualFold(strings.TrimRight(a, endings), strings.TrimRight(b, endings))
}
