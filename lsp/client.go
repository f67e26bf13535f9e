package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"predict-lsp/predict"
)

// client is what the editor can do, and how the engine reaches it. It does not change after initialize.
type client struct {
	conn     jsonrpc2.Conn
	encoding encoding
	inline   bool // it shows inline completions, so it gets no popup
}

// notify never blocks, as the outbox queues it. It fails only once the client has gone.
func (c *client) notify(method string, params any) {
	_ = c.conn.Notify(context.Background(), method, params)
}

func (c *client) sendEvent(event predict.Event) { c.notify("predict/"+event.Kind, event) }

func (c *client) showProblem(message string) {
	c.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: "predict-lsp: " + inert(message)})
}

// Complete asks the editor's own model.
func (c *client) Complete(ctx context.Context, model string, messages []predict.Message, maxTokens int) (string, error) {
	request := struct {
		Model     string            `json:"model"`
		Messages  []predict.Message `json:"messages"`
		MaxTokens int               `json:"maxTokens"`
	}{model, messages, maxTokens}
	var result struct {
		Text string `json:"text"`
	}
	err := protocol.Call(ctx, c.conn, "predict/complete", request, &result)
	return result.Text, err
}
