// Package scene holds all that is known of one turn, as a value that never changes.
package scene

import (
	"slices"
	"sync"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/files"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/privacy"
)

const voiceLines = 5

// A Person is what is known of how someone writes. Only the loop may ask.
type Person interface {
	Commands(host string) []string
	Habit(text, project string) int
	TypedPath(path, project string) bool
	Voice(project string, n int) []string
}

// Given is what a box knows when a turn ends.
type Given struct {
	chat.Conversation
	Key      string         // see [Key]
	Shared   privacy.Shared // what of it may be stored or sent
	Reopens  bool           // the editor exits before the prompt is sent, and may be opened on this turn again
	Tree     string         // the working tree of the project, whose id is Root
	Folder   string         // the part of Tree that the person opened
	Commands []string       // those that the client says exist
	Settings *settings.Settings
	Person   Person
}

// A Scene is one turn. What is derived from it is worked out once, when first needed.
type Scene struct {
	Given
	Reply      func() reply.Reading // of the reply that the next prompt answers; zero if there is none
	Files      files.Snapshot
	Vocabulary candidate.Vocabulary
	Guard      func() *guard.Guard // asks Person, so it is for the loop alone
}

// New returns the scene of a turn.
func New(given Given, snapshot files.Snapshot, words candidate.Vocabulary) *Scene {
	read := sync.OnceValue(func() reply.Reading { return reply.Last(given.Turns) })
	return (&Scene{Given: given, Reply: read}).Grounded(snapshot, words)
}

// With returns the same turn with other files, and with what has been learnt of the person since.
func (s *Scene) With(snapshot files.Snapshot) *Scene {
	next := *s
	next.Files = snapshot
	next.Guard = sync.OnceValue(next.guard)
	return &next
}

// Grounded is With for a new look at the project, which also found its own words.
func (s *Scene) Grounded(snapshot files.Snapshot, words candidate.Vocabulary) *Scene {
	next := s.With(snapshot)
	next.Vocabulary = words
	return next
}

func (s *Scene) guard() *guard.Guard {
	return guard.New(guard.Scene{
		Turns: s.Turns, MaxChars: s.Settings.MaxChars, Voice: s.Voice, Known: s.Knows, Reading: s.Reply(),
		Command: func(name string) bool {
			return slices.Contains(s.Commands, name) || slices.Contains(s.Vocabulary.Commands, name) || slices.Contains(s.Person.Commands(s.Host), name)
		},
		Habit: func(text string) int { return s.Person.Habit(text, s.Root) },
	})
}

// Knows reports whether path is in the workspace, is a branch or script, or was typed in this project and is not known to be gone.
func (s *Scene) Knows(path string) bool {
	return s.Files.Has(path) || s.Vocabulary.Has(path) || s.Person.TypedPath(path, s.Root) && !s.Files.Lacks(path)
}

// Voice returns a few prompts that are typical of the person.
func (s *Scene) Voice() []string { return s.Person.Voice(s.Root, voiceLines) }

// Changes returns the modified files that predictors may use.
func (s *Scene) Changes() []files.Change {
	if !s.Settings.Grounding {
		return nil
	}
	return s.Files.Changes
}
