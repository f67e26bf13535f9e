package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

// madeUp is a turn whose next prompt any usable model can guess.
func madeUp() privacy.Shared {
	return privacy.Blank().Past(chat.Conversation{Turns: []chat.Turn{
		{Role: chat.User, Content: "the date parser crashes on an empty string"},
		{Role: chat.Assistant, Content: "It now returns an error for empty input. Shall I add a test for that?"},
	}})
}

func asking(question privacy.Text) []model.Message {
	return []model.Message{{Role: model.RoleUser, Content: question}}
}

// TryModel makes one request about a made-up conversation and says what came of it. It fails if the answer is of no use.
func TryModel(ctx context.Context, config settings.Settings) (string, error) {
	const loading = 2 * time.Minute // a local server first reads the model from disk
	config.Samples, config.JudgeModel, config.TimeoutMS = 1, "", max(config.TimeoutMS, int(loading.Milliseconds()))
	client := model.New(model.Options{Settings: config})
	defer client.Close()
	start := time.Now()
	round, err := client.Predict(ctx, madeUp().Brief(2, brief.Input{}))
	if err != nil {
		return "", err
	}
	health, verdict := judgeAnswer(round, config)
	if verdict = fmt.Sprintf("%s answered in %.1f s. %s", client, time.Since(start).Seconds(), verdict); health == Problem {
		return "", errors.New(verdict)
	}
	return verdict, nil
}

// judgeAnswer says what would become ghost text of the model's answer about madeUp.
func judgeAnswer(round model.Round, config settings.Settings) (Health, string) {
	const thinker = "It cannot stop thinking, and writes its thoughts into its answer. Choose a model that does not think, such as qwen3:4b-instruct."
	guards := guard.New(guard.Scene{Turns: madeUp().Turns(), MaxChars: config.MaxChars})
	var usable []model.Cluster
	var dropped []candidate.Dropped
	for _, c := range round.Clusters {
		if reason := guards.Check(candidate.Candidate{Text: c.Text, Source: candidate.Model}, ""); reason == "" {
			usable = append(usable, c)
		} else if len(usable) == 0 {
			dropped = append(dropped, candidate.Dropped{Text: c.Text, Reason: reason})
		}
	}
	if len(usable) == 0 {
		switch dropped = append(dropped, round.Dropped...); {
		case round.Mused:
			return Problem, thinker
		case len(dropped) > 0:
			return Problem, fmt.Sprintf("None of its answer could be shown: %.80q is dropped as %s. Choose another model.", dropped[0].Text, dropped[0].Reason)
		case round.Abstained:
			return Warning, "It made no guess at a plain question, so expect few suggestions from it."
		}
		return Problem, "Its answer was empty. Choose another model."
	}
	guessed := fmt.Sprintf("After a made-up offer to add a test, it guessed %q", usable[0].Text)
	switch {
	case round.Mused:
		return Warning, guessed + ", but slowly. " + thinker
	case len(dropped) > 0:
		return Warning, fmt.Sprintf("%s, but its first line, %.80q, is dropped as %s. Another model may do better.", guessed, dropped[0].Text, dropped[0].Reason)
	case usable[0].Stated == 0:
		return Healthy, guessed + ", with no probability; your outcomes will set one."
	}
	return Healthy, fmt.Sprintf("%s, with probability %.2f.", guessed, usable[0].Stated)
}

// tryTools has the model for working ahead call a tool and hear its result, since some providers refuse only the second step.
func tryTools(ctx context.Context, client *model.Client, config settings.Settings) (Health, string) {
	const answerTokens, enoughWindow = 200, 32768
	name := cmp.Or(config.AheadModel, config.Model)
	request := model.Request{
		Model: name, MaxTokens: answerTokens, Messages: asking(privacy.Fixed("Read notes.txt with the tool, and then say what it holds.")),
		Tools: []model.Tool{{
			Name: "read", Description: "Read a file.", Parameters: `{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`,
		}},
	}
	response, err := client.Chat(ctx, request)
	if err == nil && len(response.ToolCalls) == 0 {
		return Problem, name + " called no tool when asked to, so it cannot work ahead. Set ahead_model to one that can, or ahead to off."
	}
	if err == nil {
		request.Messages = append(request.Messages, response.Message(madeUp().Pass))
		for _, call := range response.ToolCalls {
			request.Messages = append(request.Messages, model.Message{Role: model.RoleTool, ToolCallID: call.ID, Content: privacy.Fixed("Water the plants.")})
		}
		_, err = client.Chat(ctx, request)
	}
	if err != nil {
		return Problem, fmt.Sprintf("%s cannot work ahead. %v", name, err)
	}
	if window := client.Window(ctx, name); window > 0 && window < enoughWindow {
		return Warning, fmt.Sprintf("%s called a tool, but Ollama gives it a context window of %d tokens, and a job stops when it outgrows that. "+
			"Start Ollama with OLLAMA_CONTEXT_LENGTH=%d.", name, window, enoughWindow)
	}
	return Healthy, name + " called a tool and took its result, so it can work ahead."
}
