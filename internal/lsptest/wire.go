package lsptest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"slices"
	"strconv"
	"time"
)

// patience is how long a test waits for something that should come at once.
const patience = time.Minute

// Object is a JSON object.
type Object = map[string]any

// An Error is the server's refusal of a request.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s (code %d)", e.Message, e.Code) }

type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *Error          `json:"error"`
}

// Write sends bytes as they are. It does nothing once the server has ended.
func (c *Client) Write(raw string) { _, _ = io.WriteString(c.toServer, raw) }

// Send frames a body, which need not be valid.
func (c *Client) Send(body string) {
	c.Write(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (c *Client) send(fields Object) {
	fields["jsonrpc"] = "2.0"
	body, err := json.Marshal(fields)
	if err != nil {
		c.t.Error(err)
	}
	c.Send(string(body))
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) {
	c.send(Object{"method": method, "params": params})
}

// Ask sends a request and returns its id, for Answer.
func (c *Client) Ask(method string, params any) int {
	id := int(c.lastID.Add(1))
	c.send(Object{"id": id, "method": method, "params": params})
	return id
}

// Answer waits for the reply to a request, and decodes it into result unless that is nil.
func (c *Client) Answer(id int, result any) *Error {
	c.t.Helper()
	reply := c.take(fmt.Sprint("the answer to request ", id), func(m message) bool { return m.Method == "" && string(m.ID) == strconv.Itoa(id) })
	if reply.Error == nil {
		c.decode(reply.Result, result)
	}
	return reply.Error
}

// Call sends a request and waits for its answer.
func (c *Client) Call(method string, params, result any) *Error {
	c.t.Helper()
	return c.Answer(c.Ask(method, params), result)
}

// MustCall is Call for a request that may not fail.
func (c *Client) MustCall(method string, params, result any) {
	c.t.Helper()
	if err := c.Call(method, params, result); err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

// Refusal waits for an error that answers no particular request.
func (c *Client) Refusal() *Error {
	c.t.Helper()
	return c.take("a refusal", func(m message) bool { return m.Error != nil && string(m.ID) == "null" }).Error
}

// Next waits for the oldest notification of that method not yet taken, and returns its params.
func (c *Client) Next(method string) (params Object) {
	c.t.Helper()
	c.decode(c.take(method, func(m message) bool { return m.Method == method }).Params, &params)
	return params
}

// Drain takes the notifications of that method that the messages sent so far have caused at once.
func (c *Client) Drain(method string) (all []Object) {
	c.t.Helper()
	c.MustCall("predict/status", Object{}, nil)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox = slices.DeleteFunc(c.inbox, func(m message) bool {
		if m.Method == method {
			all = append(all, nil)
			c.decode(m.Params, &all[len(all)-1])
		}
		return m.Method == method
	})
	return all
}

// Handle answers the server's requests of that method, each in its own goroutine.
func (c *Client) Handle(method string, answer func(params json.RawMessage) (any, *Error)) {
	c.handlers.Store(method, answer)
}

func (c *Client) decode(raw json.RawMessage, into any) {
	c.t.Helper()
	if into == nil {
		return
	}
	if err := json.Unmarshal(raw, into); err != nil {
		c.t.Fatalf("decoding %s: %v", raw, err)
	}
}

func (c *Client) take(what string, wanted func(message) bool) message {
	c.t.Helper()
	timeout := time.After(patience)
	for {
		c.mu.Lock()
		arrived := c.arrived
		if at := slices.IndexFunc(c.inbox, wanted); at >= 0 {
			defer c.mu.Unlock()
			found := c.inbox[at]
			c.inbox = slices.Delete(c.inbox, at, at+1)
			return found
		}
		c.mu.Unlock()
		select {
		case <-arrived:
		case <-timeout:
			c.t.Fatalf("%s never came", what)
		}
	}
}

func (c *Client) read(from io.Reader) {
	in := textproto.NewReader(bufio.NewReader(from))
	for {
		header, err := in.ReadMIMEHeader()
		if err != nil {
			return
		}
		size, _ := strconv.Atoi(header.Get("Content-Length")) // without one, the empty body fails below
		body := make([]byte, size)
		var m message
		if _, err := io.ReadFull(in.R, body); err != nil || json.Unmarshal(body, &m) != nil {
			c.t.Errorf("the server wrote a broken message: %q", body)
			return
		}
		if m.Method != "" && m.ID != nil {
			go c.respond(m)
			continue
		}
		c.mu.Lock()
		c.inbox = append(c.inbox, m)
		close(c.arrived)
		c.arrived = make(chan struct{})
		c.mu.Unlock()
	}
}

func (c *Client) respond(request message) {
	var result any
	refusal := &Error{-32601, "the test does not handle " + request.Method}
	if answer, ok := c.handlers.Load(request.Method); ok {
		result, refusal = answer.(func(json.RawMessage) (any, *Error))(request.Params)
	}
	if refusal != nil {
		c.send(Object{"id": request.ID, "error": refusal})
	} else {
		c.send(Object{"id": request.ID, "result": result})
	}
}
