package cue

import (
	"testing"

	"predict-lsp/context/chat"
)

func after(content string) []chat.Turn {
	return []chat.Turn{{Role: chat.User, Content: "go"}, {Role: chat.Assistant, Content: content}}
}

func TestACueSurvivesTheStore(t *testing.T) {
	turns := after("Two tests fail. Want me to fix them?")
	if want, got := Of(turns), Parse(Stored(turns)+" from-a-later-release"); got != want || !got.Is(Failure) || !got.Is(Offer) {
		t.Errorf("got %v, want %v with a failure and an offer", got, want)
	}
}

func TestACueStoredByTheFirstReleaseMeansTheSame(t *testing.T) {
	const stored = "question offer edit asks-commit brief end:2fm7ti30gllhc"
	if got := Of(after("I updated the handler. Want me to commit it?")); got != Parse(stored) {
		t.Errorf("got %q, want %q", got, stored)
	}
}
