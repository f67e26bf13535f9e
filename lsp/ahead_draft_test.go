package lsp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

const cartNote = `I already applied edits for "` + aheadPrompt + `": cart.py (+1 -1). Review them and don't redo them.`

// checkFor passes if the worktree's files hold text.
func checkFor(text string) string {
	return "ahead_run_checks = true\nahead_check_command = [\"git\", \"grep\", \"--untracked\", \"-F\", \"" + text + "\"]\n"
}

func (e *aheadEditor) actions(d *lsptest.Document, only ...string) (titles []string) {
	e.t.Helper()
	var actions []struct {
		Title, Command string
		Arguments      []string
	}
	e.MustCall("textDocument/codeAction", object{"textDocument": object{"uri": d.URI}, "context": object{"only": only}}, &actions)
	for _, action := range actions {
		wantSame(e.t, action.Arguments[0], d.URI)
		titles = append(titles, action.Command+": "+action.Title)
	}
	return titles
}

func TestDraftIsCheckedPreviewedAndApplied(t *testing.T) {
	const label, draftAction = "draft: 2 files, +2 -1, tests pass", "predict-lsp.draft: Draft the predicted turn"
	e := startAhead(t, "ahead = \"draft\"\nahead_read_from = 1\n"+checkFor("a + b"), fixCart, addNews, finish)
	d := e.Open(e.uri("chat.md"), aheadChat)
	item := d.Items()[0]
	wantSame(t, e.actions(d), []string{draftAction})
	wantSame(t, e.command("draft", d, nil), (*lsptest.Error)(nil))
	wantSame(t, e.progress(item.ID, "drafted"), []string{"drafting", "draft: running tests", label})
	wantSame(t, e.actions(d), []string{"predict-lsp.applyDraft: Apply the " + label, draftAction})
	wantSame(t, e.actions(d, "source.fixAll"), []string(nil))

	var preview object
	e.MustCall("predict/previewDraft", object{"uri": d.URI}, &preview)
	wantSaid(t, preview["diff"], "-total = a - b\n+total = a + b\n--- /dev/null\n+++ b/docs/news.md\n")
	wantSame(t, []any{preview["label"], preview["files"]}, []any{label, []any{
		object{"uri": e.uri("cart.py"), "before": cartText, "after": fixedCart},
		object{"uri": e.uri("docs/news.md"), "before": "", "after": "Totals add up.\n"},
	}})
	d.Accept(item)
	wantSame(t, e.applied(), map[string]string(nil))

	var result object
	note := strings.Replace(cartNote, "(+1 -1)", "(+1 -1), docs/news.md (+1 -0); tests pass", 1)
	wantSame(t, e.command("applyDraft", d, &result), (*lsptest.Error)(nil))
	wantSame(t, result, object{"note": note, "files": []any{e.uri("cart.py"), e.uri("docs/news.md")}})
	wantSame(t, e.applied(d), map[string]string{e.uri("cart.py"): fixedCart, e.uri("docs/news.md"): "Totals add up.\n", d.URI: aheadChat + note})
	wantSame(t, e.Next("predict/clear")["id"], item.ID)
	wantSaid(t, e.command("applyDraft", d, nil), "The draft was applied")

	// Sending the note counts as sending the prompt, so that the note itself is never suggested.
	d.Set(aheadChat + note)
	d.Type("\n\n## Assistant\n\nReviewed.\n\n## User\n\n")
	wantSame(t, e.Next("predict/outcome")["outcome"], "accepted")
	other := e.Box("other")
	other.Type("I already appl")
	if ghost := other.Ghost(); strings.Contains(ghost, "edits") {
		t.Errorf("the note was learnt: %q", ghost)
	}
	if stats := e.stats(); stats.HandOvers != 1 || stats.Drafts.Count != 1 || stats.Drafts.Requests != 3 || stats.Prompts != 1 {
		t.Errorf("stats count %+v", stats)
	}
}

