package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"predict-lsp/internal/git"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/store"
)

// A Health is the verdict of one check.
type Health string

// The verdicts. A warning leaves predict-lsp working with less; a problem needs fixing.
const (
	Healthy Health = "ok"
	Warning Health = "warning"
	Problem Health = "problem"
)

// A Finding is the result of one check. Unless it is healthy, its message says what to do.
type Finding struct {
	Check   string `json:"check"` // settings, store, git, model, typing, agent, plugin or editor
	Health  Health `json:"health"`
	Message string `json:"message"`
}

// Doctor checks the settings, store, git, agents and both models for a project, and reports each finding as it is made.
// A model that may be asked gets a made-up conversation, never the person's.
func Doctor(ctx context.Context, project string, report func(Finding)) {
	tell := func(check string) func(Health, string) {
		return func(health Health, message string) { report(Finding{check, health, message}) }
	}
	effective, err := settings.Load(project, nil)
	tell("settings")(checkSettings(effective, err))
	tell("store")(checkStore(ctx, effective.Settings))
	tell("git")(checkGit(ctx, project))
	defer checkAgents(ctx, project, tell)
	if err != nil {
		tell("model")(Warning, "Not checked until the settings are fixed.")
		return
	}
	checkModel(ctx, effective.Settings, tell("model"))
	tell("typing")(checkTypingModel(ctx, effective.Settings))
}

func checkSettings(effective settings.Effective, err error) (Health, string) {
	switch {
	case err != nil:
		return Problem, err.Error()
	case !effective.Enabled:
		return Warning, fmt.Sprintf("predict-lsp is off, by %s. Set enabled to true there.", effective.Sources["enabled"])
	case effective.Incognito:
		return Warning, fmt.Sprintf("Incognito is on, by %s, so nothing is stored or sent. Set incognito to false there.", effective.Sources["incognito"])
	case len(effective.Sources) == 0:
		return Healthy, "All are at their defaults. `predict-lsp config` lists them."
	}
	return Healthy, fmt.Sprintf("%d changed from the defaults. `predict-lsp config` shows where.", len(effective.Sources))
}

func checkStore(ctx context.Context, config settings.Settings) (Health, string) {
	dir, err := settings.DataDir()
	if err != nil {
		return Problem, fmt.Sprintf("There is no place for it: %v. Set HOME.", err)
	}
	if !config.Private() {
		if err := checkWritable(dir); err != nil {
			return Problem, fmt.Sprintf("Nothing can be learnt: %v. Make %s a folder that you can write to.", err, dir)
		}
	}
	message := fmt.Sprintf("Nothing is stored yet; it will go in %s. `predict-lsp import` learns from past chats.", dir)
	err = store.Use(ctx, config, true, func(s *store.Store) error {
		if s.Path() == "" {
			return nil
		}
		if err := s.Check(ctx); err != nil {
			return err
		}
		totals, err := s.Totals(ctx)
		if message = fmt.Sprintf("%s is sound. Prompts remembered: %d.", s.Path(), totals.Prompts); s.Encrypted() {
			message += " Its text is encrypted."
		}
		return err
	})
	if err != nil {
		return Problem, err.Error()
	}
	return Healthy, message
}

// checkWritable tries the nearest folder that exists, so that a check leaves nothing behind.
func checkWritable(dir string) error {
	probe, err := os.CreateTemp(dir, ".doctor")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return checkWritable(parent)
	} else if err != nil {
		return errors.Unwrap(err) // without the probe's name
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func checkGit(ctx context.Context, project string) (Health, string) {
	const without = "Modified files come only from the conversation and from saves."
	if _, err := exec.LookPath("git"); err != nil {
		return Warning, "git is not on PATH. " + without + " Install git to use uncommitted changes too."
	}
	if _, inside := git.Top(project); !inside {
		return Healthy, "This folder is in no repository. " + without
	}
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	repo, err := git.Open(ctx, project)
	var status git.Status
	if err == nil {
		status, err = repo.Status(ctx)
	}
	if err != nil {
		return Problem, fmt.Sprintf("%s. Run `git status` in %s and fix what it reports.", strings.TrimRight(err.Error(), ".\n"), project)
	}
	return Healthy, fmt.Sprintf("Uncommitted changes in %s: %d.", project, len(status.Changes))
}
