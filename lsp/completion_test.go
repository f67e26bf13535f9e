package lsp_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

func TestRapidChangesAreNeverAnsweredFromStaleText(t *testing.T) {
	withSequence(t)
	const suggestion = "carry out the plan"
	d := lsptest.Start(t, "").Open("untitled:chat", planChat)
	var requests []lsptest.Request
	for i := range 2000 {
		if n := i % len(suggestion); n == 0 {
			d.Set(planChat)
		} else {
			d.Type(suggestion[n-1 : n])
		}
		requests = append(requests, d.Ask(len(d.Text), false))
	}
	for i, request := range requests {
		if items, err := request.Items(); err != nil || len(items) == 0 || items[0].Ghost != suggestion[i%len(suggestion):] {
			t.Fatalf("request %d got %v, %v", i, items, err)
		}
	}
}

func TestTheModelHearsOfAFileJustEdited(t *testing.T) {
	lsptest.Home(t)
	model := lsptest.Model(t, modeltest.Text("add tests for billing/totals.go"))
	root := gittest.Repo(t, map[string]string{"billing/totals.go": "package billing\n", "untouched.go": "package main\n"})
	c := lsptest.Start(t, root)
	d := c.Open(lsptest.URI(filepath.Join(root, "chat.md")), "## User\n\nround the totals, my password is hunter2hunter2\n\n## Assistant\n\n")
	gittest.Write(t, root, "billing/totals.go", "package billing\n\nfunc RoundTotal() {}\n")
	gittest.Write(t, root, ".env", "TOKEN=stays-here\n")
	d.Type("They are rounded half to even now.\n\n## User\n\n")

	wantGhost(t, d, "add tests for billing/totals.go")
	sent := model.Requests()[0].Text()
	for text, want := range map[string]bool{"billing/totals.go": true, "RoundTotal": true, "untouched.go": false, "stays-here": false, "hunter2": false} {
		if strings.Contains(sent, text) != want {
			t.Errorf("want %q in the request to be %v:\n%s", text, want, sent)
		}
	}
}

func TestARequestHeldWhileBusy(t *testing.T) {
	hold := func(t *testing.T) (*lsptest.Client, *lsptest.Document, lsptest.Request) {
		withSequence(t)
		c := lsptest.Start(t, "")
		box := c.Box("a")
		box.Converse("a", planTurns[:1], object{"busy": true})
		return c, box, box.Ask(0, false)
	}
	t.Run("is answered when the reply ends", func(t *testing.T) {
		_, box, held := hold(t)
		box.Converse("a", planTurns)
		if items, err := held.Items(); err != nil || len(items) == 0 || items[0].Ghost != "carry out the plan" {
			t.Errorf("got %v, %v", items, err)
		}
	})
	for name, end := range map[string]func(*lsptest.Client, *lsptest.Document, int){
		"a newer request":      func(_ *lsptest.Client, d *lsptest.Document, _ int) { d.Ask(0, false) },
		"an edit":              func(_ *lsptest.Client, d *lsptest.Document, _ int) { d.Type("c") },
		"a close":              func(_ *lsptest.Client, d *lsptest.Document, _ int) { d.Close() },
		"another conversation": func(_ *lsptest.Client, d *lsptest.Document, _ int) { d.Converse("b", planTurns) },
		"the client":           func(c *lsptest.Client, _ *lsptest.Document, id int) { c.Notify("$/cancelRequest", object{"id": id}) },
		"shutdown":             func(c *lsptest.Client, _ *lsptest.Document, _ int) { c.Ask("shutdown", nil) },
	} {
		t.Run("is cancelled by "+name, func(t *testing.T) {
			c, box, held := hold(t)
			end(c, box, held.ID)
			_, err := held.Items()
			wantCode(t, err, requestCancelled)
		})
	}
	t.Run("does not hold one with text typed", func(t *testing.T) {
		_, box, _ := hold(t)
		box.Type("carry")
		wantGhost(t, box, "")
	})
}

func popupTexts(c *lsptest.Client, d *lsptest.Document) (texts []string) {
	var list struct {
		Items []struct{ TextEdit struct{ NewText string } }
	}
	c.MustCall("textDocument/completion", object{"textDocument": object{"uri": d.URI}, "position": lsptest.End(d.Text)}, &list)
	for _, item := range list.Items {
		texts = append(texts, item.TextEdit.NewText)
	}
	return texts
}

