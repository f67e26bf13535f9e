// Package modeltest is a scripted OpenAI-compatible endpoint for tests.
package modeltest

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"predict-lsp/internal/settings"
)

// A Request is one that the server received.
type Request struct {
	Host, Path string
	Header     http.Header
	Body       string
	Model      string
	Messages   []Message
	Ended      <-chan struct{} // closed once it is answered or the client gives up
}

// A Message is one message of a request.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Text returns the content of all the request's messages.
func (r Request) Text() string {
	var text strings.Builder
	for _, message := range r.Messages {
		text.WriteString(message.Content + "\n")
	}
	return text.String()
}

// A Server answers chat completions from a script and records them. It stops when the test ends.
type Server struct {
	URL       string            // the base URL
	Transport http.RoundTripper // of a server made by InMemory; otherwise nil

	t       testing.TB
	closing chan struct{}

	mu       sync.Mutex // guards the rest
	answer   func(Request) Reply
	pages    map[string]func(body string) Reply
	requests []Request
	arrived  chan struct{} // closed and replaced at each request
}

// New starts a server on loopback that follows the script.
func New(t testing.TB, script ...Reply) *Server {
	s := newServer(t, script)
	listening := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = listening.URL + "/v1"
	t.Cleanup(func() {
		close(s.closing)
		listening.Close()
	})
	return s
}

// InMemory starts a server that is reached only through its Transport, which takes every URL there.
// It opens no socket, so it works under testing/synctest and can stand in for a remote host.
func InMemory(t testing.TB, script ...Reply) *Server {
	s := newServer(t, script)
	pipes := &pipeListener{conns: make(chan net.Conn), closed: s.closing}
	transport := &http.Transport{DialContext: pipes.dial, DialTLSContext: pipes.dial, DisableKeepAlives: true}
	s.URL, s.Transport = "http://127.0.0.1:1/v1", transport
	server := &http.Server{Handler: http.HandlerFunc(s.serve)}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(pipes) })
	t.Cleanup(func() {
		close(s.closing)
		_ = server.Close()
		serving.Wait()
	})
	return s
}

func newServer(t testing.TB, script []Reply) *Server {
	s := &Server{t: t, closing: make(chan struct{}), arrived: make(chan struct{}), pages: map[string]func(string) Reply{}}
	s.Script(script...)
	return s
}

// Settings returns the defaults with this server as the model.
func (s *Server) Settings() settings.Settings {
	with := settings.Defaults()
	with.BaseURL, with.Model = s.URL, "test-model"
	return with
}

// Script gives the next requests these replies in order of arrival. The last repeats; with none, the model abstains.
func (s *Server) Script(script ...Reply) {
	if len(script) == 0 {
		script = []Reply{Text("NONE")}
	}
	var mu sync.Mutex
	s.Handle(func(Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		reply := script[0]
		if len(script) > 1 {
			script = script[1:]
		}
		return reply
	})
}

// Handle has answer choose each reply. It may be called concurrently.
func (s *Server) Handle(answer func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// Serve answers a path of the server's own API, such as Ollama's /api/show. Those requests are not recorded.
func (s *Server) Serve(path string, answer func(body string) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = answer
}

// Page answers a path with fixed JSON.
func (s *Server) Page(path, content string) {
	s.Serve(path, func(string) Reply { return Reply{Body: content} })
}

// Requests returns those received so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Wait returns the requests once there are at least n, and fails the test if they never come.
func (s *Server) Wait(n int) []Request {
	s.t.Helper()
	giveUp := time.After(time.Minute)
	for {
		s.mu.Lock()
		requests, arrived := slices.Clone(s.requests), s.arrived
		s.mu.Unlock()
		if len(requests) >= n {
			return requests
		}
		select {
		case <-arrived:
		case <-giveUp:
			s.t.Fatalf("the model got %d requests, want %d", len(requests), n)
		}
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	s.mu.Lock()
	page := s.pages[r.URL.Path]
	s.mu.Unlock()
	if page != nil {
		page(string(body)).write(w)
		return
	}
	if r.Method != http.MethodPost || strings.HasSuffix(r.URL.Path, "/api/show") {
		http.NotFound(w, r)
		return
	}
	var fields struct {
		Model    string    `json:"model"`
		Messages []Message `json:"messages"`
	}
	if err := json.Unmarshal(body, &fields); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request := Request{r.Host, r.URL.Path, r.Header, string(body), fields.Model, fields.Messages, r.Context().Done()}

	s.mu.Lock()
	answer := s.answer
	s.requests = append(s.requests, request)
	close(s.arrived)
	s.arrived = make(chan struct{})
	s.mu.Unlock()

	reply := answer(request)
	if reply.After != nil {
		select {
		case <-reply.After:
		case <-request.Ended:
			return
		case <-s.closing:
			return
		}
	}
	reply.write(w)
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *pipeListener) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (*pipeListener) Close() error   { return nil }
func (*pipeListener) Addr() net.Addr { return &net.TCPAddr{} }
