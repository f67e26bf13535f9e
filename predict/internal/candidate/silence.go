package candidate

// A Silence is why nothing is offered or asked, as a code and a sentence. The zero value is no reason.
type Silence struct{ Reason, Message string }

// Holds reports whether there is a reason.
func (s Silence) Holds() bool { return s.Reason != "" }
