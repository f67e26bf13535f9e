package predict

import (
	"cmp"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/model"
)

// A Status says what the engine is doing, and for a box why nothing is showing. Its JSON is the protocol's.
type Status struct {
	State        string        `json:"state"`
	Incognito    string        `json:"incognito,omitempty"` // what makes it so: "settings" or "conversation"
	Chat         bool          `json:"chat"`
	Conversation string        `json:"conversation,omitempty"`
	Host         string        `json:"host,omitempty"`
	Transcript   string        `json:"transcript,omitempty"`
	Reason       string        `json:"reason,omitempty"`
	Message      string        `json:"message,omitempty"`
	Model        string        `json:"model"`
	ModelFailure silence       `json:"modelFailure,omitzero"`
	Memory       string        `json:"memory"`
	Ahead        *ahead.Report `json:"ahead,omitzero"`
}

// Status describes the engine apart from any box.
func (e *Engine) Status() (status Status) {
	e.loop.Do(func() {
		home, _ := e.homeOf("", "", "")
		root, _ := e.foldersOf(home)
		status = e.status(e.loadSettings(root))
	})
	return status
}

func (e *Engine) status(s *settings.Settings) Status {
	client := e.models.Client(s)
	reason, message := client.Unavailable()
	status := Status{State: "on", Model: cmp.Or(message, client.String()), Memory: e.memory.String()}
	if reason != model.NoModel && reason != model.Private {
		status.ModelFailure = silence{Reason: reason, Message: message}
	}
	if !s.Enabled {
		status.State, status.Reason, status.Message = "off", switchedOff.Reason, switchedOff.Message
	} else if s.Incognito {
		status.State, status.Incognito = "incognito", "settings"
	}
	return status
}

// Status describes the box, with the cursor at that byte offset, or at the end of the prompt if it is negative.
// It shows nothing and asks no model.
func (b *Box) Status(cursor int) (status Status) {
	b.engine.loop.Do(func() {
		if status = b.engine.status(b.place.settings); b.thread != nil && status.State == "on" && b.thread.turn.Scene.Shared.Private() {
			if status.State, status.Incognito = "incognito", "conversation"; !b.thread.turn.Scene.Shared.Incognito() {
				status.Incognito = "settings"
			}
		}
		if b.log != nil {
			status.Transcript = b.log.String()
		}
		why := b.absent()
		if cursor >= 0 {
			if _, atPrompt := b.document.typedAt(cursor); !atPrompt {
				why = cmp.Or(why, notAtPrompt)
			}
		}
		if th := b.thread; th != nil {
			t := th.turn
			status.Chat, status.Conversation, status.Host, status.Ahead = true, th.ID, th.Host, t.work.Status()
			status.ModelFailure = cmp.Or(status.ModelFailure, t.guesses.Failure())
			status.Model = cmp.Or(t.guesses.Failure().Message, t.guesses.NotAsked().Message, status.Model)
			if !why.Holds() {
				_, why = t.chooseOrExplain(b.document.typed, false)
			}
		}
		status.Reason, status.Message = why.Reason, why.Message
	})
	return status
}
