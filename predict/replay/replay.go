// Package replay scores the production engine on past conversations. It writes to the store only to save a fit.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"predict-lsp/context/transcript"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/store"
)

// Options say what to replay, and how.
type Options struct {
	Paths     []string  // transcripts and folders of them; none means the agents' usual log folders
	Stdin     io.Reader // read for the path "-"
	Project   string    // for conversations that name none
	Settings  settings.Settings
	Last      int // score only this many of the newest prompts; the earlier ones are still learnt. 0 means all.
	ReadAhead bool
	Warn      func(message string)
}

// A Replay is past prompts in the order they were sent.
type Replay struct {
	options Options
	model   string // where it is, for the person to read; empty when none is asked
	cut     float64
	steps   []step
	scope   scope
}

// Prepare reads the transcripts. It sends nothing.
func Prepare(ctx context.Context, options Options) (*Replay, error) {
	r := &Replay{options: options, cut: similar.Cut}
	if err := r.chooseModel(); err != nil {
		return nil, err
	}
	r.checkTypingModel()
	conversations, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	all := inTimeOrder(conversations)
	r.scope.Copies = len(all)
	r.steps = withoutCopies(all)
	r.scope.Copies -= len(r.steps)
	if r.chooseScored(); r.scope.Prompts == 0 && r.scope.Private > 0 {
		return nil, errors.New("found no typed prompt to replay outside the projects that are off, incognito or set to another model")
	} else if r.scope.Prompts == 0 {
		return nil, errors.New("found no typed prompt to replay")
	}
	err = store.Use(ctx, options.Settings, true, func(s *store.Store) error {
		saved, err := s.Calibration(ctx)
		r.cut = cmp.Or(saved.Cut, r.cut)
		return err
	})
	if err != nil {
		options.Warn(fmt.Sprintf("Using the default similarity cut: %v", err))
	}
	return r, nil
}

func (r *Replay) chooseModel() error {
	s := &r.options.Settings
	client := model.New(model.Options{Settings: *s})
	defer client.Close()
	reason, message := client.Unavailable()
	switch {
	case reason == "":
		r.model = client.String()
	case r.options.ReadAhead:
		return fmt.Errorf("reading ahead needs a model. %s", message)
	case s.Model != "":
		r.options.Warn("Replaying without the model. " + message)
		s.Model = ""
	}
	return nil
}

func (r *Replay) checkTypingModel() {
	s := &r.options.Settings
	if s.TypingModel == "" {
		return
	}
	typing, err := smollm.Open(s.TypingModel)
	if err == nil {
		err = typing.Close()
	}
	if err != nil {
		r.options.Warn(fmt.Sprintf("Replaying without the typing model: %v.", err))
		s.TypingModel = ""
	}
}

func (r *Replay) read(ctx context.Context) ([]*conversation, error) {
	found, err := logs.Find(r.options.Paths)
	if err != nil {
		return nil, err
	}
	markers := transcript.Markers{User: r.options.Settings.UserMarkers, Assistant: r.options.Settings.AssistantMarkers}
	var all []*conversation
	for _, file := range found {
		conversations, err := readConversations(ctx, file, r.options.Stdin, markers)
		if err != nil && (file.Asked || ctx.Err() != nil) {
			return nil, err
		} else if err != nil {
			r.options.Warn(fmt.Sprintf("Skipped %v", err))
		}
		if r.model != "" && filepath.IsAbs(file.Path) && privacy.Bars(filepath.Dir(file.Path)) {
			r.scope.Private += len(conversations)
			continue
		}
		all = append(all, conversations...)
	}
	if err := r.withhold(ctx, all); err != nil {
		return nil, err
	}
	barred := map[string]bool{}
	return slices.DeleteFunc(all, func(c *conversation) bool {
		c.Root = cmp.Or(c.Root, r.options.Project)
		if _, known := barred[c.Root]; !known {
			barred[c.Root] = r.barred(c.Root)
		}
		if barred[c.Root] {
			r.scope.Private++
		}
		return barred[c.Root]
	}), nil
}

// withhold takes out the turns that no model may be told: those made while incognito or off, and those forgotten.
func (r *Replay) withhold(ctx context.Context, all []*conversation) error {
	if r.model == "" {
		return nil
	}
	gate := privacy.Consult(func(err error) { r.options.Warn(err.Error()) })
	return store.Use(ctx, r.options.Settings, true, func(s *store.Store) error {
		for _, c := range all {
			gate.NoteSettings(c.Root)
			logged := c.Conversation
			logged.ID = c.name
			left, err := s.Unforgotten(ctx, gate.Past(logged), len(c.Turns))
			if err != nil {
				return err
			}
			c.Turns = left.Rest()
		}
		return nil
	})
}

// barred reports whether a project's own settings keep its conversations from this replay's model.
func (r *Replay) barred(root string) bool {
	if r.model == "" {
		return false
	}
	own, _ := settings.Load(root, nil) // settings that cannot be read are incognito
	s := r.options.Settings
	return own.Private() || own.Model != s.Model || own.Provider != s.Provider || own.BaseURL != s.BaseURL ||
		s.AllowRemote && !own.AllowRemote || own.Brief == "compact" && s.Brief != own.Brief
}

func (r *Replay) chooseScored() {
	ended, scored := map[*conversation]bool{}, map[*conversation]bool{}
	for i := range slices.Backward(r.steps) {
		s := &r.steps[i]
		s.last, ended[s.conversation] = !ended[s.conversation], true
		switch {
		case r.options.Last > 0 && r.scope.Prompts == r.options.Last:
			r.scope.Earlier++
		case privacy.IsPaste(s.prompt()):
			r.scope.Pasted++
		default:
			s.scored, scored[s.conversation] = true, true
			r.scope.Prompts++
		}
	}
	r.scope.Conversations = len(scored)
}

// Len is the number of times that Run reports progress.
func (r *Replay) Len() int { return r.scope.Prompts }

// Disclosure says what Run will send to a model. It is empty if nothing will be.
func (r *Replay) Disclosure() string {
	if r.model == "" {
		return ""
	}
	turns := 0
	for _, s := range r.steps {
		if s.scored && !budget.Skip(s.before()).Holds() {
			turns++
		}
	}
	s := r.options.Settings
	told := fmt.Sprintf("up to %d messages before that turn, its open to-dos, the names of edited files and a few earlier prompts", s.BriefMessages)
	if s.Brief == "compact" {
		told = "digests of the two exchanges before that turn"
	}
	text := fmt.Sprintf("This asks %s about %d past turns, in about %d requests of up to %d bytes.\nEach holds %s, with secrets removed.\n",
		r.model, turns, turns*s.Samples, s.RequestBytes, told)
	if s.JudgeModel != "" {
		text += fmt.Sprintf("The judge, %s, gets one more request a turn.\n", s.JudgeModel)
	}
	if r.options.ReadAhead {
		text += fmt.Sprintf("At each prediction with p >= %g, %s also gets the last turns and the project's files that it reads, up to 60k tokens.\n",
			s.AheadReadFrom, cmp.Or(s.AheadModel, s.Model))
	}
	return text + fmt.Sprintf("It stops asking at %d requests or %d tokens, counted apart from today's.\n", s.DailyRequests, s.DailyTokens)
}
