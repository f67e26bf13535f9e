package lsp_test

import (
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
)

type object = lsptest.Object

const (
	parseError       = -32700
	invalidRequest   = -32600
	methodNotFound   = -32601
	invalidParams    = -32602
	notInitialized   = -32002
	requestCancelled = -32800
)

// planChat ends at an empty prompt, which withSequence makes certain to be followed by "carry out the plan".
const planChat = "## User\n\n/plan the parser\n\n## Assistant\n\nThe plan is written.\n\n## User\n\n"

var planTurns = lsptest.Turns("/plan the parser", "The plan is written.")

// withSequence is a fresh install with one suggestion that does not depend on the fitted model.
func withSequence(t *testing.T) {
	lsptest.Home(t)
	lsptest.Configure(t, "[sequences]\n\"/plan\" = \"carry out the plan\"\n")
}

func wantCode(t *testing.T, err *lsptest.Error, code int) {
	t.Helper()
	if err == nil || err.Code != code {
		t.Errorf("got error %v, want code %d", err, code)
	}
}

func wantGhost(t *testing.T, d *lsptest.Document, want string) {
	t.Helper()
	if got := d.Ghost(); got != want {
		t.Errorf("after %.200q the ghost text is %q, want %q", d.Text, got, want)
	}
}

func TestLifecycle(t *testing.T) {
	withSequence(t)
	c := lsptest.Connect(t)
	early := c.Open("untitled:early", planChat)
	wantCode(t, c.Call("predict/status", object{}, nil), notInitialized)
	wantCode(t, c.Call("initialize", []int{1}, nil), invalidParams)

	var result struct {
		Capabilities struct {
			PositionEncoding         string
			InlineCompletionProvider bool
		}
		ServerInfo struct{ Name string }
	}
	c.MustCall("initialize", object{"processId": nil, "rootUri": nil, "capabilities": object{}}, &result)
	if result.ServerInfo.Name != "predict-lsp" || result.Capabilities.PositionEncoding != "utf-16" || !result.Capabilities.InlineCompletionProvider {
		t.Errorf("initialize gave %+v", result)
	}
	wantCode(t, c.Call("initialize", object{}, nil), invalidRequest)
	if reason := early.Status().Reason; reason != "not-open" {
		t.Errorf("a document opened before initialize is %q, want it dropped", reason)
	}

	c.MustCall("shutdown", nil, nil)
	wantCode(t, c.Call("predict/status", object{}, nil), invalidRequest)
	c.Notify("exit", nil)
	if err := c.Exit(); err != nil {
		t.Errorf("exit after shutdown: %v", err)
	}
}

func TestExitWithoutShutdownFails(t *testing.T) {
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	c.Notify("exit", nil)
	if err := c.Exit(); err == nil {
		t.Error("the server ended as if it had been shut down")
	}
}

func TestEndOfInputEndsAHeldRequestAndSaves(t *testing.T) {
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	box := c.Box("a")
	box.Converse("a", lsptest.Turns("rename the lexer"), object{"busy": true})
	box.Ask(0, false)
	if err := c.HangUp(); err != nil {
		t.Errorf("the end of input gave %v", err)
	}
	if memory := lsptest.Start(t, "").Status("").Memory; !strings.HasPrefix(memory, "1 prompt") {
		t.Errorf("the next start has %q", memory)
	}
}

func TestEditorSettings(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "", object{"initializationOptions": object{"onEmpty": false}})
	d := c.Open("untitled:chat", planChat)
	wantGhost(t, d, "")
	if reason := d.Status().Reason; reason != "on-empty-off" {
		t.Errorf("the reason is %q", reason)
	}
	configure := func(settings object) { c.Notify("workspace/didChangeConfiguration", object{"settings": settings}) }
	configure(object{})
	wantGhost(t, d, "")
	configure(object{"predict-lsp": object{"on_empty": true}})
	wantGhost(t, d, "carry out the plan")
	configure(object{"enabled": false})
	wantGhost(t, d, "")

	configure(object{"eagerness": "loud", "base_url": "http://127.0.0.1:1"})
	message, _ := c.Next("window/showMessage")["message"].(string)
	for _, want := range []string{"eagerness must be one of quiet, normal, eager", "cannot set base_url"} {
		if !strings.Contains(message, want) {
			t.Errorf("the message %q lacks %q", message, want)
		}
	}
	wantGhost(t, d, "carry out the plan")
}

func TestAnEditorCannotUndoTheUsersSwitches(t *testing.T) {
	for variable, state := range map[string]string{"ENABLED=false": "off", "INCOGNITO=true": "incognito"} {
		t.Run(state, func(t *testing.T) {
			home := lsptest.Home(t)
			model := lsptest.Model(t)
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv("PREDICT_LSP_"+name, value)
			c := lsptest.Start(t, "", object{"initializationOptions": object{"enabled": true, "incognito": false}})
			c.Teach("a", "rename the lexer", "now rename the parser")
			c.Box("b", planTurns...).Items()
			if got := c.Status("").State; got != state {
				t.Errorf("the state is %q", got)
			}
			c.Stop()
			for path, content := range gittest.Contents(t, home) {
				if strings.Contains(content, "lexer") {
					t.Errorf("%s holds a prompt", path)
				}
			}
			if n := len(model.Requests()); n > 0 {
				t.Errorf("%d requests were sent", n)
			}
		})
	}
}
