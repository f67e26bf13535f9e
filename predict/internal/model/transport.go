package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
)

const largestResponse = 2 << 20 // bytes

func newHTTPClient(transport http.RoundTripper, loopback bool) *http.Client {
	if transport == nil {
		own := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 8, IdleConnTimeout: 90 * time.Second}
		if loopback {
			own.Proxy, own.DialContext = nil, (&net.Dialer{Control: stayOnLoopback}).DialContext
		}
		transport = own
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		const mostRedirects = 3
		if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > mostRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// stayOnLoopback keeps the promise of "localhost" whatever a resolver makes of the name.
func stayOnLoopback(_, address string, _ syscall.RawConn) error {
	if host, _, _ := net.SplitHostPort(address); !isLoopback(host) {
		return fmt.Errorf("%s is not a loopback address", host)
	}
	return nil
}

// post sends one request for a chat completion.
func (c *Client) post(ctx context.Context, b body, key string) (Response, error) {
	config, through := openai.DefaultConfig(key), &exchange{client: c, model: b.Model, key: key, body: b.encode()}
	config.HTTPClient = through
	// The library is shown only the model: its own checks refuse requests that the provider may take, or would explain.
	completion, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, openai.ChatCompletionRequest{Model: b.Model})
	response := Response{Usage: usageOf(completion.Usage)}
	switch _, known := errors.AsType[*Error](err); {
	case err != nil && ctx.Err() != nil:
		return response, context.Cause(ctx)
	case known:
		return response, err
	case err != nil:
		return response, &Error{Reason: Failed, Message: fmt.Sprintf(
			"%s gave no chat completion: %s. Check base_url and model.", c.endpoint.shownURL(), quote(err.Error(), key))}
	case len(completion.Choices) == 0:
		return response, errNoCompletion
	}
	choice := completion.Choices[0]
	response.Text, response.CutOff = choice.Message.Content, choice.FinishReason == openai.FinishReasonLength
	for _, part := range choice.Message.MultiContent {
		response.Text += part.Text
	}
	for _, call := range choice.Message.ToolCalls {
		response.ToolCalls = append(response.ToolCalls, ToolCall{call.ID, call.Function.Name, call.Function.Arguments})
	}
	response.verbatim.message = gjson.GetBytes(through.received, "choices.0.message").Raw
	return response, nil
}

func usageOf(reported openai.Usage) candidate.Usage {
	details := cmp.Or(reported.PromptTokensDetails, &openai.PromptTokensDetails{})
	return candidate.Usage{InputTokens: reported.PromptTokens, CachedTokens: details.CachedTokens, OutputTokens: reported.CompletionTokens}
}

// An exchange is one request over HTTP, and the library's client for it. It sends the fields that the library lacks, bounds the
// response, and sees the faults that the library hides: Retry-After, and an error under status 200.
type exchange struct {
	client     *Client
	model, key string
	body       []byte // nil for a GET
	received   []byte
}

func (e *exchange) Do(prepared *http.Request) (*http.Response, error) {
	if err := e.with(prepared.Context(), e.client.endpoint.url); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(e.received))}, nil
}

// with sends the body to an address on the endpoint's host.
func (e *exchange) with(ctx context.Context, address *url.URL) error {
	method := http.MethodPost
	if e.body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(e.body))
	if err != nil {
		return err
	}
	request.Header = e.client.endpoint.headers(e.key)
	response, err := e.client.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		e.received, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, largestResponse))
	}
	switch _, endless := errors.AsType[*http.MaxBytesError](err); {
	case endless:
		return &Error{Reason: Failed, Message: fmt.Sprintf("The model's answer passed the limit of %d MiB.", largestResponse>>20)}
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return e.unreachable(err)
	}
	if fault := e.fault(response); fault != nil {
		return fault
	}
	return nil
}

func (e *exchange) unreachable(err error) *Error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the URL can hold a key
	}
	return &Error{Reason: Unreachable, Message: fmt.Sprintf(
		"No answer came from %s: %s. Check base_url, and that the server is running.", e.client.endpoint.url.Host, quote(err.Error(), e.key))}
}

// fault returns what is wrong with a response, or nil.
func (e *exchange) fault(response *http.Response) *Error {
	status, content := response.StatusCode, e.received
	reported := firstOf(content, "error", "0.error")
	if status == http.StatusOK {
		if !reported.Exists() || gjson.GetBytes(content, "choices.0").Exists() {
			return nil
		}
		status = cmp.Or(int(reported.Get("code").Int()), status)
	}
	detail := cmp.Or(reported.Get("message").String(), reported.String(), firstOf(content, "message", "detail").String(), http.StatusText(status))
	fault := &Error{status: status, detail: quote(detail, e.key)}
	said := fmt.Sprintf("%s answered %d: %s.", e.client.endpoint.url.Host, status, fault.detail)
	retryAfter := response.Header.Get("Retry-After")
	switch fault.Reason = classify(status, detail+" "+reported.Get("code").String(), retryAfter); fault.Reason {
	case BadKey:
		fault.Message = said + " No more requests are sent. Set PREDICT_LSP_API_KEY or api_key_command, and restart the editor."
	case BadModel:
		fault.Message = fmt.Sprintf("%s No more requests are sent for %s. Check model and base_url, which usually ends in /v1.", said, e.model)
	case SmallWindow:
		fault.Message = said + " The model's context window is too small for this request. Enlarge it, or choose another model."
	case NoCredit:
		fault.Message = said + " No more requests are sent. Add credit with the provider, and restart the editor."
	case RateLimited:
		fault.until = budget.RetryAt(retryAfter, time.Now())
		fault.Message = fmt.Sprintf("%s Requests resume at %s.", said, fault.until.Format(time.TimeOnly))
	default:
		if fault.Message = said; status/100 == 3 {
			fault.Message += " Redirects to another host are not followed; set base_url to the final address."
		}
	}
	return fault
}

func firstOf(content []byte, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := gjson.GetBytes(content, path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// classify reads the status and, as providers disagree on those, the words that came with it.
func classify(status int, words, retryAfter string) string {
	words = strings.NewReplacer("_", " ", "-", " ").Replace(words)
	vague := status == http.StatusOK || status == http.StatusBadRequest || status == http.StatusForbidden
	switch {
	case status == http.StatusPaymentRequired, mentions(words, "insufficient quota", "credit balance"):
		return NoCredit
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && retryAfter != "":
		return RateLimited
	case mentions(words, "context length", "context size", "context window", "context is ", "prompt is too long", "input token count"):
		return SmallWindow
	case status == http.StatusNotFound, vague && mentions(words, "model not found", "invalid model", "unknown model", "valid model", "access to model"),
		vague && mentions(words, "model") && mentions(words, "not found", "not exist"):
		return BadModel
	case status == http.StatusUnauthorized, status == http.StatusForbidden && !mentions(words, "moderation", "flagged"), vague && mentions(words, "api key"):
		return BadKey
	}
	return Failed
}
