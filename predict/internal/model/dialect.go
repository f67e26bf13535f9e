package model

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"predict-lsp/context/text"

	"github.com/sashabaranov/go-openai"
)

// thinkingTokens is added to the output cap of a model that thinks, since its thoughts count against the cap.
const thinkingTokens = 2000

// A restraint is how a model's thinking is held back. Each is tried when the one before is refused.
type restraint int

const (
	asSet     restraint = iota // off, unless the settings allow it
	lowEffort                  // it cannot be turned off
	unbridled                  // the model takes none of these fields
)

// quirks are what a model's refusals have taught about it.
type quirks struct {
	restraint restraint
	noJSON    bool // it refuses response_format
	newCap    bool // it wants max_completion_tokens
	thinks    bool // it thinks whatever it is told
	responses bool // it calls tools only through OpenAI's Responses API
}

func (q quirks) with(other quirks) quirks {
	return quirks{max(q.restraint, other.restraint), q.noJSON || other.noJSON, q.newCap || other.newCap, q.thinks || other.thinks, q.responses || other.responses}
}

// A body is a request as it is sent: the library's fields and those it lacks.
type body struct {
	openai.ChatCompletionRequest
	Messages     []map[string]any  `json:"messages"`             // the library's drop the fields that it does not know
	MaxOutput    int               `json:"max_tokens,omitempty"` // deprecated in the library, but the only cap that most providers know
	Reasoning    map[string]string `json:"reasoning,omitempty"`
	Thinking     map[string]any    `json:"thinking,omitempty"`
	OutputConfig map[string]string `json:"output_config,omitempty"`
}

func (b body) encode() []byte {
	encoded, _ := json.Marshal(b) // of a tool's schema too, which is checked before
	return encoded
}

func (b body) outputCap() int { return b.MaxOutput + b.MaxCompletionTokens }

// compose spells a request the way its provider and model want it. The temperature is left to the provider,
// as several refuse any but their own.
func (c *Client) compose(r Request, q quirks) body {
	var b body
	b.Model, b.Messages, b.Tools = r.Model, wireMessages(r.Messages), wireTools(r.Tools)
	thinks := q.thinks || q.restraint != asSet
	switch {
	case q.restraint == unbridled:
	case q.restraint == lowEffort:
		b.thinkLittle(c.endpoint.provider)
	case c.settings.Thinking && (len(r.Tools) == 0 || !openAIReasoner().MatchString(r.Model)): // those take tools only with thinking off
		b.allowThinking(c.endpoint.provider)
		thinks = true
	default:
		thinks = !b.forbidThinking(c.endpoint.provider) || thinks
	}
	if r.JSON && !q.noJSON && c.endpoint.provider != "anthropic" {
		b.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	if thinks {
		r.MaxTokens += thinkingTokens
	}
	if q.newCap || c.endpoint.provider == "openai" || openAIReasoner().MatchString(r.Model) {
		b.MaxCompletionTokens = r.MaxTokens
	} else {
		b.MaxOutput = r.MaxTokens
	}
	return b
}

var openAIReasoner = text.Lazy(`^(o[134]|gpt-[5-9])`)

// forbidThinking turns thinking off and reports true, or turns it down as far as it goes.
func (b *body) forbidThinking(provider string) bool {
	switch {
	case provider == "openrouter":
		b.Reasoning = map[string]string{"effort": "none"}
	case provider == "anthropic", provider == "deepseek":
		b.Thinking = map[string]any{"type": "disabled"}
	case provider == "ollama":
		b.ReasoningEffort = "none"
	case provider == "llama.cpp":
		b.ChatTemplateKwargs = map[string]any{"enable_thinking": false}
	case provider == "gemini":
		b.ReasoningEffort = geminiEffort(b.Model)
	case openAIReasoner().MatchString(b.Model):
		b.ReasoningEffort = openAIEffort(b.Model)
	}
	return b.ReasoningEffort == "" || b.ReasoningEffort == "none"
}

// allowThinking asks for thinking where it is off unless asked for.
func (b *body) allowThinking(provider string) {
	switch {
	case provider == "anthropic":
		b.Thinking = map[string]any{"type": "enabled", "budget_tokens": thinkingTokens}
	case provider == "openrouter":
		b.Reasoning = map[string]string{"effort": "low"}
	case provider == "gemini", openAIReasoner().MatchString(b.Model):
		b.ReasoningEffort = "low"
	}
}

// thinkLittle asks for the least effort of a model that always thinks.
func (b *body) thinkLittle(provider string) {
	switch provider {
	case "openrouter":
		b.Reasoning = map[string]string{"effort": "low"}
	case "anthropic": // its compatible endpoint ignores reasoning_effort
		b.Thinking, b.OutputConfig = map[string]any{"type": "adaptive"}, map[string]string{"effort": "low"}
	default:
		b.ReasoningEffort = "low"
	}
}

func geminiEffort(model string) string {
	switch {
	case strings.Contains(model, "-pro"):
		return "low"
	case strings.Contains(model, "-2.5-"):
		return "none"
	}
	return "minimal"
}

func openAIEffort(model string) string {
	switch {
	case model[0] == 'o', strings.Contains(model, "codex"), model == openai.GPT6Astra, model == openai.GPT6Dot1Sol:
		return "low"
	case model == "gpt-5", strings.HasPrefix(model, "gpt-5-"):
		return "minimal"
	}
	return "none"
}

// adapt returns the quirks that would avoid the fault which sent met. They equal q if none would.
func adapt(q quirks, sent body, fault *Error) quirks {
	refused := fault.status == http.StatusBadRequest || fault.status == http.StatusUnprocessableEntity
	restrained := sent.ReasoningEffort != "" || len(sent.Reasoning)+len(sent.Thinking)+len(sent.ChatTemplateKwargs) > 0
	switch {
	case fault == errThoughtsOnly && sent.outputCap() < thinkingTokens:
		q.thinks = true
	case refused && sent.MaxOutput > 0 && strings.Contains(fault.detail, "max_completion_tokens"):
		q.newCap = true
	case refused && len(sent.Tools) > 0 && sent.ReasoningEffort != "none" && mentions(fault.detail, "/responses", "responses api"):
		q.responses = true
	case refused && sent.ResponseFormat != nil && mentions(fault.detail, "response_format", "json"):
		q.noJSON = true
	case refused && restrained && mentions(fault.detail, "reasoning", "think", "effort", "output_config", "template_kwargs"):
		if q.restraint++; sent.ReasoningEffort == "low" || sent.Reasoning["effort"] == "low" {
			q.restraint = unbridled
		}
	}
	return q
}

func mentions(text string, words ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
