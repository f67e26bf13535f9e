// Package suggest chooses what to offer after the typed text. It is pure.
package suggest

import (
	"slices"
	"unicode/utf8"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
)

const mostSuggestions = 3

// Unlikely is the reason for keeping back a candidate that no guard objects to.
const Unlikely = "unlikely"

// A Query is the state of the prompt.
type Query struct {
	Typed     string
	ByHand    bool
	Standing  []rank.Entry           // what is on screen and still fits, the ghost text first
	Dismissed func(text string) bool // may be nil
	Outlook   candidate.Outlook      // the typing model's on Typed, if it came in time
}

// A Source is one kind of evidence. It never waits: it gives what it has, which may have been published by a job.
type Source func(*scene.Scene, Query) Proposal

// A Proposal is what a source has for a query.
type Proposal struct {
	Entries []rank.Entry        // best first
	Least   float64             // the probability from which they are shown
	Follows func(i int) bool    // whether an entry is an alternative to those before it, however unlikely; may be nil
	Guessed bool                // they are a language model's guesses, which are pooled with the local candidates
	Judged  bool                // the first is the judge's choice, and stays first
	Ahead   bool                // they name files that were just read, and go before all but the ghost text on screen
	Dropped []candidate.Dropped // what the source kept back by itself
}

// A Choice is what to offer, best first, and what was kept back.
type Choice struct {
	Entries []rank.Entry
	Dropped []candidate.Dropped
}

// Choose guards and merges the sources' proposals; among equals the earlier source wins. The ghost text on screen stays first.
func Choose(s *scene.Scene, q Query, sources ...Source) Choice {
	c := Rank(s, q, sources...)
	c.Entries = c.Entries[:min(len(c.Entries), mostSuggestions)]
	return c
}

// Rank is Choose without the limit on how many are offered.
func Rank(s *scene.Scene, q Query, sources ...Source) (c Choice) {
	var ahead, ranked []rank.Entry
	if len(q.Standing) > 0 {
		if ahead = c.admit(s, q, Proposal{Entries: q.Standing[:1]}); len(ahead) > 0 {
			ranked = c.admit(s, q, Proposal{Entries: q.Standing[1:]})
		} else {
			q.Standing = nil
		}
	}
	proposals := make([]Proposal, len(sources))
	for i, source := range sources {
		proposals[i] = source(s, q)
	}
	agreeing := pool(s, q, proposals)
	var admitted [][]rank.Entry
	for _, proposal := range proposals {
		switch {
		case proposal.Ahead:
			ahead = append(ahead, c.admit(s, q, proposal)...)
		case q.Typed == "" || s.Settings.WhileTyping || len(q.Standing) > 0:
			admitted = append(admitted, c.admit(s, q, proposal))
		}
	}
	if q.Typed == "" {
		keepOne(admitted, agreeing)
	}
	for _, entries := range admitted {
		ranked = rank.Merge(ranked, entries, q.Typed)
	}
	c.Entries = rank.Merge(append(ahead, ranked...), nil, q.Typed)
	unlikely := slices.DeleteFunc(slices.Clone(c.Dropped), func(d candidate.Dropped) bool { return d.Reason != Unlikely })
	c.Dropped = append(slices.DeleteFunc(c.Dropped, func(d candidate.Dropped) bool { return d.Reason == Unlikely }), unlikely...)
	return c
}

// admit returns the entries that may be shown, and notes why the others may not.
func (c *Choice) admit(s *scene.Scene, q Query, p Proposal) (admitted []rank.Entry) {
	c.Dropped = append(c.Dropped, p.Dropped...)
	for i, entry := range p.Entries {
		reason := s.Guard().Check(entry.Candidate, q.Typed)
		if p.Ahead && reason == guard.UnknownPath {
			reason = ""
		}
		switch {
		case reason != "":
		case q.Dismissed != nil && q.Dismissed(entry.Text):
			reason = "dismissed"
		case utf8.RuneCountInString(entry.Text[len(q.Typed):]) > candidate.LongestGhost:
			reason = "too-long"
		case entry.P < p.Least && (len(admitted) == 0 || p.Follows == nil || !p.Follows(i)):
			reason = Unlikely
		default:
			admitted = append(admitted, entry)
			continue
		}
		c.Dropped = append(c.Dropped, candidate.Dropped{Text: entry.Text, Reason: reason})
	}
	return admitted
}

// Guarded returns the first reason other than a low probability for which a candidate was kept back, or "".
func (c Choice) Guarded() string {
	if i := slices.IndexFunc(c.Dropped, func(d candidate.Dropped) bool { return d.Reason != Unlikely }); i >= 0 {
		return c.Dropped[i].Reason
	}
	return ""
}
