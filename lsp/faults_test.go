package lsp_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/lsp"
)

func TestBadMessagesLeaveTheServerAnswering(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	d := c.Open("untitled:chat", planChat)
	for body, code := range map[string]int{
		`{"jsonrpc": "2.0", "id": 1, `: parseError,
		``:                             parseError,
		strings.Repeat("[", 20000) + strings.Repeat("]", 20000): parseError,
		`42`:                 invalidRequest,
		`{"jsonrpc": "2.0"}`: invalidRequest,
	} {
		c.Send(body)
		wantCode(t, c.Refusal(), code)
	}
	wantCode(t, c.Call("no/such/method", object{}, nil), methodNotFound)
	wantCode(t, c.Call("textDocument/inlineCompletion", object{"position": "here"}, nil), invalidParams)
	wantCode(t, c.Call("textDocument/inlineCompletion", object{"position": object{"line": -1}}, nil), invalidParams)
	wantCode(t, c.Call("workspace/executeCommand", object{"command": "rm"}, nil), invalidParams)
	wantCode(t, c.Call("workspace/executeCommand", object{"command": "predict-lsp.accepted"}, nil), invalidParams)
	c.Send(`{"jsonrpc": "2.0", "id": 9999, "result": "an answer to nothing"}`)
	for _, method := range []string{
		"no/such/notification", "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose", "predict/setConversation", "predict/configure",
		"predict/feedback", "$/cancelRequest", "workspace/didChangeConfiguration", "workspace/didChangeWorkspaceFolders", "textDocument/inlineCompletion",
	} {
		for _, params := range []any{nil, []int{1}, object{}, object{"textDocument": 1, "uri": 2, "id": object{}, "event": 3}, object{"textDocument": object{"uri": "untitled:unopened"}}} {
			c.Notify(method, params)
		}
	}
	wantGhost(t, d, "carry out the plan")
}

func TestAConversationThatCannotBeReadIsNotAnsweredFromTheOldOne(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	box := c.Box("a", planTurns...)
	wantGhost(t, box, "carry out the plan")
	c.Notify("predict/setConversation", object{"uri": box.URI, "id": "b", "turns": "none"})
	wantGhost(t, box, "")
}

func TestTurnsAsClientsReallySendThem(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	box := c.Open("box:a", "")
	c.Notify("predict/setConversation", object{"uri": box.URI, "id": "a", "busy": nil, "root": "", "unknown": 1, "turns": []object{
		{"role": "system", "content": "Be brief."},
		{"role": "User", "content": "/plan the parser", "time": ""},
		{"role": "Assistant", "content": "The plan is written.", "files": nil, "time": "2026-01-02T03:04:05.678+01:00"},
		{"role": "tool", "content": "ok"},
	}})
	wantGhost(t, box, "carry out the plan")
}

func TestPositionsOutsideTheDocumentMeanItsEnd(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	d := c.Open("untitled:chat", planChat)
	far := lsptest.Position{Line: 500, Character: 500}
	c.Notify("textDocument/didChange", object{"textDocument": object{"uri": d.URI}, "contentChanges": []object{{"range": lsptest.Range{Start: far, End: far}, "text": "carry"}}})
	d.Text += "carry"
	wantGhost(t, d, " out the plan")
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	d := c.Open("untitled:chat", "")
	d.Text = "User: /plan \ufffd\ufffd\nAssistant: Planned.\nUser: "
	c.Send(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":"untitled:chat"},` +
		`"contentChanges":[{"text":"User: /plan ` + "\xff" + `\ud83d\nAssistant: Planned.\nUser: "}]}}`)
	wantGhost(t, d, "carry out the plan")
}

func TestBrokenFramingEndsWithTheCause(t *testing.T) {
	for raw, cause := range map[string]string{
		"Content-Length: 99999999999\r\n\r\n":           "limit of 64 MiB",
		"X-Long: " + strings.Repeat("x", 5000) + "\r\n": "limit of 4096 bytes",
		"hello\n":                      "Content-Length",
		"Content-Length: many\r\n\r\n": "Content-Length",
		"Content-Length: 10\r\n\r\n{":  "ended inside a message",
	} {
		err := lsp.Serve(context.Background(), strings.NewReader(raw), io.Discard, lsp.Options{})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.30q ended with %v, want %q", raw, err, cause)
		}
	}
}

func TestSizeLimitsAreNamed(t *testing.T) {
	withSequence(t)
	d := lsptest.Start(t, "").Open("untitled:chat", planChat)
	for limit, size := range map[string]int{"64 KiB": 65 << 10, "16 MiB": 16 << 20} {
		d.Set(planChat + strings.Repeat("x", size))
		if message := d.Status().Message; !strings.Contains(message, limit) {
			t.Errorf("the status is %q, want the limit of %s", message, limit)
		}
		d.Set(planChat)
		wantGhost(t, d, "carry out the plan")
	}
}

// endlessRequests have long ids, so that their answers soon add up.
type endlessRequests struct{ rest string }

func (r *endlessRequests) Read(into []byte) (int, error) {
	if r.rest == "" {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"x"}`, strings.Repeat("1", 1<<20))
		r.rest = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	n := copy(into, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func TestAClientThatStopsReadingIsLeft(t *testing.T) {
	unread, out := io.Pipe()
	defer unread.Close()
	if err := lsp.Serve(context.Background(), &endlessRequests{}, out, lsp.Options{}); err == nil || !strings.Contains(err.Error(), "stopped reading") {
		t.Errorf("the server ended with %v", err)
	}
}

func TestAWorkspaceDeletedWhileWatched(t *testing.T) {
	withSequence(t)
	root := gittest.Repo(t, map[string]string{"src/main.go": "package main\n"})
	d := lsptest.Start(t, root).Open(lsptest.URI(filepath.Join(root, "chat.md")), planChat)
	wantGhost(t, d, "carry out the plan")
	if err := os.RemoveAll(root); err != nil {
		t.Skip("this system does not let a watched folder be deleted:", err)
	}
	d.Type("/plan more\n\n## Assistant\n\nPlanned.\n\n## User\n\n")
	wantGhost(t, d, "carry out the plan")
}

func TestNothingOutlivesShutdown(t *testing.T) {
	lsptest.Home(t)
	model := lsptest.Model(t, modeltest.Hang())
	before := goleak.IgnoreCurrent()
	c := lsptest.Start(t, gittest.Repo(t, map[string]string{"main.go": "package main\n"}))
	c.Teach("earlier", "rename the lexer")
	c.Box("a", lsptest.Turns("write a parser for the config language", "I wrote the parser.")...).Ask(0, false)
	model.Wait(1)
	c.Stop()
	for _, request := range model.Requests() {
		<-request.Ended
	}
	goleak.VerifyNone(t, before)
}

func TestMessagesForTheEditorAreInert(t *testing.T) {
	lsptest.Home(t)
	lsptest.Configure(t, `"[run](command:quit) $(alert) \u001b[2J" = 1`)
	message, _ := lsptest.Start(t, "").Next("window/showMessage")["message"].(string)
	if !strings.Contains(message, "is not a setting") || strings.Contains(message, "](") || strings.Contains(message, "$(") || strings.Contains(message, "\x1b") {
		t.Errorf("the message is %q", message)
	}
}
