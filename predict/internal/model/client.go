// Package model asks a language model for the next prompt, and is the only way that any text leaves the process.
package model

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/budget"
)

// A Lender is an editor that answers with its own model.
type Lender interface {
	Complete(ctx context.Context, model string, messages []Message, maxTokens int) (string, error)
}

// Options configure a client. Only Settings is required.
type Options struct {
	Settings  settings.Settings
	Lender    Lender
	Ledger    budget.Ledger // without one, the daily caps count this client alone
	Log       *slog.Logger
	Report    func(message string) // called once for each fault that stops the calls, from any goroutine
	Transport http.RoundTripper    // replaces the network, for tests
}

// A Client talks to the model of one set of settings, and remembers its refusals. It is safe for concurrent use.
type Client struct {
	settings settings.Settings
	endpoint endpoint
	lender   Lender
	caps     *budget.Caps
	log      *slog.Logger
	report   func(string)
	http     *http.Client
	key      *keySource
	turn     chan struct{} // holds a token while a model that answers one request at a time is busy

	closed context.Context
	close  context.CancelFunc

	mu       sync.Mutex        // guards the rest
	stopped  *Error            // for every model
	pause    *Error            // with its end
	missing  map[string]*Error // by model
	quirks   map[string]quirks // by model
	isOllama *bool             // nil until an unnamed server on loopback has been asked
}

// New returns a client. It does no I/O.
func New(options Options) *Client {
	c := &Client{
		settings: options.Settings,
		endpoint: resolve(options.Settings),
		lender:   options.Lender,
		log:      cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		report:   options.Report,
		turn:     make(chan struct{}, 1),
		missing:  map[string]*Error{},
		quirks:   map[string]quirks{},
	}
	c.caps = budget.NewCaps(c.settings.DailyRequests, c.settings.DailyTokens, options.Ledger, c.log)
	c.key = newKeySource(options.Settings, c.endpoint.keyVariable)
	c.http = newHTTPClient(options.Transport, c.endpoint.loopback)
	c.closed, c.close = context.WithCancel(context.Background())
	return c
}

// Close cancels the calls in flight and refuses new ones.
func (c *Client) Close() {
	c.close()
	c.http.CloseIdleConnections()
}

// Local reports whether the model runs on this machine.
func (c *Client) Local() bool { return c.endpoint.loopback && !relayed(c.settings.Model) }

// String says which model is asked and where. It holds no key.
func (c *Client) String() string {
	switch {
	case c.settings.Model == "":
		return "no model"
	case c.endpoint.lent:
		return c.settings.Model + ", lent by the editor"
	case c.endpoint.url == nil:
		return c.settings.Model
	}
	return c.usualModel() + " at " + c.endpoint.url.Host
}

// Unavailable returns why a request would be refused now, as a code and a sentence that says what to do, or "".
// It does no I/O, so it learns of a cap that another process used up only at the next request.
func (c *Client) Unavailable() (reason, message string) {
	if refusal := c.refusal(c.usualModel()); refusal != nil {
		return refusal.Reason, refusal.Message
	}
	return "", ""
}

// refusal is the gate that every request passes.
func (c *Client) refusal(model string) *Error {
	if problem := c.unconfigured(); problem != nil {
		return problem
	}
	if (!c.endpoint.loopback || relayed(model)) && !c.settings.AllowRemote {
		return needsAllowRemote(c.String())
	}
	if c.endpoint.lent && c.lender == nil {
		return &Error{Reason: NoLender, Message: "The provider is editor, but no editor lends a model here. Choose another provider."}
	}
	if c.settings.DailyRequests == 0 || c.settings.DailyTokens == 0 {
		return c.capReached()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pause != nil && !time.Now().Before(c.pause.until) {
		c.pause = nil
	}
	return cmp.Or(c.stopped, c.missing[model], c.pause)
}

func needsAllowRemote(asked string) *Error {
	return &Error{Reason: NeedsAllowRemote, Message: fmt.Sprintf(
		"Asking %s may send the conversation off this machine. Allow that with `predict-lsp config set allow_remote true`.", asked)}
}

func (c *Client) unconfigured() *Error {
	switch {
	case c.settings.Private():
		return &Error{Reason: Private, Message: "Nothing is sent while predict-lsp is off or incognito."}
	case c.settings.Model == "":
		return &Error{Reason: NoModel, Message: "No language model is named, so predictions are local. To add one, set model, and provider or base_url."}
	}
	return c.endpoint.problem
}

func (c *Client) capReached() *Error {
	return &Error{Reason: DailyCap, Message: fmt.Sprintf(
		"Today's cap of %d requests or %d tokens is reached. It resets at midnight; daily_requests and daily_tokens raise it.",
		c.settings.DailyRequests, c.settings.DailyTokens)}
}

// usualModel returns the preset's light model until that is refused, and then the one named.
func (c *Client) usualModel() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if light := c.endpoint.light; light != "" && c.missing[light] == nil {
		return light
	}
	return c.settings.Model
}

// remember keeps a fault that would only recur, and reports one that needs the person's hand.
func (c *Client) remember(model string, fault *Error) {
	c.mu.Lock()
	var news bool
	switch fault.Reason {
	case BadKey, NoCredit:
		news = c.stopped == nil
		c.stopped = cmp.Or(c.stopped, fault)
	case BadModel, NeedsAllowRemote:
		news = c.missing[model] == nil && model != c.endpoint.light
		c.missing[model] = fault
	case RateLimited, DailyCap:
		if c.pause == nil || fault.until.After(c.pause.until) {
			c.pause = fault
		}
	}
	c.mu.Unlock()
	if news && c.report != nil {
		c.report(fault.Message)
	}
}

// within bounds ctx by the timeout and by the client's life.
func (c *Client) within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	timeout = cmp.Or(timeout, time.Duration(c.settings.TimeoutMS)*time.Millisecond)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, &Error{Reason: TimedOut, Message: fmt.Sprintf(
		"The model did not answer within %s. Choose a faster one, or raise timeout_ms.", timeout)})
	if c.closed.Err() != nil {
		cancel()
	}
	stop := context.AfterFunc(c.closed, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
