package lsp_test

import (
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

const draftsOnRequest = "ahead = \"draft\"\nahead_read_from = 1\nahead_draft_from = 1\n"

type preview struct{ Draft, Prompt string }

func (e *aheadEditor) run(command string, arguments ...string) *lsptest.Error {
	e.t.Helper()
	return e.Call("workspace/executeCommand", object{"command": "predict-lsp." + command, "arguments": arguments}, nil)
}

func (e *aheadEditor) preview(d *lsptest.Document) (shown preview) {
	e.t.Helper()
	e.reach(d, "drafted")
	e.MustCall("predict/previewDraft", object{"uri": d.URI}, &shown)
	return shown
}

func TestOnlyTheDraftThatWasSeenIsApplied(t *testing.T) {
	e := startAhead(t, draftsOnRequest, fixCart, finish)
	d := e.predicted("c")
	wantSame(t, e.run("draft", d.URI), (*lsptest.Error)(nil))
	first := e.preview(d)
	wantSame(t, e.run("draft", d.URI), (*lsptest.Error)(nil))
	second, _ := e.reach(d, "drafted")["draft"].(string)

	for _, arguments := range [][]string{{d.URI, first.Draft}, {d.URI}} {
		if refusal := e.run("applyDraft", arguments...); refusal == nil {
			t.Fatalf("an unseen draft was applied with %q", arguments)
		}
	}
	wantSame(t, e.applied(), map[string]string(nil))
	wantSame(t, e.run("applyDraft", d.URI, second), (*lsptest.Error)(nil))
	wantSame(t, e.applied(), map[string]string{e.uri("cart.py"): fixedCart})
}

func TestTheAlternativeOnScreenIsDrafted(t *testing.T) {
	const alternative = "round the total to cents"
	e := startAhead(t, draftsOnRequest)
	e.model.Handle(func(r modeltest.Request) modeltest.Reply {
		if isJob(r) {
			return finish
		}
		return modeltest.Text(aheadPrompt, alternative)
	})
	d := e.predicted("c")
	items, _ := d.Ask(0, true).Items()
	for _, item := range items {
		if item.Ghost == alternative {
			wantSame(t, e.run("draft", d.URI, item.ID), (*lsptest.Error)(nil))
		}
	}
	wantSame(t, e.preview(d).Prompt, alternative)
	if e.run("draft", d.URI, "no-such-id") == nil {
		t.Error("an unknown suggestion was drafted")
	}
}