func TestNoteTakesThePromptsPlace(t *testing.T) {
	const inline = "User: why is the cart wrong?\nAssistant: The total subtracts.\nUser:"
	for name, test := range map[string]struct{ chat, typed, want string }{
		"empty":             {strings.TrimSuffix(aheadChat, "\n"), "", cartNote},
		"begun":             {aheadChat, "Fix the t", cartNote},
		"after a marker":    {inline, "", " " + cartNote},
		"with more added":   {aheadChat, aheadPrompt + " then tag it 🏷", cartNote + " then tag it 🏷"},
		"another, now kept": {aheadChat, "explain the tax\nand the rate", cartNote + " explain the tax\nand the rate"},
	} {
		t.Run(name, func(t *testing.T) {
			e := startAhead(t, draftsAhead, fixCart, finish)
			d := e.Open(e.uri("my chat.md"), test.chat)
			d.Items()
			e.reach(d, "drafted")
			d.Type(test.typed)
			wantSame(t, e.command("applyDraft", d, nil), (*lsptest.Error)(nil))
			wantSame(t, e.applied(d)[d.URI], test.chat+test.want)
		})
	}
}

func TestDraftIsReplayedOrNothingIsWritten(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, test := range map[string]struct{ now, want string }{
		"a line added":      {"# mine\n" + cartText, "# mine\n" + fixedCart},
		"CRLF":              {crlf(cartText), crlf(fixedCart)},
		"its line changed":  {strings.Replace(cartText, "a - b", "a * b", 1), ""},
		"the file is empty": {"", ""},
	} {
		for _, where := range []string{"on disk", "unsaved"} {
			t.Run(name+" "+where, func(t *testing.T) {
				e := startAhead(t, draftsAhead, fixCart, addNews, finish)
				d := e.predicted("c")
				e.reach(d, "drafted")
				var open []*lsptest.Document
				if where == "unsaved" {
					open = append(open, e.Open(e.uri("cart.py"), cartText))
					open[0].Set(test.now)
				} else {
					e.save("cart.py", test.now)
				}
				err := e.command("applyDraft", d, nil)
				if test.want == "" {
					wantSaid(t, err, "cart.py changed since the draft was made, so nothing was written")
					wantSame(t, e.applied(), map[string]string(nil))
					return
				}
				wantSame(t, e.applied(open...), map[string]string{e.uri("cart.py"): test.want, e.uri("docs/news.md"): "Totals add up.\n"})
			})
		}
	}
}

