package model

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"predict-lsp/predict/internal/candidate"
)

// respond sends a request through OpenAI's Responses API, the only one in which its models that always think can call tools.
// Nothing is stored there, so the model's encrypted reasoning travels with the history.
func (c *Client) respond(ctx context.Context, r Request, b body, key string) (Response, error) {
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
		return Response{}, err
	}
	through := &exchange{client: c, model: r.Model, key: key, body: encoded}
	if err := through.with(ctx, c.endpoint.beside("", "/responses")); err != nil {
		return Response{}, err
	}
	return responseOf(gjson.ParseBytes(through.received))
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

func responseOf(received gjson.Result) (Response, error) {
	output := received.Get("output")
	if !output.IsArray() {
		return Response{}, errNoCompletion
	}
	count := func(path string) int { return int(received.Get("usage." + path).Int()) }
	response := Response{
		CutOff:   received.Get("incomplete_details.reason").Str == "max_output_tokens",
		Usage:    candidate.Usage{InputTokens: count("input_tokens"), CachedTokens: count("input_tokens_details.cached_tokens"), OutputTokens: count("output_tokens")},
		verbatim: verbatim{items: output.Raw},
	}
	for _, item := range output.Array() {
		switch item.Get("type").Str {
		case "message":
			for _, text := range item.Get("content.#.text").Array() {
				response.Text += text.Str
			}
		case "function_call":
			response.ToolCalls = append(response.ToolCalls, ToolCall{item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").Str})
		}
	}
	return response, nil
}
