// Package lsp serves the prediction engine over the Language Server Protocol.
package lsp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"predict-lsp/predict"
)

// Options configure Serve.
type Options struct {
	Version  string
	Log      *slog.Logger
	OnLoaded func() // see [predict.Options]
}

// server is one client's connection. Handlers run one at a time, in the order their messages came.
type server struct {
	Options
	conn   jsonrpc2.Conn
	stream *stream
	ctx    context.Context // ends with the connection

	// These belong to the one running handler; a later result may not touch them.
	engine    *predict.Engine // nil until initialize
	client    *client
	folders   []uri.URI
	documents map[uri.URI]*document
	stopping  bool // shutdown came

	waiting  sync.Map       // from a request's id to what cancels it
	door     sync.Mutex     // orders a handler's start with the connection's end
	handling sync.WaitGroup // the running handler
}

var methods = map[string]method{
	protocol.MethodInitialize:                         (*server).initialize,
	protocol.MethodShutdown:                           (*server).shutdown,
	protocol.MethodCancelRequest:                      notification((*server).cancelRequest),
	protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
	protocol.MethodWorkspaceExecuteCommand:            request((*server).executeCommand),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodTextDocumentInlineCompletion:       request((*server).inlineCompletion),
	protocol.MethodTextDocumentCompletion:             request((*server).completion),
	protocol.MethodTextDocumentCodeAction:             request((*server).codeActions),
	"predict/setConversation":                         (*server).setConversation,
	"predict/configure":                               notification((*server).configure),
	"predict/feedback":                                notification((*server).feedback),
	"predict/status":                                  request((*server).status),
	"predict/followUps":                               request((*server).followUps),
	"predict/previewDraft":                            request((*server).previewDraft),
	"predict/handOver":                                request((*server).handOver),
}

var errExitWithoutShutdown = errors.New("the client sent exit before shutdown")

// Serve answers one client until it exits, its input ends or ctx is done. A nil error means exit code 0.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	connected, end := context.WithCancelCause(ctx)
	s := &server{Options: options, ctx: connected, documents: map[uri.URI]*document{}}
	s.stream = &stream{in: bufio.NewReaderSize(in, 64<<10), out: newOutbox(out, end), onEnd: end}
	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.WithoutCancel(ctx), s.handle)
	<-connected.Done()

	s.admit(0) // none starts after this
	s.handling.Wait()
	exitedEarly := s.stream.ended.Load() && !s.stopping
	_, _ = s.shutdown(nil)
	s.stream.out.close()
	switch cause := context.Cause(connected); {
	case exitedEarly:
		return errExitWithoutShutdown
	case ctx.Err() != nil || errors.Is(cause, io.EOF):
		return nil
	default:
		return cause
	}
}

// handle never passes on the library's context: it is pooled, and dies when handle returns.
func (s *server) handle(pooled context.Context, message *jsonrpc2.Request) (result any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			s.Log.Error("a handler panicked", "method", message.Method(), "panic", fault, "stack", string(debug.Stack()))
			result, err = nil, jsonrpc2.ErrInternal
		}
		if err != nil && !message.IsCall() {
			// Returning it would end the connection.
			s.Log.Warn("ignored a notification", "method", message.Method(), "cause", err)
			err = nil
		}
	}()
	result, err = s.dispatch(message)
	if answer, waits := result.(later); waits && message.IsCall() {
		ctx, forget := s.cancellable(message.ID())
		defer forget()
		jsonrpc2.Async(pooled)
		if result, err = answer(ctx); errors.Is(err, context.Canceled) {
			err = protocol.ErrRequestCancelled
		}
	}
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && !coded {
		err = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
	}
	return result, err
}

func (s *server) dispatch(message *jsonrpc2.Request) (any, error) {
	if !s.admit(1) {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
	}
	defer s.handling.Done()
	name := message.Method()
	handler, known := methods[name]
	switch {
	case name == protocol.MethodExit:
		s.stream.ended.Store(true)
		return nil, nil
	case !known && !message.IsCall():
		return nil, nil
	case s.stopping:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
	case s.engine == nil && name != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case !known:
		return nil, jsonrpc2.ErrMethodNotFound
	}
	return handler(s, message.Params())
}

// admit counts handlers as running, unless the connection has ended.
func (s *server) admit(handlers int) bool {
	s.door.Lock()
	defer s.door.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.handling.Add(handlers)
	return true
}

// cancellable returns a context that $/cancelRequest for id ends.
func (s *server) cancellable(id jsonrpc2.ID) (context.Context, func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.waiting.Store(id, cancel)
	s.stream.held.Add(1)
	return ctx, func() {
		cancel()
		s.waiting.Delete(id)
		s.stream.held.Add(-1)
	}
}

func (s *server) cancelRequest(params struct {
	ID any `json:"id"`
},
) error {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(given))
	case string:
		id = jsonrpc2.NewStringID(given)
	}
	if cancel, ok := s.waiting.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
	return nil
}
