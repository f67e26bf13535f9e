package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

// The roles of a message.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// A Message is one message of a request.
type Message struct {
	Role       string       `json:"role"`
	Content    privacy.Text `json:"content"`
	ToolCallID string       `json:"toolCallId,omitempty"` // in a tool's message

	toolCalls []ToolCall // in a message that Response.Message made
	verbatim  verbatim
}

// Size returns the bytes of the message's text.
func (m Message) Size() int {
	size := len(m.Content.String())
	for _, call := range m.toolCalls {
		size += len(call.Arguments)
	}
	return size
}

// A Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Parameters        string // a JSON Schema
}

// A ToolCall is the model's call of a tool.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // JSON as the model wrote it, so perhaps invalid
}

// A Request is one question to the model.
type Request struct {
	Model     string // empty is the one that ghost text uses, which may be a preset's light model
	Messages  []Message
	Tools     []Tool
	MaxTokens int           // of the answer; room for thinking is added where it is needed
	JSON      bool          // ask for a JSON object; not every model obeys, so the messages must ask too
	Timeout   time.Duration // 0 is timeout_ms

	terse bool // the answer is a few short lines, so prose in it is thinking
}

// A Response is the model's answer. Usage is set even when there is an error.
type Response struct {
	Text      string // without any reasoning block
	ToolCalls []ToolCall
	CutOff    bool // by MaxTokens
	Usage     candidate.Usage

	verbatim verbatim
}

// Message returns the answer as the next request must hold it. Some providers refuse a history without their own additions to it.
func (r Response) Message(pass privacy.Pass) Message {
	calls := slices.Clone(r.ToolCalls)
	for i, call := range calls {
		if calls[i].Arguments = pass.Text(call.Arguments).String(); !json.Valid([]byte(calls[i].Arguments)) {
			calls[i].Arguments = "{}" // providers refuse a history with broken arguments
		}
	}
	return Message{Role: RoleAssistant, Content: pass.Text(r.Text), toolCalls: calls, verbatim: r.verbatim}
}

// Chat sends a request, under the same opt-ins and caps as ghost text.
func (c *Client) Chat(ctx context.Context, r Request) (Response, error) {
	if len(r.Tools) > 0 && c.endpoint.lent {
		return Response{}, &Error{Reason: Failed, Message: "A model that the editor lends cannot use tools. Choose another provider."}
	}
	for _, tool := range r.Tools {
		if !json.Valid([]byte(tool.Parameters)) {
			return Response{}, fmt.Errorf("the parameters of tool %s are not JSON", tool.Name)
		}
	}
	ctx, cancel := c.within(ctx, r.Timeout)
	defer cancel()
	response, err := c.ask(ctx, r)
	c.logFailure(err)
	return response, err
}

// withoutKey hides the endpoint's own key, which may look like no secret that redaction knows.
func withoutKey(messages []Message, key string) []Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Content = messages[i].Content.Without(key)
	}
	return messages
}

func (c *Client) logFailure(err error) {
	if fault, ok := errors.AsType[*Error](err); ok {
		c.log.Warn("the model gave no answer", "reason", fault.Reason, "cause", fault.Message)
	}
}
