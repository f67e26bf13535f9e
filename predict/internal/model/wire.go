package model

import (
	"encoding/json"
	"slices"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// verbatim is what a provider added to its own answer and wants back unchanged, such as DeepSeek's reasoning_content and
// Gemini's thought signatures. It is not redacted: it goes only to the model that wrote it, from redacted text.
type verbatim struct {
	message string // JSON of a chat completion's message
	items   string // JSON of the output of the Responses API
}

// additions returns the fields of a JSON object other than the known ones.
func additions(object gjson.Result, known ...string) map[string]any {
	fields := map[string]any{}
	for name, value := range object.Map() {
		if value.Type != gjson.Null && !slices.Contains(known, name) {
			fields[name] = json.RawMessage(value.Raw)
		}
	}
	return fields
}

func wireMessages(messages []Message) []map[string]any {
	wire := make([]map[string]any, len(messages))
	for i, m := range messages {
		received := gjson.Parse(m.verbatim.message)
		fields := additions(received, "content", "tool_calls")
		fields["role"] = m.Role
		if m.Content.String() != "" || len(m.toolCalls) == 0 {
			fields["content"] = m.Content.String()
		}
		if m.Role == RoleTool {
			fields["tool_call_id"] = m.ToolCallID
		}
		if len(m.toolCalls) > 0 {
			fields["tool_calls"] = wireCalls(m.toolCalls, received.Get("tool_calls").Array())
		}
		wire[i] = fields
	}
	return wire
}

func wireCalls(calls []ToolCall, received []gjson.Result) []map[string]any {
	wire := make([]map[string]any, len(calls))
	for i, call := range calls {
		if wire[i] = map[string]any{}; i < len(received) {
			wire[i] = additions(received[i], "index")
		}
		wire[i]["id"], wire[i]["type"] = call.ID, openai.ToolTypeFunction
		wire[i]["function"] = openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}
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
