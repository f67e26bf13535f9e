package predict

import (
	"cmp"

	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/session"
)

// An Event is news about a box that nobody asked for. Its JSON is the protocol's.
type Event struct {
	Kind         string `json:"-"` // prediction, clear or outcome
	URI          string `json:"uri"`
	Conversation string `json:"conversation"`
	ID           string `json:"id"`

	Text    string        `json:"text,omitempty"`
	P       float64       `json:"p,omitempty"`
	Source  string        `json:"source,omitempty"`
	Ahead   *ahead.Report `json:"ahead,omitzero"`
	Outcome string        `json:"outcome,omitempty"`
}

func (b *Box) emit(conversation string, event Event) {
	if tell := b.engine.options.OnEvent; tell != nil {
		event.URI, event.Conversation = b.uri, conversation
		tell(event)
	}
}

func (b *Box) settled(conversation string, verdicts []session.Verdict) {
	for _, verdict := range verdicts {
		b.emit(conversation, Event{Kind: "outcome", ID: verdict.ID, Outcome: string(verdict.Outcome)})
	}
}

// announce tells the client of a suggestion that it has not heard of. While one is on screen, or text is typed,
// only a model's is news, and it joins the alternatives.
func (t *turn) announce(typed string) {
	if t.silence(typed).Holds() || t.screen.Hushed() || !t.look.settled || typed != "" && !t.guesses.Answered() && !t.guesses.Continued() {
		return
	}
	entries, standing := t.choose(typed, false).Entries, t.screen.Standing(typed)
	occupied := typed != "" || len(standing) > 0 && len(entries) > 0 && entries[0].Text == standing[0].Text
	for _, entry := range entries {
		if occupied && entry.Source != candidate.Model {
			continue
		}
		if offer := t.screen.Offer(entry, typed); offer.ID != t.announced {
			offer.Seen = offer.Seen || !occupied
			t.announced, t.offered = offer.ID, offer.ID
			t.predicted(offer)
		}
		return
	}
	if len(standing) > 0 && !occupied {
		t.screen.Release()
		t.withdrawn(t.screen.Offer(standing[0], typed))
	}
}

func (t *turn) predicted(offer *session.Offer) {
	t.offered = cmp.Or(t.offered, offer.ID)
	t.emit(Event{Kind: "prediction", ID: offer.ID, Text: offer.Text, P: offer.P, Source: string(offer.Source), Ahead: t.work.On(offer)})
}

func (t *turn) withdrawn(offer *session.Offer) { t.emit(Event{Kind: "clear", ID: offer.ID}) }
