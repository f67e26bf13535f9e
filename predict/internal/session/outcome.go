package session

import (
	"slices"
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/similar"
)

// A Verdict is what became of an offer.
type Verdict struct {
	Offer
	Outcome candidate.Outcome
}

// bestFirst orders outcomes by how much they say in a suggestion's favour.
var bestFirst = []candidate.Outcome{candidate.Accepted, candidate.Edited, candidate.ChangedCourse, candidate.Ignored}

// Settle judges the offers against the prompt that was sent, and empties the screen. A prompt has at most two verdicts:
// one for the guesses made before the first key, and one for all the continuations after it, each by its best offer.
// sameEffect says whether a whole guess would have done what the prompt did; it may be nil.
func (s *Screen) Settle(sent string, cut float64, sameEffect func(suggested string) bool) []Verdict {
	var verdicts []Verdict
	for _, empty := range []bool{true, false} {
		var best *Verdict
		saved := 0
		for _, offer := range s.offers {
			if offer.Empty != empty || !offer.Seen && !offer.Taken && offer.Text != strings.TrimSpace(sent) {
				continue
			}
			verdict := Verdict{*offer, similar.Outcome(offer.Text, sent, offer.Taken, cut)}
			missed := verdict.Outcome == candidate.Ignored || verdict.Outcome == candidate.ChangedCourse
			if missed && offer.Empty && sameEffect != nil && sameEffect(offer.Text) {
				verdict.Outcome = candidate.Edited
			}
			if strings.HasPrefix(sent, offer.Text[:offer.at]) || verdict.Outcome != candidate.ChangedCourse {
				saved += offer.Saved
			}
			// A tie goes to the model, or a local guess that came first would hide its misses and not its hits.
			if best == nil || slices.Index(bestFirst, verdict.Outcome) < slices.Index(bestFirst, best.Outcome) ||
				verdict.Outcome == best.Outcome && offer.Source == candidate.Model && best.Source != candidate.Model {
				best = &verdict
			}
		}
		if best != nil {
			best.Saved = saved
			verdicts = append(verdicts, *best)
		}
	}
	*s = Screen{}
	return verdicts
}

// Offered reports whether any offer came from source.
func (s *Screen) Offered(source candidate.Source) bool {
	return slices.ContainsFunc(s.offers, func(offer *Offer) bool { return offer.Source == source })
}

// Unsettled returns the offers that Settle would judge, for keeping while the editor is closed.
func (s *Screen) Unsettled() []Offer {
	var offers []Offer
	for _, offer := range s.offers {
		if offer.Seen {
			offers = append(offers, *offer)
		}
	}
	return offers
}

// Restore takes back what Unsettled returned, to be judged with whatever has been offered since.
func (s *Screen) Restore(offers []Offer) {
	for _, offer := range offers {
		offer.at = len(offer.Text)
		s.offers = append(s.offers, &offer)
	}
}
