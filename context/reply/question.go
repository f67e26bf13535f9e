package reply

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
)

var (
	whichWords  = text.NewList("reply.which")
	openWords   = text.NewList("reply.open")
	invitations = text.NewList("reply.invites")
	addresses   = text.NewList("reply.addresses")
	unmarked    = text.NewList("reply.question")
	leaveWords  = text.NewList("reply.leave")
)

// readQuestion finds what the reply waits for. The last question decides, unless it is only "anything else?".
func (r *reader) readQuestion() {
	asked := r.questions()
	choice := r.choice(asked)
	if choice != nil {
		r.Options = r.optionsOf(choice)
	}
	for _, i := range slices.Backward(asked) {
		if choice == nil || !choice.holds(i) {
			r.readAsking(i, choice != nil)
		}
	}
	if choice != nil && (r.Asks == Nothing || r.Asks == Open) {
		r.Asks = Choice
		if r.Question == "" {
			r.Question = r.leadIn(choice).Text
		}
	}
	several := choice == nil && len(asked) > 0 && slices.ContainsFunc(r.series, func(s *series) bool {
		return len(s.entries) > 1 && s.holds(asked[len(asked)-1]) && r.allAsk(s)
	})
	if several || r.Asks == Choice && len(r.Options) == 0 {
		r.Asks, r.Offers, r.Options = Open, nil, nil
	}
	r.readRecommendation()
}

// questions returns the sentences near the end that ask or offer something.
func (r *reader) questions() []int {
	const anyQuestion, addressed = 25, 90 // words from the end
	var asked []int
	for i := r.closing; i < len(r.Sentences); i++ {
		s := &r.Sentences[i]
		if s.Kind == Code || s.Kind == Row || s.after > addressed {
			continue
		}
		s.Asks = s.Asks || r.says(unmarked, s)
		s.Offers = r.says(offerWords, s) && (s.Asks || !r.says(errandWords, s)) // after an errand, it is the person's move
		// A question that the reply goes on to answer is rhetorical.
		if s.Offers || r.says(invitations, s) || s.Asks && (s.after == 0 || s.after <= anyQuestion && s.Kind != Heading || r.says(addresses, s)) {
			asked = append(asked, i)
		}
	}
	if r.CutShort {
		return slices.DeleteFunc(asked, func(i int) bool { return r.Sentences[i].after > 0 })
	}
	return asked
}

// readAsking takes in one asking sentence. Later ones were taken in before it.
func (r *reader) readAsking(i int, listed bool) {
	s := &r.Sentences[i]
	said := s.Text
	// "Should I wait? Or go on?" is one question.
	if _, goesOn := r.own(orWords).Opens(strings.TrimLeft(said, "¿")); goesOn && i > 0 && (r.Sentences[i-1].Asks || r.Sentences[i-1].Offers) {
		said = TrimStop(r.Sentences[i-1].Text) + ", " + said
	}
	asks, offer, sides := r.parse(s, said)
	// "It can be this or that. I lean to the first. Which?"
	for before := i - 1; asks == Choice && len(sides) == 0 && !listed && before >= max(0, i-2) && r.Sentences[before].Block == s.Block; before-- {
		sides = r.sides(r.Sentences[before].Text, true)
	}
	settled := r.Asks == YesNo || r.Asks == Choice && len(r.Options) > 0
	switch {
	case asks == Nothing, settled && offer.Action == "":
	case settled:
		if r.Asks == YesNo && !slices.ContainsFunc(r.Offers, func(o Offer) bool { return o.Action == offer.Action }) {
			r.Offers = append(slices.DeleteFunc(r.Offers, func(o Offer) bool { return o.Action == "" }), offer)
		}
	case asks == YesNo && (r.Asks == Nothing || offer.Sentence != "" && (r.isVague(r.Question) || !isQuestion(r.Question))):
		r.Asks, r.Question = YesNo, said
		if offer.Sentence != "" {
			r.Offers = []Offer{offer}
		}
	case asks == YesNo:
	case r.Asks == Nothing || len(sides) > 0:
		r.Asks, r.Question = asks, said
		if !listed || len(sides) > 0 && !r.refersTo(sides) {
			r.Options = sides
		}
	}
}

// refersTo reports whether the sides of a question are the options already listed.
func (r *reader) refersTo(sides []Option) bool {
	return slices.ContainsFunc(sides, func(side Option) bool { return side.Text == "" || r.Referred(side.Text) >= 0 })
}

// parse says what kind of answer a sentence wants.
func (r *reader) parse(s *Sentence, said string) (Asks, Offer, []Option) {
	sides := r.inlineOptions(said)
	if len(sides) < 2 && (s.Asks || s.Offers || r.says(whichWords, s)) {
		sides = r.sides(said, s.Asks || !s.Offers)
	}
	if len(sides) > 1 {
		return Choice, Offer{}, sides
	}
	if len(sides) == 1 { // the other side was "or something else"
		return YesNo, Offer{Action: sides[0].Text, Order: sides[0].Order, Sentence: said}, nil
	}
	action, w, offers := r.offered(said)
	opening, _, _ := strings.Cut(said, action)
	if !offers || opening == "" {
		opening = said
	}
	switch opening = withoutCode(opening); {
	case !offers && r.says(leaveWords, s):
		return YesNo, Offer{Sentence: said}, nil
	case r.own(whichWords).In(opening):
		return Choice, Offer{}, nil
	case s.Asks && r.own(openWords).In(opening):
		return Open, Offer{}, nil
	case endsInColon(said):
	case r.isVague(opening) || r.isVague(action):
		if s.Asks {
			return Open, Offer{}, nil
		}
	case offers:
		action = r.bare(action)
		return YesNo, Offer{Action: action, Order: r.order(action, w), Sentence: said}, nil
	case s.Asks && s.Offers:
		return YesNo, Offer{Sentence: said}, nil
	case s.Asks:
		return YesNo, Offer{}, nil
	}
	return Nothing, Offer{}, nil
}
