package predict

import (
	"fmt"

	"predict-lsp/internal/settings"
)

// A Status says what the engine is doing, and for a box why nothing is showing. Its JSON is the protocol's.
type Status struct {
	State        string `json:"state"`
	Chat         bool   `json:"chat"`
	Conversation string `json:"conversation,omitempty"`
	Host         string `json:"host,omitempty"`
	Transcript   string `json:"transcript,omitempty"`
	Reason       string `json:"reason,omitempty"`
	Message      string `json:"message,omitempty"`
	Model        string `json:"model"`
	Memory       string `json:"memory"`
	Ahead        *Ahead `json:"ahead,omitzero"`
}

// Status describes the engine apart from any box.
func (e *Engine) Status() (status Status) {
	root := ""
	if folders := (&Box{engine: e}).folders(); len(folders) > 0 {
		root = folders[0]
	}
	s := e.loadSettings(root)
	e.locked(func() { status = e.status(s) })
	return status
}

func (e *Engine) status(s settings.Settings) Status {
	client := e.client(s)
	status := Status{State: "on", Model: client.String(), Memory: fmt.Sprintf("%d prompts. %s", e.memory.model.Len(), e.memory.state)}
	if _, message := client.Unavailable(); message != "" {
		status.Model = message
	}
	if !s.Enabled {
		status.State, status.Reason, status.Message = "off", "off", "predict-lsp is switched off."
	} else if s.Incognito {
		status.State = "incognito"
	}
	return status
}

// Status describes the box. It shows nothing and asks no model.
func (b *Box) Status() (status Status) {
	b.engine.locked(func() {
		status = b.engine.status(b.project.settings)
		status.Chat, status.Conversation, status.Host = b.turn != nil, b.conversation.ID, b.conversation.Host
		if b.options.Incognito && status.State == "on" {
			status.State = "incognito"
		}
		if b.log != nil {
			if status.Transcript = b.log.evidence; b.log.path != "" {
				status.Transcript = b.log.path + " (" + b.log.evidence + ")"
			}
		}
		if t := b.turn; t != nil && t.round != nil && t.round.failure.reason != "" {
			status.Model = t.round.failure.message
		} else if t != nil && t.continued.failure.reason != "" {
			status.Model = t.continued.failure.message
		} else if t != nil && t.notAsked.reason != "" {
			status.Model = t.notAsked.message
		}
		status.Ahead = b.aheadStatus()
		why := b.whySilent()
		status.Reason, status.Message = why.reason, why.message
	})
	return status
}

func (b *Box) whySilent() silence {
	if why := b.silence(b.typed); why.reason != "" {
		return why
	}
	if b.screen.Hushed() {
		return wasDismissed
	}
	if entries, dropped := b.choose(b.typed); len(entries) == 0 {
		return b.whyNone(dropped)
	}
	return silence{}
}
