package session

import (
	"crypto/rand"
	"slices"
	"strings"

	"predict-lsp/predict/internal/rank"
)

// maxOffers bounds what one prompt remembers, however long it is typed for.
const maxOffers = 256

// A Screen holds the suggestions for one prompt. The zero value is empty.
type Screen struct {
	offers []*Offer
	shown  []*Offer // the last answer, whose first stays first while it fits
	typed  string   // the prompt's text
	// hushed is set by a dismissal until the next key, so that the runner-up does not spring up in its place.
	hushed bool
}

// Offer returns the offer for an entry, which keeps its id for as long as the prompt is being written.
func (s *Screen) Offer(entry rank.Entry, typed string) *Offer {
	for _, offer := range s.offers {
		if offer.Text == entry.Text {
			offer.from, offer.at = min(offer.from, len(typed)), len(typed)
			if !offer.Seen && entry.P > offer.P {
				offer.Entry = entry // once seen, it is judged by the probability it was shown with
			}
			return offer
		}
	}
	if len(s.offers) == maxOffers {
		s.offers = slices.Delete(s.offers, maxOffers/2, maxOffers/2+1) // the first ones hold the empty prompt's
	}
	offer := &Offer{Entry: entry, ID: rand.Text()[:12], Empty: typed == "", from: len(typed), at: len(typed)}
	s.offers = append(s.offers, offer)
	return offer
}

// Show records an answer, best first.
func (s *Screen) Show(entries []rank.Entry, typed string) []*Offer {
	s.shown = make([]*Offer, len(entries))
	for i, entry := range entries {
		s.shown[i] = s.Offer(entry, typed)
	}
	if len(s.shown) > 0 {
		s.shown[0].Seen = true
	}
	return s.shown
}

// Standing returns what is left of the last answer if its first suggestion still fits, and otherwise nothing.
// Deleting back past where a suggestion began ends it: it was a guess about text that is gone.
func (s *Screen) Standing(typed string) []rank.Entry {
	var entries []rank.Entry
	for i, offer := range s.shown {
		rest, fits := strings.CutPrefix(offer.Text, typed)
		if fits && strings.TrimSpace(rest) != "" && len(typed) >= offer.from {
			entries = append(entries, offer.Entry)
		} else if i == 0 {
			return nil
		}
	}
	return entries
}

// Release lets the next answer start afresh.
func (s *Screen) Release() { s.shown = nil }

// NewTurn is Release for a conversation that moved on, which also ends dismissals. Offers stay until they are settled.
func (s *Screen) NewTurn() {
	s.shown, s.hushed = nil, false
	s.offers = slices.DeleteFunc(s.offers, func(offer *Offer) bool { return !offer.Seen && !offer.Taken })
	for _, offer := range s.offers {
		offer.dismissed = false
	}
}

// Type notes the prompt's new text.
func (s *Screen) Type(typed string) {
	if typed == s.typed {
		return
	}
	if offer := s.followedBy(typed); offer != nil {
		offer.at = max(offer.at, len(s.typed))
		offer.grewTo(len(typed))
	}
	s.typed, s.hushed = typed, false
}

// followedBy returns the one offer that an edit to typed went along, or nil.
func (s *Screen) followedBy(typed string) *Offer {
	if !strings.HasPrefix(typed, s.typed) {
		return nil
	}
	for _, offer := range s.offers {
		if offer.Text == typed || offer.reported && offer.goesThrough(typed) {
			return offer
		}
	}
	if i := slices.IndexFunc(s.shown, func(offer *Offer) bool { return offer.goesThrough(typed) }); i >= 0 {
		return s.shown[i]
	}
	return nil
}

// Typed returns the prompt's text.
func (s *Screen) Typed() string { return s.typed }

// Find returns the offer with that id, or nil.
func (s *Screen) Find(id string) *Offer {
	for _, offer := range s.offers {
		if offer.ID == id {
			return offer
		}
	}
	return nil
}

// Whole returns the offer that was seen and is now the whole of the prompt, or nil.
func (s *Screen) Whole() *Offer {
	for _, offer := range s.offers {
		if offer.Seen && offer.Text == strings.TrimSpace(s.typed) {
			return offer
		}
	}
	return nil
}

// Dismiss keeps an offer away until the next turn.
func (s *Screen) Dismiss(offer *Offer) {
	offer.Seen, offer.dismissed = true, true
	s.shown, s.hushed = nil, true
}

// Hushed reports whether the person dismissed a suggestion and has not typed since.
func (s *Screen) Hushed() bool { return s.hushed }

// Dismissed reports whether text is a dismissed suggestion, or a shorter or longer cut of one.
func (s *Screen) Dismissed(text string) bool {
	return slices.ContainsFunc(s.offers, func(offer *Offer) bool {
		n := min(len(text), len(offer.Text))
		return offer.dismissed && len(s.typed) < len(offer.Text) && strings.EqualFold(text[:n], offer.Text[:n])
	})
}
