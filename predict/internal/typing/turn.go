package typing

import (
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/privacy"
)

// TurnOf returns the turn after a conversation, with the secrets taken out of its reply and of prompts.
// The model runs on this machine and keeps nothing, so it reads an incognito conversation too.
func TurnOf(shared privacy.Shared, prompts []string) *Turn {
	const longestSecret = 16 << 10 // text is cleared before it is cut to size, as part of a secret no longer looks like one
	cleared := func(s string) string {
		if shared.Private() {
			s = privacy.Masked(s)
		} else {
			s = shared.Said(s).String()
		}
		return strings.ReplaceAll(s, privacy.Mark, "")
	}
	foreign := 0
	for _, prompt := range prompts {
		if !Follows(prompt) {
			foreign++
		}
	}
	return &Turn{Foreign: 2*foreign > len(prompts), Context: func() (c Context) {
		for _, prompt := range prompts {
			c.Prompts = append(c.Prompts, cleared(prompt))
		}
		reply, _ := chat.Reply(shared.Turns())
		c.Reply = cleared(text.Tail(reply.Content, longestSecret))
		return c
	}}
}

// Follows reports whether the model is of use after typed in this turn. Where someone mostly writes in another script,
// a few Latin words are a name or a command, and the prompt will not go on in English.
func (t *Turn) Follows(typed string) bool {
	const sentence = 4 // words
	return Follows(typed) && (!t.Foreign || strings.Count(typed, " ") >= sentence)
}
