// Package admin is what the command line does with the store: import, history, forget and stats.
package admin

import (
	"context"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/store"
)

// A Selection picks remembered prompts. The zero value picks all.
type Selection struct {
	Text    string // held anywhere in the prompt, whatever the case and spacing
	Project string // a project's root folder
}

// An Entry is a remembered prompt. As JSON it is a turn, and a line of an export.
type Entry struct {
	Role         string    `json:"role"`
	Content      string    `json:"content"`
	Time         time.Time `json:"time"`
	Conversation string    `json:"conversation,omitempty"`
	Project      string    `json:"root,omitempty"`
	Host         string    `json:"host,omitempty"`
	Cue          string    `json:"cue,omitempty"`
	Digest       *Digest   `json:"digest,omitempty"`
	Sighting     string    `json:"sighting"` // hashes by which the prompt is recognised in a log
}

// A Digest sums up the exchange that a prompt began.
type Digest struct {
	Goal   string   `json:"goal,omitempty"`
	Result string   `json:"result,omitempty"`
	Gaps   []string `json:"gaps,omitempty"`
}

// History returns the selected prompts, oldest first.
func History(ctx context.Context, config settings.Settings, selection Selection) ([]Entry, error) {
	var entries []Entry
	err := store.Use(ctx, config, true, func(s *store.Store) error {
		history, err := s.History(ctx)
		for _, kept := range history {
			if store.Selection(selection).Picks(kept.Project, kept.Text) {
				entries = append(entries, entryOf(kept))
			}
		}
		return err
	})
	return entries, err
}

// Forget removes the selected prompts and what was derived from them, from the disk and from running servers.
// It returns how many prompts went.
func Forget(ctx context.Context, config settings.Settings, selection Selection) (count int, err error) {
	if dir, err := settings.DataDir(); err == nil && !store.Exists(dir) {
		return 0, nil
	}
	err = store.Use(ctx, config, false, func(s *store.Store) error {
		count, err = s.Forget(ctx, store.Selection(selection))
		return err
	})
	return count, err
}
