package lsp_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

func TestGhostTextSurvivesTheFilesArriving(t *testing.T) {
	lsptest.Home(t)
	root := gittest.Repo(t, map[string]string{"tide.go": "package tide\n"})
	gittest.Write(t, root, "tide.go", "package tide\n\nfunc High() {}\n")
	const chat = "## User\n\nthe tables are an hour out\n\n## Assistant\n\nI fixed the offset. Shall I also update the changelog?\n\n## User\n\n"
	for i := range 5 {
		c := lsptest.Start(t, root)
		d := c.Open(lsptest.URI(filepath.Join(root, "chat.md")), chat)
		shown := d.Ghost()
		if len(shown) < 3 {
			t.Fatalf("the ghost text is %q", shown)
		}
		d.Type(shown[:1])
		wantGhost(t, d, shown[1:])
		gittest.Write(t, root, fmt.Sprintf("moon%d.go", i), "package tide\n")
		d.Type(shown[1:2])
		wantGhost(t, d, shown[2:])
		c.Stop()
	}
}

func TestGhostTextGoesOnFromTheEditorsMenu(t *testing.T) {
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	c.Teach("earlier", "/review the tide tables", "/review the tide tables")
	d := c.Box("c", lsptest.Turns("hello there", "It is done.")...)
	d.Set("/rev")
	span := lsptest.Range{End: lsptest.End(d.Text)}
	for selected, want := range map[string][]string{"/review": {"/review the tide tables"}, "/revert": nil, "/other": nil} {
		var result struct {
			Items []struct {
				InsertText string
				Range      lsptest.Range
			}
		}
		c.MustCall("textDocument/inlineCompletion", object{
			"textDocument": object{"uri": d.URI}, "position": span.End,
			"context": object{"triggerKind": 2, "selectedCompletionInfo": object{"range": span, "text": selected}},
		}, &result)
		var got []string
		for _, item := range result.Items {
			if wantSame(t, item.Range, span); !strings.HasPrefix(item.InsertText, selected) {
				t.Errorf("%q does not go on from %q", item.InsertText, selected)
			}
			got = append(got, item.InsertText)
		}
		if want != nil {
			wantSame(t, got[:min(len(got), 1)], want)
		}
	}
}

func TestTheStatusBlamesTheCursorInsideAPrompt(t *testing.T) {
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	d := c.Box("c", lsptest.Turns("hello there", "It is done.")...)
	d.Set("zq xv")
	for cursor, want := range map[string]string{"zq": "not-at-prompt", "zq xv": "unlikely"} {
		var status lsptest.Status
		c.MustCall("predict/status", object{"uri": d.URI, "position": lsptest.End(cursor)}, &status)
		wantSame(t, status.Reason, want)
	}
}

func TestLocalhostInAURIIsThisMachine(t *testing.T) {
	lsptest.Home(t)
	model := lsptest.Model(t)
	root := gittest.Repo(t, map[string]string{"tide.go": "package tide\n"})
	gittest.Write(t, root, "tide.go", "package tides\n")
	named := strings.Replace(lsptest.URI(root), "file://", "file://LocalHost", 1)
	lsptest.Start(t, "", object{"rootUri": named}).Box("c", lsptest.Turns("rename the package", "It is renamed.")...).Items()
	wantSaid(t, model.Wait(1)[0].Text(), "tide.go")
}

func TestStatsKeepTheEmptyPromptAndTypingApart(t *testing.T) {
	lsptest.Home(t)
	lsptest.Configure(t, "[sequences]\n'/plan' = 'carry out the plan'\n")
	c := lsptest.Start(t, "")
	c.Teach("earlier", "regenerate the tide tables", "regenerate the tide tables")
	turns := lsptest.Turns("/plan it", "The plan is written.")
	d := c.Box("c", turns...)
	for _, word := range []string{"carry", " out", " the", " plan"} {
		id := d.Items()[0].ID
		d.Type(word)
		c.Notify("predict/feedback", object{"id": id, "action": "partial"})
	}
	turns = append(turns, lsptest.Turns(d.Text, "It is carried out.")...)
	d.Converse("c", turns)
	d.Set("")
	for _, key := range "regenerate th" {
		d.Type(string(key))
	}
	d.Accept(d.Items()[0])
	d.Converse("c", append(turns, lsptest.Turns(d.Text, "Done.")...))
	c.Stop()

	stats, err := admin.ReadStats(t.Context(), settings.Defaults())
	wantSame(t, err, nil)
	wantSame(t, []int{stats.EmptyPrompt.KeystrokesSaved, stats.Typing.KeystrokesSaved, stats.KeystrokesSaved}, []int{18 - 4, 13 - 1, 26})
	wantSame(t, []int{stats.EmptyPrompt.Outcomes.Accepted, stats.Typing.Outcomes.Accepted, stats.Outcomes.Accepted}, []int{1, 1, 2})
}
