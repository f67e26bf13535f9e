// Package admin is what the command line does with the store: import, history, forget and stats.
package admin

import (
	"context"
	"fmt"
	"io"
	"time"

	"predict-lsp/internal/project"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/store"
)

// A Selection picks remembered prompts. The zero value picks all.
type Selection = store.Selection

// An Entry is a remembered prompt. As JSON it is a turn, and a line of an export.
type Entry struct {
	Role         string           `json:"role"`
	Content      string           `json:"content"`
	Time         time.Time        `json:"time"`
	Conversation string           `json:"conversation,omitempty"`
	Project      string           `json:"root,omitempty"`
	Likeness     project.Likeness `json:"project,omitzero"` // how the project is found on another machine
	Host         string           `json:"host,omitempty"`
	Cue          string           `json:"cue,omitempty"`
	Digest       *store.Digest    `json:"digest,omitempty"`
	Sighting     string           `json:"sighting"` // hashes by which the prompt is recognised in a log
}

// inStore opens the store for the length of one call.
func inStore[T any](ctx context.Context, config settings.Settings, readOnly bool, call func(*store.Store) (T, error)) (result T, err error) {
	err = store.Use(ctx, config, readOnly, func(s *store.Store) (err error) {
		result, err = call(s)
		return err
	})
	return result, err
}

// History returns the selected prompts, oldest first.
func History(ctx context.Context, config settings.Settings, selection Selection) ([]Entry, error) {
	return inStore(ctx, config, true, func(s *store.Store) ([]Entry, error) { return entriesIn(ctx, s, selection) })
}

func entriesIn(ctx context.Context, s *store.Store, selection Selection) (entries []Entry, err error) {
	history, err := s.History(ctx, selection)
	for _, kept := range history {
		entries = append(entries, entryOf(kept))
	}
	return entries, err
}

// Export is [History], with what another machine needs to find each project.
func Export(ctx context.Context, config settings.Settings, selection Selection) ([]Entry, error) {
	return inStore(ctx, config, true, func(s *store.Store) ([]Entry, error) {
		likenesses, err := s.Strays(ctx)
		if err != nil {
			return nil, err
		}
		entries, err := entriesIn(ctx, s, selection)
		for i, entry := range entries {
			if _, known := likenesses[entry.Project]; !known {
				likenesses[entry.Project] = project.Recorded(entry.Project).Likeness(ctx)
			}
			entries[i].Likeness = likenesses[entry.Project]
		}
		return entries, err
	})
}

// A Note is every text of something that was kept besides prompts and digests, such as a summary or a starter.
type Note = store.Note[[]string]

// Notes returns the selected notes, oldest first.
func Notes(ctx context.Context, config settings.Settings, selection Selection) ([]Note, error) {
	return inStore(ctx, config, true, func(s *store.Store) ([]Note, error) { return s.AllNotes(ctx, selection) })
}

// Forget removes the selected prompts and what was derived from them, from the disk and from running servers.
// It returns how many prompts went. It makes a store if there is none, as a prompt may be on its way there.
func Forget(ctx context.Context, config settings.Settings, selection Selection) (int, error) {
	return inStore(ctx, config, false, func(s *store.Store) (int, error) { return s.Forget(ctx, selection) })
}

// NoteSettings records when the settings for dir, or for everything, are turned off or incognito and back,
// so that what is sent to an agent meanwhile is never imported. A failure is a warning.
func NoteSettings(dir string, warnings io.Writer) {
	privacy.Open(func(err error) { fmt.Fprintln(warnings, "predict-lsp:", err) }).NoteSettings(dir)
}
