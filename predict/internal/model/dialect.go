package model

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/sashabaranov/go-openai"
)

// thinkingTokens is added to the output cap of a model that thinks, since its thoughts count against the cap.
const thinkingTokens = 2000

// quirks are what a model's refusals have taught about it.
type quirks struct {
	plain  bool // it refuses the optional fields
	newCap bool // it wants max_completion_tokens
	thinks bool // it thinks whatever it is told
}

// A body is a request as it is sent: the library's fields and those it lacks.
type body struct {
	openai.ChatCompletionRequest
	MaxOutput int               `json:"max_tokens,omitempty"` // deprecated in the library, but the only cap that most providers know
	Reasoning map[string]string `json:"reasoning,omitempty"`
	Thinking  map[string]any    `json:"thinking,omitempty"`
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
	thinks := q.thinks || c.settings.Thinking
	switch {
	case q.plain:
	case c.settings.Thinking:
		b.allowThinking(c.endpoint.provider)
	default:
		thinks = !b.forbidThinking(c.endpoint.provider) || thinks
	}
	if r.JSON && !q.plain && c.endpoint.provider != "anthropic" {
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

var openAIReasoner = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(o[134]|gpt-[5-9])`) })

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
	optional := sent.ReasoningEffort != "" || sent.ResponseFormat != nil || len(sent.Reasoning)+len(sent.Thinking)+len(sent.ChatTemplateKwargs) > 0
	switch {
	case fault.Reason == EmptyReply && fault.detail == thoughtsOnly && sent.outputCap() < thinkingTokens:
		q.thinks = true
	case refused && sent.MaxOutput > 0 && strings.Contains(fault.detail, "max_completion_tokens"):
		q.newCap = true
	case refused && optional && mentions(fault.detail, "reasoning", "think", "response_format", "json", "template_kwargs"):
		q.plain = true
	}
	return q
}

func mentions(text string, words ...string) bool {
	text = strings.ToLower(text)
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func wireMessages(messages []Message) []openai.ChatCompletionMessage {
	wire := make([]openai.ChatCompletionMessage, len(messages))
	for i, m := range messages {
		wire[i] = openai.ChatCompletionMessage{Role: m.Role, Content: m.Content, ToolCallID: m.ToolCallID}
		for _, call := range m.ToolCalls {
			wire[i].ToolCalls = append(wire[i].ToolCalls, openai.ToolCall{
				ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
			})
		}
	}
	return wire
}

func wireTools(tools []Tool) []openai.Tool {
	var wire []openai.Tool
	for _, tool := range tools {
		wire = append(wire, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: json.RawMessage(tool.Parameters),
		}})
	}
	return wire
}
