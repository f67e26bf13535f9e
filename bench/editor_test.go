package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"
)

// An editor talks to one running server. It has no goroutine and decodes nothing while timing, so it adds little.
type editor struct {
	b       *testing.B
	process *exec.Cmd
	in      io.WriteCloser
	out     *textproto.Reader
	queued  []byte
	project string

	document     string
	line, column int // the end of the document, which is ASCII
}

// start returns once initialize is answered, with how long that took.
func (in install) start(b *testing.B) (*editor, time.Duration) {
	e := &editor{b: b, process: in.command(), project: in.project}
	stdin, err := e.process.StdinPipe()
	check(b, err)
	stdout, err := e.process.StdoutPipe()
	check(b, err)
	e.in, e.out = stdin, textproto.NewReader(bufio.NewReader(stdout))
	began := time.Now()
	check(b, e.process.Start())
	e.call("initialize", object{"rootUri": uri.File(in.project), "capabilities": object{"textDocument": object{"inlineCompletion": object{}}}})
	return e, time.Since(began)
}

func (e *editor) stop() {
	check(e.b, e.in.Close())
	check(e.b, e.process.Wait())
}

func (e *editor) queue(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	check(e.b, err)
	e.queued = fmt.Appendf(e.queued, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) notify(method string, params object) {
	e.queue(object{"method": method, "params": params})
}

// call sends everything queued and a request, and returns the answer and the time from sending to reading it.
func (e *editor) call(method string, params object) ([]byte, time.Duration) {
	e.queue(object{"id": 1, "method": method, "params": params})
	began := time.Now()
	_, err := e.in.Write(e.queued)
	check(e.b, err)
	header, err := e.out.ReadMIMEHeader()
	check(e.b, err)
	size, err := strconv.Atoi(header.Get("Content-Length"))
	check(e.b, err)
	body := make([]byte, size)
	_, err = io.ReadFull(e.out.R, body)
	took := time.Since(began)
	check(e.b, err)
	if e.queued = e.queued[:0]; !bytes.Contains(body, []byte(`"result"`)) {
		e.b.Fatalf("%s got %s", method, body)
	}
	return body, took
}

func (e *editor) awaitStore() {
	for {
		if status, _ := e.call("predict/status", object{}); !bytes.Contains(status, []byte("Loading")) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (e *editor) open(name, text string) {
	e.document, e.line, e.column = string(uri.File(filepath.Join(e.project, name))), 0, 0
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.document, "languageId": "markdown", "version": 1, "text": text}})
	e.advance(text)
}

func (e *editor) close() {
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": e.document}})
}

func (e *editor) advance(text string) {
	if at := strings.LastIndexByte(text, '\n'); at >= 0 {
		e.line, e.column, text = e.line+strings.Count(text, "\n"), 0, text[at+1:]
	}
	e.column += len(text)
}

func (e *editor) end() object { return object{"line": e.line, "character": e.column} }

// add types text at the end, and asks for ghost text.
func (e *editor) add(text string) ([]byte, time.Duration) {
	document := object{"uri": e.document, "version": 2}
	e.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"range": object{"start": e.end(), "end": e.end()}, "text": text}}})
	e.advance(text)
	return e.call("textDocument/inlineCompletion", object{"textDocument": document, "position": e.end(), "context": object{"triggerKind": 2}})
}

// converse types that many prompts key by key in a chat of that size, each followed by a reply.
// It returns the time of each key, and how many of them got a suggestion.
func (e *editor) converse(size, prompts int, seed uint64) (keys []time.Duration, suggested int) {
	w := newWriter(seed)
	e.open("chat.md", w.chat(size))
	e.add("")
	for range prompts {
		for _, key := range w.prompt() {
			answer, took := e.add(string(key))
			keys, suggested = append(keys, took), suggested+min(bytes.Count(answer, []byte("insertText")), 1)
		}
		e.add(w.answer())
	}
	return keys, suggested
}
