package model

import (
	"context"
	"encoding/json"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// respond sends a request through OpenAI's Responses API, the only one in which its models that always think can call tools.
// Nothing is stored there, so the model's encrypted reasoning travels with the history.
func (c *Client) respond(ctx context.Context, r Request, b body, key string) (completion, error) {
	var tools []map[string]any
	for _, tool := range r.Tools {
		tools = append(tools, map[string]any{
			"type": "function", "name": tool.Name, "description": tool.Description, "parameters": json.RawMessage(tool.Parameters), "strict": false,
		})
	}
	encoded, err := json.Marshal(map[string]any{
		"model": r.Model, "input": inputItems(r.Messages), "tools": tools, "max_output_tokens": b.outputCap(),
		"reasoning": map[string]string{"effort": "low"}, "store": false, "include": []string{"reasoning.encrypted_content"},
	})
	if err != nil {
		return completion{}, err
	}
	through := &exchange{client: c, model: r.Model, key: key, body: encoded}
	if err := through.with(ctx, c.endpoint.beside("", "/responses")); err != nil {
		return completion{}, err
	}
	return asCompletion(gjson.ParseBytes(through.received)), nil
}

func inputItems(messages []Message) (items []any) {
	for _, m := range messages {
		switch {
		case m.verbatim.items != "":
			for _, item := range gjson.Parse(m.verbatim.items).Array() {
				items = append(items, json.RawMessage(item.Raw))
			}
			continue
		case m.Role == RoleTool:
			items = append(items, map[string]string{"type": "function_call_output", "call_id": m.ToolCallID, "output": m.Content.String()})
		case m.Content.String() != "":
			items = append(items, map[string]string{"role": m.Role, "content": m.Content.String()})
		}
		for _, call := range m.toolCalls {
			items = append(items, map[string]string{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
		}
	}
	return items
}

func asCompletion(response gjson.Result) (answer completion) {
	output := response.Get("output")
	if !output.IsArray() {
		return answer
	}
	var choice openai.ChatCompletionChoice
	for _, item := range output.Array() {
		switch item.Get("type").Str {
		case "message":
			for _, text := range item.Get("content.#.text").Array() {
				choice.Message.Content += text.Str
			}
		case "function_call":
			choice.Message.ToolCalls = append(choice.Message.ToolCalls, openai.ToolCall{
				ID: item.Get("call_id").Str, Function: openai.FunctionCall{Name: item.Get("name").Str, Arguments: item.Get("arguments").Str},
			})
		}
	}
	if response.Get("incomplete_details.reason").Str == "max_output_tokens" {
		choice.FinishReason = openai.FinishReasonLength
	}
	count := func(path string) int { return int(response.Get("usage." + path).Int()) }
	answer.Choices, answer.verbatim = []openai.ChatCompletionChoice{choice}, verbatim{items: output.Raw}
	answer.Usage = openai.Usage{
		PromptTokens: count("input_tokens"), CompletionTokens: count("output_tokens"),
		PromptTokensDetails: &openai.PromptTokensDetails{CachedTokens: count("input_tokens_details.cached_tokens")},
	}
	return answer
}
