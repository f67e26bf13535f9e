package predict

import (
	"context"
	"errors"
)

// A FollowUp is a next step to pick from a list. Its JSON is the protocol's.
type FollowUp struct {
	Text     string `json:"text"`
	Title    string `json:"title"`
	Category string `json:"category"`
	Priority int    `json:"priority"`
	Command  string `json:"command,omitempty"`
}

// FollowUps is the list for one reply, or the starters for an empty chat.
type FollowUps struct {
	Items []FollowUp `json:"items"`
}

// FollowUps returns a function that makes the list, which may take a model call.
func (b *Box) FollowUps(string) func(context.Context) (FollowUps, error) {
	return func(context.Context) (FollowUps, error) { return FollowUps{}, errors.ErrUnsupported }
}
