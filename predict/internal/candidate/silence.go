package candidate

// A Silence is why nothing is offered or asked, as a code and a sentence. The zero value is no reason. Its JSON is the protocol's.
type Silence struct {
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// Holds reports whether there is a reason.
func (s Silence) Holds() bool { return s.Reason != "" }