func TestThePopupIsOnlyForClientsWithoutGhostText(t *testing.T) {
	withSequence(t)
	plain, inline := lsptest.Start(t, "", object{"capabilities": object{}}), lsptest.Start(t, "")
	if texts := popupTexts(plain, plain.Open("untitled:chat", planChat+"carry ou")); len(texts) == 0 || texts[0] != "out the plan" {
		t.Errorf("the popup has %q", texts)
	}
	if texts := popupTexts(inline, inline.Open("untitled:chat", planChat+"carry ou")); len(texts) > 0 {
		t.Errorf("a client with ghost text also got %q", texts)
	}
}

func TestNegotiatedPositions(t *testing.T) {
	lsptest.Home(t)
	lsptest.Configure(t, "[sequences]\n\"/plan\" = \"🚀 ship the plan\"\n")
	for encoding, rocket := range map[string]int{"utf-8": 4, "utf-16": 2, "utf-32": 1} {
		c := lsptest.Start(t, "", object{"capabilities": object{"general": object{"positionEncodings": []string{encoding}}}})
		d := c.Open("untitled:chat", planChat+"🚀 sh")
		cursor := lsptest.Position{Line: lsptest.End(planChat).Line, Character: rocket + 3}
		var result struct {
			Items []struct {
				InsertText string
				Range      lsptest.Range
			}
		}
		c.MustCall("textDocument/inlineCompletion", object{"textDocument": object{"uri": d.URI}, "position": cursor}, &result)
		want := lsptest.Range{Start: lsptest.Position{Line: cursor.Line, Character: rocket + 1}, End: cursor}
		if len(result.Items) == 0 || result.Items[0].InsertText != "ship the plan" || result.Items[0].Range != want {
			t.Errorf("%s: got %+v, want the range %v", encoding, result.Items, want)
		}
	}
}

func TestADismissedSuggestionStaysAwayUntilTheNextTurn(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	box := c.Box("a", planTurns...)
	c.Notify("predict/feedback", object{"id": box.Items()[0].ID, "action": "dismissed"})
	wantGhost(t, box, "")
	box.Type("carry")
	if slices.ContainsFunc(box.Items(), func(item lsptest.Item) bool { return strings.HasPrefix(item.Ghost, " out") }) {
		t.Error("it came back while typing")
	}
	box.Set("")
	box.Converse("a", slices.Concat(planTurns, lsptest.Turns("/plan again", "Planned.")))
	wantGhost(t, box, "carry out the plan")
}

func TestEventsFollowASuggestionToItsOutcome(t *testing.T) {
	for _, test := range []struct {
		accept        bool
		sent, outcome string
	}{
		{true, "carry out the plan", "accepted"},
		{true, "carry out the plan today", "edited"},
		{true, "don't carry out the plan", "changed-course"},
		{false, "why is the lexer slow", "ignored"},
	} {
		t.Run(test.outcome, func(t *testing.T) {
			withSequence(t)
			c := lsptest.Start(t, "")
			box := c.Box("a", planTurns[:1]...)
			box.Converse("a", planTurns[:1], object{"busy": true})
			c.Drain("predict/prediction")
			c.Drain("predict/clear")
			box.Converse("a", planTurns)
			event, item := c.Next("predict/prediction"), box.Items()[0]
			if got, want := fmt.Sprintln(event["uri"], event["conversation"], event["id"], event["text"]), fmt.Sprintln(box.URI, "a", item.ID, item.Ghost); got != want {
				t.Errorf("the event is %s, want %s", got, want)
			}
			if test.accept {
				box.Accept(item)
			}
			box.Set("")
			box.Converse("a", slices.Concat(planTurns, lsptest.Turns(test.sent)), object{"busy": true})
			if cleared := c.Next("predict/clear"); cleared["id"] != item.ID {
				t.Errorf("cleared %v", cleared)
			}
			if got := c.Next("predict/outcome"); got["id"] != item.ID || got["outcome"] != test.outcome {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestSwitchingConversationClears(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	box := c.Box("a", planTurns...)
	item := box.Items()[0]
	box.Converse("b", nil)
	if cleared := c.Next("predict/clear"); cleared["id"] != item.ID || cleared["conversation"] != "a" {
		t.Errorf("cleared %v", cleared)
	}
	if ghost := box.Ghost(); ghost == item.Ghost {
		t.Errorf("the new chat shows %q", ghost)
	}
}

func TestWhileTypingOffKeepsOnlyTheEmptyPromptsSuggestion(t *testing.T) {
	withSequence(t)
	box := lsptest.Start(t, "", object{"initializationOptions": object{"while_typing": false}}).Box("a", planTurns...)
	wantGhost(t, box, "carry out the plan")
	box.Type("carry ")
	wantGhost(t, box, "out the plan")
	box.Set("/plan the pa")
	wantGhost(t, box, "")
}
