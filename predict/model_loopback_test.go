package predict_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

// These tests go through the language server, real sockets and the store on disk.

func afterAReply(editor *lsptest.Client, id string) *lsptest.Document {
	box := editor.Box(id)
	box.Converse(id, lsptest.Turns(opener, "It reads one token at a time."))
	return box
}

func TestEveryFaultLeavesLocalSuggestionsWorking(t *testing.T) {
	elsewhere := modeltest.New(t)
	for name, c := range map[string]struct {
		reply  modeltest.Reply
		status string
	}{
		"hang":                  {modeltest.Hang(), "did not answer within"},
		"reset":                 {modeltest.Reset(), "No answer came from"},
		"500":                   {modeltest.Error(500, "out of memory"), "answered 500: out of memory"},
		"200 with an error":     {modeltest.Error(200, "upstream is down"), "upstream is down"},
		"empty reasoning reply": {modeltest.OnlyThinking(), "on thinking"},
		"endless body":          {modeltest.Endless(), "passed the limit"},
		"not JSON":              {modeltest.Reply{Body: "<html>"}, "gave no chat completion"},
		"key in the error":      {modeltest.Error(401, "plain-words-for-a-key is wrong"), "Set PREDICT_LSP_API_KEY"},
		"redirect": {modeltest.Reply{Status: 307, Body: "{}", Header: http.Header{"Location": {elsewhere.URL + "/chat/completions"}}},
			"not followed"},
	} {
		t.Run(name, func(t *testing.T) {
			lsptest.Home(t)
			t.Setenv("PREDICT_LSP_DEBUG", "true")
			t.Setenv("PREDICT_LSP_API_KEY", "plain-words-for-a-key")
			if name == "hang" {
				t.Setenv("PREDICT_LSP_TIMEOUT_MS", "100")
			}
			lsptest.Model(t, c.reply)
			editor := lsptest.Start(t, "")
			editor.Teach("earlier", "now run the tests", "now run the tests")
			box := afterAReply(editor, "chat")
			wantLocal := func() {
				t.Helper()
				if box.Set("now ru"); !strings.HasSuffix(box.Ghost(), "the tests") {
					t.Errorf("no local suggestion: %+v", box.Status())
				}
			}
			wantLocal()
			editor.Until("the status says "+c.status, func() bool { return strings.Contains(box.Status().Model, c.status) })
			box.Set("")
			box.Items()
			wantLocal()
			if editor.Stop(); strings.Contains(editor.Log(), "plain-words") {
				t.Error("the key is in the log")
			}
		})
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestTheDailyCapsHoldAcrossEditors(t *testing.T) {
	// A reply reports 110 tokens, and a request reserves about 400 before it is sent.
	for _, limit := range []string{"daily_requests = 3", "daily_tokens = 700"} {
		lsptest.Home(t)
		lsptest.Configure(t, "samples = 1\n"+limit)
		server := lsptest.Model(t, modeltest.Text(guess))
		editors := []*lsptest.Client{lsptest.Start(t, ""), lsptest.Start(t, "")}
		for turn, id := range strings.Fields("a b c d e f g h") {
			afterAReply(editors[turn%2], id).Items()
		}
		sent := len(server.Requests())
		if sent == 0 || sent > 4 || limit == "daily_requests = 3" && sent != 3 {
			t.Errorf("%s: %d requests", limit, sent)
		}
		for _, editor := range editors {
			editor.Stop()
		}
		later := lsptest.Start(t, "")
		for _, id := range strings.Fields("i j k l m") {
			afterAReply(later, id).Items()
		}
		if box := afterAReply(later, "n"); box.Ghost() != "" || box.Status().Reason != "daily-cap" || len(server.Requests()) > 4 {
			t.Errorf("%s: after a restart, %d requests and %+v", limit, len(server.Requests()), box.Status())
		}
		later.Stop()
	}
}

func TestALentModel(t *testing.T) {
	for _, c := range []struct {
		config        string
		lends         bool
		ghost, reason string
	}{
		{"allow_remote = true", true, guess, ""},
		{"", true, "", "needs-allow-remote"},
		{"allow_remote = true", false, "", "no-lender"},
	} {
		lsptest.Home(t)
		lsptest.Configure(t, "provider = 'editor'\nmodel = 'auto'\nwait_ms = 60000\n"+c.config)
		editor := lsptest.Start(t, "", lsptest.Object{"capabilities": lsptest.Object{
			"textDocument": lsptest.Object{"inlineCompletion": lsptest.Object{}},
			"experimental": lsptest.Object{"predict": lsptest.Object{"model": c.lends}},
		}})
		var asked atomic.Int32
		editor.Handle("predict/complete", func(params json.RawMessage) (any, *lsptest.Error) {
			asked.Add(1)
			var request struct {
				Model     string
				MaxTokens int
			}
			if json.Unmarshal(params, &request) != nil || request.Model != "auto" || request.MaxTokens != 120 || !strings.Contains(string(params), opener) {
				t.Errorf("asked %s", params)
			}
			return lsptest.Object{"text": guess}, nil
		})
		box := afterAReply(editor, "chat")
		if ghost, status := box.Ghost(), box.Status(); ghost != c.ghost || status.Reason != c.reason || (asked.Load() == 1) != (c.ghost != "") {
			t.Errorf("%+v: got %q after %d requests, and %+v", c, ghost, asked.Load(), status)
		}
		editor.Stop()
	}
}
