package predict

import (
	"cmp"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/session"
)

// An Event is news about a box that nobody asked for. Its JSON is the protocol's.
type Event struct {
	Kind         string `json:"-"` // prediction, clear or outcome
	URI          string `json:"uri"`
	Conversation string `json:"conversation"`
	ID           string `json:"id"`

	Text    string  `json:"text,omitempty"`
	P       float64 `json:"p,omitempty"`
	Source  string  `json:"source,omitempty"`
	Ahead   *Ahead  `json:"ahead,omitzero"`
	Outcome string  `json:"outcome,omitempty"`
}

func (b *Box) emit(event Event) {
	if tell := b.engine.options.OnEvent; tell != nil {
		event.URI, event.Conversation = b.uri, cmp.Or(event.Conversation, b.conversation.ID)
		tell(event)
	}
}

// announce tells the client of a suggestion that it has not heard of. While one is on screen, or text is typed,
// only a model's is news, and it joins the alternatives.
func (b *Box) announce() {
	defer b.workAhead()
	if b.engine.options.OnEvent == nil || b.silence(b.typed).reason != "" || b.screen.Hushed() {
		return
	}
	occupied := b.typed != "" || len(b.screen.Standing("")) > 0
	if occupied && b.turn.round == nil && len(b.turn.continued.proposals) == 0 && len(b.turn.listing.pool) == 0 {
		return
	}
	entries, _ := b.choose(b.typed)
	for _, entry := range entries {
		if occupied && entry.Source != candidate.Model {
			continue
		}
		if offer := b.screen.Offer(entry, b.typed); offer.ID != b.turn.announced {
			offer.Seen = offer.Seen || !occupied
			b.turn.announced, b.turn.offered = offer.ID, offer.ID
			b.emit(b.prediction(offer))
		}
		return
	}
}

func (b *Box) prediction(offer *session.Offer) Event {
	return Event{Kind: "prediction", ID: offer.ID, Text: offer.Text, P: offer.P, Source: string(offer.Source), Ahead: b.aheadOf(offer.ID)}
}
