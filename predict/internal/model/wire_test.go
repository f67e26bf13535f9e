package model

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
)

func asking(question string) Request {
	return Request{Messages: []Message{{Role: RoleUser, Content: turn.Text(question)}}}
}

// callATool has the model call a tool and hear its result, and returns the last answer.
func callATool(t *testing.T, client *Client, model string) Response {
	t.Helper()
	r := asking("read a.go")
	r.Model, r.Tools = model, []Tool{{Name: "read", Parameters: `{"type":"object"}`}}
	first, err := client.Chat(t.Context(), r)
	if err != nil || len(first.ToolCalls) != 1 {
		t.Fatalf("got %+v, %v", first, err)
	}
	r.Messages = append(r.Messages, first.Message(turn.Pass), Message{Role: RoleTool, ToolCallID: first.ToolCalls[0].ID})
	last, err := client.Chat(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return last
}

func TestAnAnswerIsReplayedWhole(t *testing.T) {
	server := modeltest.InMemory(t, modeltest.Reply{Body: `{"choices":[{"message":{"role":"assistant","content":null,"refusal":null,
		"reasoning_content":"hm","reasoning_details":[{"data":"AQ=="}],"tool_calls":[{"id":"c","index":0,"type":"function",
		"function":{"name":"read","arguments":"{}"},"extra_content":{"google":{"thought_signature":"Eq0B+/9="}}}]}}]}`}, modeltest.Text("done"))
	callATool(t, connect(t, server, nil), "")
	same(t, gjson.Get(server.Requests()[1].Body, "[messages.1,messages.2]").Raw,
		`[{"reasoning_content":"hm","reasoning_details":[{"data":"AQ=="}],"role":"assistant","tool_calls":[{"extra_content":`+
			`{"google":{"thought_signature":"Eq0B+/9="}},"function":{"name":"read","arguments":"{}"},"id":"c","type":"function"}]},`+
			`{"content":"","role":"tool","tool_call_id":"c"}]`)
}

func TestOpenAIsReasoningModelsCallTools(t *testing.T) {
	const output = `[{"type":"reasoning","encrypted_content":"gAAA"},{"type":"function_call","call_id":"c","name":"read","arguments":"{}"}]`
	for model, want := range map[string]string{
		"gpt-6-luna":  "completions completions",
		"gpt-6-astra": "completions responses responses",
		"gpt-6.2-sol": "completions completions responses responses",
	} {
		server := modeltest.InMemory(t)
		server.Handle(func(r modeltest.Request) modeltest.Reply {
			switch effort := gjson.Get(r.Body, "reasoning_effort").Str; {
			case r.Path == "/v1/responses" && strings.Contains(r.Body, "function_call_output"):
				same(t, gjson.Get(r.Body, "[store,input.1.encrypted_content,input.2.call_id,input.3.call_id,tools.0.name]").Raw, `[false,"gAAA","c","c","read"]`)
				return modeltest.Reply{Body: `{"error":null,"output":[{"type":"message","content":[{"text":"done"}]}],"usage":{"input_tokens":100}}`}
			case r.Path == "/v1/responses":
				return modeltest.Reply{Body: `{"error":null,"output":` + output + `}`}
			case effort != "none":
				return modeltest.Error(400, "Function tools with reasoning_effort are not supported here. Use /v1/responses.")
			case r.Model != "gpt-6-luna":
				return modeltest.Error(400, "'reasoning_effort' does not support 'none' with this model.")
			case len(r.Messages) > 1:
				return modeltest.Text("done")
			}
			return modeltest.Call("read", nil)
		})
		last := callATool(t, connect(t, server, func(s *settings.Settings) { using("openai", model)(s); s.Thinking = true }), model)
		var paths []string
		for _, r := range server.Requests() {
			paths = append(paths, r.Path[strings.LastIndex(r.Path, "/")+1:])
		}
		same(t, []any{last.Text, last.Usage.InputTokens, strings.Join(paths, " ")}, []any{"done", 100, want})
	}
}
