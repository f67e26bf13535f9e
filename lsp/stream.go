package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
)

const (
	maxMessageBytes = 64 << 20
	maxHeaderBytes  = 4096
	keptBufferBytes = 1 << 20 // a larger read buffer is not kept for the next message
)

// stream frames messages. The library's own framing allocates whatever a header claims,
// and hangs up without a word on bad JSON; this one answers with an error and reads on.
type stream struct {
	in    *bufio.Reader
	out   *outbox
	body  []byte
	ended atomic.Bool  // set by exit
	held  atomic.Int32 // requests that wait for their answer
	onEnd func(error)  // called once no more will be read
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, err := s.next()
		refusal, recoverable := errors.AsType[*jsonrpc2.Error](err)
		if !recoverable {
			if err != nil {
				s.onEnd(err)
			}
			return message, int64(len(s.body)), err
		}
		_, _ = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)) // the outbox reports its own failure
	}
}

func (s *stream) next() (jsonrpc2.Message, error) {
	if s.ended.Load() {
		return nil, io.EOF
	}
	if s.in.Buffered() == 0 && s.held.Load() > 0 {
		// Waiting for input keeps this thread, and the work that a held request waits for would wait far longer for another.
		runtime.Gosched()
	}
	size, err := s.contentLength()
	if err != nil {
		return nil, err
	}
	if size > maxMessageBytes {
		// The body may never come, so waiting to skip it would not be a quick refusal.
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d MiB", size, maxMessageBytes>>20)
	}
	if cap(s.body) > keptBufferBytes {
		s.body = nil
	}
	s.body = slices.Grow(s.body[:0], size)[:size]
	if _, err := io.ReadFull(s.in, s.body); err != nil {
		return nil, fmt.Errorf("the input ended inside a message: %w", io.ErrUnexpectedEOF)
	}
	if !jsontext.Value(s.body).IsValid(lenient) {
		return nil, jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not JSON, or is nested past the limit of 10,000 levels")
	}
	message, err := jsonrpc2.DecodeMessage(s.body)
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the message is not one JSON-RPC 2.0 request, notification or response")
	}
	return message, nil
}

func (s *stream) contentLength() (int, error) {
	size, seen := -1, false
	for {
		raw, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) || len(raw) > maxHeaderBytes {
			return 0, fmt.Errorf("a message header is over the limit of %d bytes", maxHeaderBytes)
		} else if err != nil {
			return 0, err
		}
		line := textproto.TrimString(string(raw))
		name, value, isField := strings.Cut(line, ":")
		switch {
		case line == "" && !seen:
			continue
		case line == "" && size >= 0:
			return size, nil
		case !isField:
			return 0, errors.New("a message has no valid Content-Length header; predict-lsp speaks LSP on stdio")
		case strings.EqualFold(name, "Content-Length"):
			if size, err = strconv.Atoi(strings.TrimSpace(value)); err != nil {
				size = -1
			}
		}
		seen = true
	}
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(make([]byte, 0, 1024), message)
	return int64(len(body)), s.out.post(body)
}

// Close does nothing, since Serve's caller owns the reader and the writer.
func (s *stream) Close() error { return nil }
