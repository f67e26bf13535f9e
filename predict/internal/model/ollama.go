package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"predict-lsp/context/text"

	"github.com/tidwall/gjson"
)

// Ollama does two things in silence that only its own API reveals: it relays some models to a remote host,
// and it drops the oldest messages of a request that is larger than the model's window.

const (
	ollamaDefaultWindow = 4096 // tokens
	// bytesPerToken is the rate of code, which errs towards a request being too large.
	bytesPerToken = 3
)

// relayed reports whether the name alone makes Ollama pass a request on to its hosted service.
func relayed(model string) bool {
	at := strings.LastIndex(model, ":")
	tag := strings.ToLower(strings.TrimSpace(model[at+1:]))
	return at >= 0 && (tag == "cloud" || strings.HasSuffix(tag, "-cloud"))
}

// An ollamaModel is one that Ollama runs itself. The zero value stands for any other, which refuses what it cannot hold.
type ollamaModel struct {
	name   string
	window int // 0 if it is not known until the model is loaded
}

// askOllama finds out how Ollama would serve a model, and refuses one that it relays unless that is allowed.
// It asks before each request, since a name can be given to another model at any time. It sends only the name.
func (c *Client) askOllama(ctx context.Context, model, key string) (ollamaModel, error) {
	if ollama, err := c.servedByOllama(ctx, key); !ollama || relayed(model) {
		return ollamaModel{}, err
	}
	shown, err := c.native(ctx, "/api/show", map[string]string{"model": model}, key)
	if err != nil {
		return ollamaModel{}, err
	}
	if host := cmp.Or(shown.Get("remote_host").Str, shown.Get("remote_model").Str); host != "" {
		if c.settings.AllowRemote {
			return ollamaModel{}, nil
		}
		return ollamaModel{}, needsAllowRemote(fmt.Sprintf("%s, which Ollama relays to %s,", model, quote(host, key)))
	}
	hosted := ollamaModel{name: model}
	if set := windowParameter().FindStringSubmatch(shown.Get("parameters").Str); set != nil {
		hosted.window, _ = strconv.Atoi(set[1])
	} else {
		hosted.window = c.ollamaWindow(ctx, model, key)
	}
	return hosted, nil
}

// Window returns how many tokens Ollama lets a loaded model read. It is 0 for any other server, which refuses what does not fit.
func (c *Client) Window(ctx context.Context, model string) int {
	key, err := c.key.get(ctx, "")
	if err != nil {
		return 0
	}
	hosted, _ := c.askOllama(ctx, model, key)
	return hosted.window
}

var windowParameter = text.Lazy(`(?m)^num_ctx\s+(\d+)`)

// servedByOllama asks an unnamed server on loopback once, since Ollama can listen on any port.
func (c *Client) servedByOllama(ctx context.Context, key string) (bool, error) {
	if c.endpoint.provider == "ollama" || !c.endpoint.loopback {
		return c.endpoint.provider == "ollama", nil
	}
	c.mu.Lock()
	known := c.isOllama
	c.mu.Unlock()
	if known != nil {
		return *known, nil
	}
	about, err := c.native(ctx, "/api/version", nil, key)
	if fault, ok := errors.AsType[*Error](err); err != nil && (!ok || fault.status == 0) {
		return false, err
	}
	ollama := about.Get("version").Exists()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isOllama = &ollama
	return ollama, nil
}

// ollamaWindow returns the window of a model that is loaded, or 0.
func (c *Client) ollamaWindow(ctx context.Context, model, key string) int {
	running, _ := c.native(ctx, "/api/ps", nil, key)
	for _, loaded := range running.Get("models").Array() {
		if name := loaded.Get("name").Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return int(loaded.Get("context_length").Int())
		}
	}
	return 0
}

// native calls a server's own API, beside its /v1. A server that lacks the path, or the model, gives nothing and no error.
func (c *Client) native(ctx context.Context, path string, question map[string]string, key string) (gjson.Result, error) {
	through := &exchange{client: c, model: question["model"], key: key}
	if question != nil {
		through.body, _ = json.Marshal(question)
	}
	err := through.with(ctx, c.endpoint.beside("/v1", path))
	if err == nil {
		return gjson.ParseBytes(through.received), nil
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		switch fault.status {
		case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
			err = nil
		}
	}
	return gjson.Result{}, err
}

// mayHaveCut reports whether a request of size bytes was sent to an unknown window, and the model read less than it may hold.
func (m ollamaModel) mayHaveCut(size, read int) bool {
	const leanest = 4 // bytes a token, in prose
	return m.name != "" && m.window == 0 && (read <= ollamaDefaultWindow || read < size/leanest)
}

// admits refuses a request of size bytes whose start Ollama would drop.
func (m ollamaModel) admits(size int) error {
	if m.window == 0 || size/bytesPerToken <= m.window {
		return nil
	}
	return &Error{Reason: SmallWindow, Message: fmt.Sprintf(
		"Ollama gives %s a context window of %d tokens, too small for a request of about %d, and would drop the task. "+
			"Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or raise the context length in its settings.", m.name, m.window, size/bytesPerToken)}
}