func TestAJobReadsAndChecksUnsavedText(t *testing.T) {
	e := startAhead(t, draftsAhead+checkFor("rate = 99"), modeltest.Call("run", object{"command": "cat cart.py tax.py 'my notes.txt'"}), fixCart, finish)
	alias := gittest.Folder(t, nil)
	gittest.Link(t, alias, "project", e.root)
	cart := e.Open(lsptest.URI(filepath.Join(alias, "project", "cart.py")), "\ufeff# unsaved\n"+cartText)
	e.Open(e.uri("tax.py"), "rate = 99\n")
	e.Open(e.uri("my notes.txt"), "not reloaded yet\n")
	if err := os.Chtimes(filepath.Join(e.root, "my notes.txt"), time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	d := e.predicted("c")
	wantSame(t, e.reach(d, "drafted")["label"], "draft: 1 file, +1 -1, tests pass")
	wantSaid(t, e.jobRequests()[1].Text(), "# unsaved\n"+cartText+"rate = 99\nuntracked\n")
	wantSame(t, e.command("applyDraft", d, nil), (*lsptest.Error)(nil))
	wantSame(t, e.applied(cart), map[string]string{cart.URI: "\ufeff# unsaved\n" + fixedCart})
}

func TestADraftThatTheEditorRefusesIsKept(t *testing.T) {
	e := startAhead(t, draftsAhead, fixCart, finish)
	d := e.predicted("c")
	e.reach(d, "drafted")
	e.refuseEdits("cart.py is [locked](command:x)")
	wantSaid(t, e.command("applyDraft", d, nil), "the editor did not apply the draft: cart.py is [locked] (command:x)")
	e.refuseEdits("")
	var result object
	wantSame(t, e.command("applyDraft", d, &result), (*lsptest.Error)(nil))
	wantSame(t, result["note"], cartNote)
	wantSame(t, e.applied(), map[string]string{e.uri("cart.py"): fixedCart})
	wantSame(t, e.stats().HandOvers, 1)
}

func TestADraftIsAppliedOnlyOnce(t *testing.T) {
	e := startAhead(t, draftsAhead, fixCart, finish)
	d := e.predicted("c")
	e.reach(d, "drafted")
	answer := make(chan struct{})
	e.Handle("workspace/applyEdit", func(json.RawMessage) (any, *lsptest.Error) {
		<-answer
		return object{"applied": true}, nil
	})
	first := e.Ask("workspace/executeCommand", object{"command": "predict-lsp.applyDraft", "arguments": []string{d.URI}})
	wantSaid(t, e.command("applyDraft", d, nil), "is being applied")
	close(answer)
	wantSame(t, e.Answer(first, nil), (*lsptest.Error)(nil))
}

func TestHandOver(t *testing.T) {
	for name, test := range map[string]struct {
		config, prompt string
		steps          []modeltest.Reply
		reply          string
		files          []string
	}{
		"in other words": {"", "Please fix the total, and run the tests.", []modeltest.Reply{fixCart, finish}, finish.Text, []string{"cart.py"}},
		"a reply alone":  {"", aheadPrompt, []modeltest.Reply{finish}, finish.Text, nil},
		"failing checks": {
			checkFor("nowhere"), aheadPrompt, []modeltest.Reply{fixCart, finish},
			finish.Text + "\n\nThe project's checks fail with these edits.", []string{"cart.py"},
		},
		"another prompt": {"", "explain the total", []modeltest.Reply{fixCart, finish}, "", nil},
		"its opposite":   {"", "don't fix the total and run the tests", []modeltest.Reply{fixCart, finish}, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			e := startAhead(t, draftsAhead+test.config, test.steps...)
			d := e.predicted("c")
			e.reach(d, "drafted")
			var got, want struct {
				Matched  bool
				Messages []chat.Turn
			}
			e.MustCall("predict/handOver", object{"uri": d.URI, "prompt": test.prompt}, &got)
			if want.Matched = test.reply != ""; want.Matched {
				want.Messages = []chat.Turn{{Role: chat.User, Content: test.prompt}, {Role: chat.Assistant, Content: test.reply, Files: test.files}}
			}
			wantSame(t, got, want)
			wantSame(t, len(e.applied()), len(test.files))

			e.MustCall("predict/handOver", object{"uri": d.URI, "prompt": aheadPrompt}, &got)
			if got.Matched || e.command("applyDraft", d, nil) == nil {
				t.Error("the draft is still there")
			}
		})
	}
}

func TestDraftCommandTakesTheAcceptedSuggestion(t *testing.T) {
	e := startAhead(t, "ahead = \"draft\"\n", modeltest.Text("cart.py"))
	d := e.predicted("c")
	e.reach(d, "ready")
	d.Accept(d.Items()[0])
	wantGhost(t, d, " cart.py")
	wantSame(t, e.command("draft", d, nil), (*lsptest.Error)(nil))
	e.reach(d, "drafted")
	if told := e.jobRequests()[1].Messages[1].Content; !strings.HasSuffix(told, "The request: "+aheadPrompt) {
		t.Errorf("the model was told %q", told)
	}
	wantSaid(t, e.command("applyDraft", d, nil), "changes no file")
}

func TestDraftCommandsSayWhyThereIsNothingToDo(t *testing.T) {
	e := startAhead(t, draftsAhead, modeltest.Hang())
	code, busy := e.Open(e.uri("cart.py"), cartText), e.Box("busy")
	busy.Converse("busy", aheadTurns[:1], object{"busy": true})
	wantSaid(t, e.command("draft", code, nil), "not a chat")
	wantSaid(t, e.command("applyDraft", code, nil), "there is no draft")
	wantSame(t, e.actions(code), []string(nil))
	wantSaid(t, e.command("draft", busy, nil), "A reply is still coming")
	wantSaid(t, e.command("applyDraft", e.predicted("c"), nil), "not ready yet")
	wantCode(t, e.command("draft", &lsptest.Document{URI: "%"}, nil), invalidParams)
}
