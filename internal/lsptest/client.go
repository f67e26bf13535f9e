package lsptest

import (
	"context"
	"io"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.lsp.dev/uri"

	"predict-lsp/lsp"
)

// A Client is an editor connected to its own server, which is stopped when the test ends. Call Home first.
type Client struct {
	t        testing.TB
	toServer *io.PipeWriter
	lastID   atomic.Int64
	handlers sync.Map
	ended    chan struct{}
	exit     error // set before ended closes

	mu      sync.Mutex // guards the fields below
	inbox   []message
	arrived chan struct{} // closed when the inbox grows
	log     strings.Builder
}

// Connect starts a server and sends nothing.
func Connect(t testing.TB) *Client {
	return connect(t, func(in io.Reader, out, logs io.Writer) error {
		log := slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
		return lsp.Serve(context.Background(), in, out, lsp.Options{Version: "test", Log: log})
	})
}

func connect(t testing.TB, serve func(in io.Reader, out, logs io.Writer) error) *Client {
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	c := &Client{t: t, toServer: toServer, ended: make(chan struct{}), arrived: make(chan struct{})}
	go func() {
		c.exit = serve(serverIn, serverOut, logWriter{c})
		_, _ = serverIn.Close(), serverOut.Close()
	}()
	go func() {
		defer close(c.ended)
		c.read(fromServer)
		_, _ = io.Copy(io.Discard, fromServer)
	}()
	t.Cleanup(func() {
		_ = c.HangUp()
		if strings.Contains(c.Log(), "panic") {
			t.Error("the server panicked")
		}
		if t.Failed() {
			t.Logf("the server's log:\n%s", c.Log())
		}
	})
	return c
}

// Start connects an editor with inline completion and events, whose workspace is root unless that is "",
// and waits for the store to load. Each override replaces top-level fields of the initialize request.
func Start(t testing.TB, root string, overrides ...Object) *Client {
	t.Helper()
	return Connect(t).initialize(root, overrides)
}

func (c *Client) initialize(root string, overrides []Object) *Client {
	c.t.Helper()
	params := Object{"capabilities": Object{
		"textDocument": Object{"inlineCompletion": Object{}},
		"experimental": Object{"predict": Object{"events": true}},
	}}
	if root != "" {
		params["workspaceFolders"] = []Object{{"uri": URI(root), "name": "root"}}
	}
	for _, override := range overrides {
		maps.Copy(params, override)
	}
	c.MustCall("initialize", params, nil)
	c.Notify("initialized", Object{})
	c.Until("the store is loaded", func() bool { return !strings.Contains(c.Status("").Memory, "Loading") })
	return c
}

// URI returns a file's URI.
func URI(path string) string { return string(uri.File(path)) }

// Until polls for background work that no message announces.
func (c *Client) Until(what string, done func() bool) {
	c.t.Helper()
	poll, timeout := time.Tick(2*time.Millisecond), time.After(patience)
	for !done() {
		select {
		case <-poll:
		case <-timeout:
			c.t.Fatalf("it never happened that %s", what)
		}
	}
}

// A Status is the result of predict/status.
type Status struct {
	State, Conversation, Host, Transcript, Reason, Message, Model, Memory string

	Chat   bool
	Prompt *Range
	Ahead  Object
}

// Status asks about one document, or with "" about the server.
func (c *Client) Status(document string) (status Status) {
	c.t.Helper()
	params := Object{}
	if document != "" {
		params["uri"] = document
	}
	c.MustCall("predict/status", params, &status)
	return status
}

// Stop shuts the server down in good order, so that everything it learnt is saved.
func (c *Client) Stop() {
	c.t.Helper()
	c.MustCall("shutdown", nil, nil)
	c.Notify("exit", nil)
	if err := c.Exit(); err != nil {
		c.t.Fatalf("the server ended with %v", err)
	}
}

// HangUp closes the server's input and returns how it ended.
func (c *Client) HangUp() error {
	c.t.Helper()
	_ = c.toServer.Close()
	return c.Exit()
}

// Exit waits for the server to end, and returns what Serve did.
func (c *Client) Exit() error {
	c.t.Helper()
	select {
	case <-c.ended:
	case <-time.After(patience):
		c.t.Fatal("the server did not end")
	}
	return c.exit
}

// Log returns what the server has logged.
func (c *Client) Log() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.log.String()
}

type logWriter struct{ *Client }

func (w logWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(line)
}
