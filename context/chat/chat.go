// Package chat holds the shapes that every part of predict-lsp uses for a conversation.
package chat

import "time"

// A Role says who wrote a turn.
type Role string

// The two roles. Tool output, reasoning and injected text are never turns.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Status says how a reply ended. It is empty for a reply that finished normally.
type Status string

// The ways a reply can fall short.
const (
	Failed     Status = "failed"
	Cancelled  Status = "cancelled"
	Unfinished Status = "unfinished"
)

// A Turn is one prompt the person typed, or one whole reply.
type Turn struct {
	Role         Role      `json:"role"`
	Content      string    `json:"content"`
	Files        []string  `json:"files,omitempty"` // paths edited, as the transcript spells them
	Read         []string  `json:"read,omitempty"`  // paths the assistant only read
	Commands     []Command `json:"commands,omitempty"`
	Time         time.Time `json:"time,omitzero"`
	Todos        []string  `json:"todos,omitempty"` // still open when the reply ended
	Status       Status    `json:"status,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
}

// A Command is a shell command that a reply ran. Its line may hold a secret.
type Command struct {
	Line   string `json:"line"`
	Failed bool   `json:"failed,omitempty"` // it exited with an error, or was refused
}

// A Conversation is the turns of one chat, oldest first. User turns may follow each other.
type Conversation struct {
	ID    string
	Host  string // the chat tool, such as "claude-code"; empty when unknown
	Root  string // the project's folder; empty when unknown
	Dir   string // the folder of the project in which it was held, if that is known
	Turns []Turn
	Busy  bool // a reply is still coming
}

// Last returns the newest turn written by role.
func Last(turns []Turn, role Role) (Turn, bool) {
	for i := len(turns) - 1; i >= 0; i-- {
		if turns[i].Role == role {
			return turns[i], true
		}
	}
	return Turn{}, false
}

// Reply returns the reply that the next prompt answers, which exists only when it is the last turn.
func Reply(turns []Turn) (Turn, bool) {
	if len(turns) == 0 || turns[len(turns)-1].Role != Assistant {
		return Turn{}, false
	}
	return turns[len(turns)-1], true
}
