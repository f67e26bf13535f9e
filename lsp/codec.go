package lsp

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// lenient turns invalid UTF-8 into U+FFFD. Refusing such a change would leave our copy of the document stale.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// codec encodes the protocol's union types, which jsonrpc2's default cannot.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if raw, ok := value.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// A method handles one kind of message. Its params are only borrowed.
type method func(s *server, params []byte) (any, error)

// later is a method's result when the answer must wait. It runs beside the messages that follow,
// so it may not touch documents. Its context ends when the client cancels or leaves.
type later func(ctx context.Context) (any, error)

// request makes a method from a handler with typed params.
func request[P any](handle func(*server, P) (any, error)) method {
	return func(s *server, raw []byte) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params, lenient); err != nil {
				return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%.300s", err.Error())
			}
		}
		return handle(s, params)
	}
}

// notification is request for a handler with no result.
func notification[P any](handle func(*server, P) error) method {
	return request(func(s *server, params P) (any, error) { return nil, handle(s, params) })
}

func jsonString(text string) protocol.LSPAny {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced and reported, which is all we need
	return quoted
}
