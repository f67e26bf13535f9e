// Package ahead prepares the turn that a person is likely to ask for: it finds the files that turn needs, or drafts its edits
// in memory. It has no way to write to the project.
package ahead

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/text"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

// A Model answers requests. *model.Client does so under the person's opt-ins and daily caps.
type Model interface {
	Chat(ctx context.Context, request model.Request) (model.Response, error)
}

// A Job is one predicted prompt to work on.
type Job struct {
	Root     string // the project's folder
	Prompt   string
	Shared   privacy.Shared // the conversation so far
	Settings settings.Settings
	Buffers  []Buffer // read in place of their files
	Chats    []string // absolute paths of the chats that are open, which no tool may touch

	checking func() // if set, it is called when a draft's checks start
}

// A Result is what a job came to. Usage is set even when the job failed.
type Result struct {
	Files []string // that the prompt needs, relative to the root
	Draft *Draft   // only from Prepare
	Usage candidate.Usage
}

// A mode is one of the two kinds of job.
type mode struct {
	instructions string
	tools        []tool
	calls        int
	time         time.Duration
	tokens       int // over all its requests
	answerTokens int // in one answer
}

var (
	reading  = mode{readingInstructions, readingTools, 8, 20 * time.Second, 60_000, 1000}
	drafting = mode{draftingInstructions, draftingTools, 40, 120 * time.Second, 400_000, 8000}
)

const neededFiles = 8

var errCapped = errors.New("it reached its cap")

func capped(amount any, unit string) error { return fmt.Errorf("%w of %v %s", errCapped, amount, unit) }

// Read finds the files that the job's prompt needs. When it reaches a cap, those read so far are the answer.
func Read(ctx context.Context, m Model, job Job) (Result, error) {
	l := &loop{model: m, job: job, mode: reading}
	err := l.run(ctx)
	if errors.Is(err, errCapped) && len(l.needed) > 0 {
		err = nil
	}
	if err != nil {
		return Result{Usage: l.usage}, err
	}
	return Result{Files: l.needed, Usage: l.usage}, nil
}

// Prepare drafts the whole turn and, if the settings and the prompt call for it, checks the draft.
// A job that is capped, refused or cancelled gives no draft.
func Prepare(ctx context.Context, m Model, job Job) (Result, error) {
	l := &loop{model: m, job: job, mode: drafting, vetFirst: job.Settings.AheadSafetyCheck}
	if err := l.run(ctx); err != nil {
		return Result{Usage: l.usage}, err
	}
	draft := &Draft{Prompt: job.Prompt, Reply: job.Shared.Text(l.reply).String(), root: job.Root, files: l.drafted, unsaved: l.unsaved}
	if len(draft.files) == 0 && draft.Reply == "" {
		return Result{Usage: l.usage}, errors.New("the model neither edited nor answered")
	}
	if job.Settings.AheadRunChecks && len(draft.files) > 0 && checkWords.In(job.Prompt) {
		if job.checking != nil {
			job.checking()
		}
		if draft.Check = draft.check(ctx, job.Settings); ctx.Err() != nil {
			return Result{Usage: l.usage}, context.Cause(ctx)
		}
	}
	return Result{Files: l.needed, Draft: draft, Usage: l.usage}, nil
}

// A loop is one conversation with the model, in which it calls tools until it answers.
type loop struct {
	model    Model
	job      Job
	mode     mode
	vetFirst bool

	usage   candidate.Usage
	reply   string
	needed  []string
	drafted map[string]revision
	unsaved map[string]string
}

func (l *loop) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, l.mode.time, capped(l.mode.time.Seconds(), "seconds"))
	defer cancel()
	t, err := openTree(ctx, l.job.Root, l.job.Shared.Pass)
	if err != nil {
		return err
	}
	defer t.disk.Close()
	t.adopt(l.job.Buffers, l.job.Chats)
	if l.vetFirst {
		if err := l.vet(ctx); err != nil {
			return err
		}
	}
	err = l.converse(ctx, t)
	l.needed, l.drafted, l.unsaved = t.needed(l.reply), t.drafted, t.unsaved
	return err
}

func (l *loop) converse(ctx context.Context, t *tree) error {
	request := model.Request{MaxTokens: l.mode.answerTokens, Messages: []model.Message{
		{Role: model.RoleSystem, Content: t.pass.Text(l.mode.instructions)},
		{Role: model.RoleUser, Content: t.pass.Text(t.overview() + task(l.job))},
	}}
	for _, tool := range l.mode.tools {
		request.Tools = append(request.Tools, tool.Tool)
	}
	for calls := 0; ; {
		response, err := l.ask(ctx, request)
		switch {
		case err != nil:
			return err
		case response.CutOff:
			return capped(l.mode.answerTokens, "tokens in one answer")
		case len(response.ToolCalls) == 0:
			l.reply = strings.TrimSpace(response.Text)
			return nil
		}
		request.Messages = append(request.Messages, response.Message(t.pass))
		for _, call := range response.ToolCalls {
			if calls++; calls > l.mode.calls {
				return capped(l.mode.calls, "tool calls")
			}
			result, err := t.call(ctx, l.mode.tools, call)
			if err != nil {
				return err
			}
			if calls == l.mode.calls {
				result = privacy.Join(result, privacy.Fixed("\n"+lastCallNotice))
			}
			request.Messages = append(request.Messages, model.Message{Role: model.RoleTool, Content: result, ToolCallID: call.ID})
		}
	}
}

// ask sends a request, unless it could take the job past its cap on tokens.
func (l *loop) ask(ctx context.Context, request model.Request) (model.Response, error) {
	if ctx.Err() != nil {
		return model.Response{}, context.Cause(ctx)
	}
	if l.usage.InputTokens+l.usage.OutputTokens+estimateTokens(request) > l.mode.tokens {
		return model.Response{}, capped(l.mode.tokens, "tokens")
	}
	request.Model, request.Timeout = cmp.Or(l.job.Settings.AheadModel, l.job.Settings.Model), l.mode.time
	response, err := l.model.Chat(ctx, request)
	l.usage = l.usage.Plus(response.Usage)
	return response, cmp.Or(context.Cause(ctx), err)
}

// estimateTokens errs high: code takes about a token for every three bytes.
func estimateTokens(request model.Request) int {
	bytes := 0
	for _, tool := range request.Tools {
		bytes += len(tool.Description) + len(tool.Parameters)
	}
	for _, message := range request.Messages {
		bytes += message.Size()
	}
	return bytes/3 + request.MaxTokens
}

// needed returns the files that the model's answer names, or else those it read. They exist, and may be read.
func (t *tree) needed(reply string) []string {
	existing := func(names []string) []string {
		var found []string
		for _, name := range names {
			rel, err := t.confine(strings.TrimSpace(name))
			if err != nil || len(found) == neededFiles || slices.Contains(found, rel) || t.drafted[rel].created {
				continue
			}
			if _, err := t.text(rel); err == nil {
				found = append(found, rel)
			}
		}
		return found
	}
	// A whole line can be a name with spaces or no extension.
	if named := existing(append(text.Paths(reply), strings.Split(reply, "\n")...)); len(named) > 0 {
		return named
	}
	return existing(t.opened)
}
