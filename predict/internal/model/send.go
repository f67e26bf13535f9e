package model

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"predict-lsp/predict/internal/budget"
	"predict-lsp/predict/internal/candidate"
)

// ask sends a request. It tries again only when a fault shows what to change:
// the light model for the one named, an expired key for a new one, or a field that this model refuses.
func (c *Client) ask(ctx context.Context, r Request) (Response, error) {
	if c.endpoint.oneAtATime {
		select {
		case c.turn <- struct{}{}:
			defer func() { <-c.turn }()
		case <-ctx.Done():
			return Response{}, context.Cause(ctx)
		}
	}
	var spent candidate.Usage
	var refused *Error // what the endpoint said of refusedKey
	var refusedKey string
	named := r.Model
	for {
		r.Model = cmp.Or(named, c.usualModel())
		if refusal := c.refusal(r.Model); refusal != nil {
			return Response{Usage: spent}, refusal
		}
		known := c.quirksOf(r.Model)
		key, err := c.key.get(ctx, refusedKey)
		var response Response
		if refused != nil && key == refusedKey {
			err = refused
		} else if err == nil {
			response, err = c.send(ctx, r, known, key)
		}
		spent = spent.Plus(response.Usage)
		response.Usage = spent
		fault, failed := errors.AsType[*Error](err)
		if !failed {
			return response, err
		}
		if adapted := adapt(known, c.compose(r, known), fault); adapted != known {
			c.learn(r.Model, adapted)
			continue
		}
		if fault.Reason == BadKey && c.key.command != nil && key != "" && refused == nil {
			refused, refusedKey = fault, key
			continue
		}
		c.remember(r.Model, fault)
		if fault.Reason != BadModel || named != "" || r.Model != c.endpoint.light {
			return response, err
		}
	}
}

func (c *Client) quirksOf(model string) quirks {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.quirks[model]
}

func (c *Client) learn(model string, q quirks) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.quirks[model] = c.quirks[model].with(q)
}

// send makes one request, within the daily caps.
func (c *Client) send(ctx context.Context, r Request, q quirks, key string) (Response, error) {
	if ctx.Err() != nil {
		return Response{}, context.Cause(ctx)
	}
	r.Messages = withoutKey(r.Messages, key)
	b := c.compose(r, q)
	size := len(b.encode())
	hosted, err := c.askOllama(ctx, r.Model, key)
	if err == nil {
		err = hosted.admits(size)
	}
	if err != nil {
		return Response{}, err
	}
	input, now := estimateTokens(size), time.Now()
	settle, granted := c.caps.Reserve(ctx, now, input+b.outputCap())
	if !granted {
		fault := c.capReached()
		fault.until = budget.Tomorrow(now)
		return Response{}, fault
	}

	var response Response
	switch {
	case c.endpoint.lent:
		response.Text, err = c.borrow(ctx, r, b.outputCap())
	case q.responses && len(r.Tools) > 0:
		response, err = c.respond(ctx, r, b, key)
	default:
		response, err = c.post(ctx, b, key)
	}
	if err == nil {
		err = response.tidy(r)
	}
	read := response.Usage.InputTokens
	response.Usage = c.charged(response, input, err)
	settle(response.Usage)
	if err == nil && hosted.mayHaveCut(size, read) {
		hosted.window = cmp.Or(c.ollamaWindow(ctx, r.Model, key), max(ollamaDefaultWindow, read))
		err = hosted.admits(size)
	}
	return response, err
}

func estimateTokens(bytes int) int { return (bytes + 3) / 4 }

// charged returns the usage that the provider reports, or an estimate where it may have charged without saying.
func (c *Client) charged(r Response, input int, err error) candidate.Usage {
	used := candidate.Usage{Requests: 1, InputTokens: max(0, r.Usage.InputTokens), OutputTokens: max(0, r.Usage.OutputTokens)}
	used.CachedTokens = min(max(0, r.Usage.CachedTokens), used.InputTokens)
	fault, failed := errors.AsType[*Error](err)
	if free := failed && (fault.status != 0 || fault.Reason == Unreachable); used.InputTokens == 0 && !free {
		used.InputTokens, used.OutputTokens = input, estimateTokens(len(r.Text))
	}
	used.Cost = (float64(used.InputTokens)*c.settings.InputPrice + float64(used.OutputTokens)*c.settings.OutputPrice) / 1e6
	return used
}

func (c *Client) borrow(ctx context.Context, r Request, maxTokens int) (string, error) {
	text, err := c.lender.Complete(ctx, r.Model, r.Messages, maxTokens)
	switch {
	case err != nil && ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", &Error{Reason: Unreachable, Message: "The editor's model gave no answer: " + quote(err.Error(), "") + "."}
	}
	return text, nil
}

var (
	errNoCompletion = &Error{Reason: EmptyReply, Message: "The endpoint's answer held no completion. Check base_url and model."}
	errThoughtsOnly = &Error{Reason: EmptyReply,
		Message: "The model spent its whole answer on thinking. Set provider, which turns thinking off, or choose a model that does not think."}
)

// tidy takes out of the text what is not the answer, and fails if thoughts left no room for one.
func (r *Response) tidy(asked Request) error {
	if len(asked.Tools) > 0 { // a draft's reply is never ghost text, and may well speak of control tokens
		r.Text = withoutReasoning(r.Text)
	} else {
		turn := withoutControlTokens(r.Text)
		r.Text, r.CutOff = turn, r.CutOff && strings.HasSuffix(r.Text, turn)
	}
	if silent := strings.TrimSpace(r.Text) == "" && len(r.ToolCalls) == 0; r.CutOff && (silent || asked.terse && muses(*r)) {
		return errThoughtsOnly
	}
	return nil
}
