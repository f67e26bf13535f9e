// Command nothing is a go.lsp.dev server that does no work: the floor that the benchmarks compare with.
package main

import (
	"context"
	"io"
	"os"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type server struct{ protocol.UnimplementedServer }

func (server) Initialize(context.Context, *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	return &protocol.InitializeResult{Capabilities: protocol.ServerCapabilities{
		TextDocumentSync:         &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental)},
		InlineCompletionProvider: protocol.Boolean(true),
	}}, nil
}

func (server) DidOpen(context.Context, *protocol.DidOpenTextDocumentParams) error { return nil }

func (server) DidChange(context.Context, *protocol.DidChangeTextDocumentParams) error { return nil }

func (server) InlineCompletion(context.Context, *protocol.InlineCompletionParams) (protocol.InlineCompletionResult, error) {
	return &protocol.InlineCompletionList{Items: []protocol.InlineCompletionItem{}}, nil
}

func main() {
	stdio := struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	_, conn, _ := protocol.NewServer(context.Background(), server{}, jsonrpc2.NewStream(stdio))
	<-conn.Done()
}
