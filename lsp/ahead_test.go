package lsp_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

var (
	readCart  = modeltest.Call("read", object{"path": "cart.py"})
	nameFiles = modeltest.Text("cart.py", "my notes.txt", "absent.py")
)

// progress takes the events of a job until one has that state, and checks that all are about one suggestion.
func (e *aheadEditor) progress(id, until string) (labels []string) {
	e.t.Helper()
	for {
		event := e.Next("predict/prediction")
		if ahead, ok := event["ahead"].(object); ok {
			if event["id"] != id || event["text"] != aheadPrompt {
				e.t.Errorf("%v is not about suggestion %s", event, id)
			}
			if labels = append(labels, fmt.Sprint(ahead["label"])); ahead["state"] == until || ahead["state"] == "failed" {
				return labels
			}
		}
	}
}

func (e *aheadEditor) stats() admin.Stats {
	e.t.Helper()
	e.Stop()
	stats, err := admin.ReadStats(e.t.Context(), settings.Defaults())
	if err != nil {
		e.t.Fatal(err)
	}
	return stats
}

func TestReadAheadEndsInMentions(t *testing.T) {
	for host, mentions := range map[string]string{
		"claude-code": ` @cart.py @"my notes.txt"`, "vscode": ` #file:cart.py #file:"my notes.txt"`, "aider": ` cart.py "my notes.txt"`,
	} {
		t.Run(host, func(t *testing.T) {
			e := startAhead(t, readsAhead+"ahead_model = \"strong\"\ninput_price = 1\nwhile_typing = false\n", readCart, nameFiles)
			d := e.Box("c")
			d.Converse("c", aheadTurns, object{"host": host}) // the reply's end starts it, with no request
			e.reach(d, "ready")
			item := d.Items()[0]
			wantSame(t, e.progress(item.ID, "ready"), []string{"reading ahead", "files ready"})
			wantSame(t, d.Status().Ahead, object{"state": "ready", "label": "files ready", "files": []any{"cart.py", "my notes.txt"}})
			wantSame(t, e.jobRequests()[0].Model, "strong")

			d.Accept(item)
			wantGhost(t, d, mentions)
			d.Type(mentions[:4])
			wantGhost(t, d, mentions[4:])
			e.Notify("predict/feedback", object{"id": d.Items()[0].ID, "action": "dismissed"})
			d.Type(mentions[4:5])
			wantGhost(t, d, "")

			if reads := e.stats().ReadAheads; reads.Count != 1 || reads.Requests != 2 || reads.InputTokens != 2*modeltest.InputTokens || reads.Cost == 0 {
				t.Errorf("stats count %+v", reads)
			}
		})
	}
}

func TestWhatWorkStarts(t *testing.T) {
	const unreachable = "With the present calibration a model's prediction is at most 0.75, so it cannot reach "
	for name, test := range map[string]struct {
		config      string
		state, note any
	}{
		"none by default":           {"", nil, nil},
		"reading":                   {readsAhead, "reading", nil},
		"no draft when set to read": {readsAhead + "ahead_draft_from = 0.1", "reading", nil},
		"none below the threshold":  {readsAhead + "ahead_read_from = 0.8", "idle", unreachable + "ahead_read_from (0.8)."},
		"reading below a draft's":   {`ahead = "draft"`, "reading", unreachable + "ahead_draft_from (0.85). The draft command works at any probability."},
		"drafting":                  {draftsAhead, "drafting", nil},
	} {
		t.Run(name, func(t *testing.T) {
			e := startAhead(t, test.config, modeltest.Hang())
			ahead := e.predicted("c").Status().Ahead
			wantSame(t, []any{ahead["state"], ahead["note"]}, []any{test.state, test.note})
		})
	}
}

func TestALocalSuggestionIsWorkedOnOnlyWhenAllowed(t *testing.T) {
	const sequence = "ahead = \"draft\"\n[sequences]\nwhy = \"" + aheadPrompt + "\"\n"
	t.Run("once asked for, and not on opening", func(t *testing.T) {
		e := startAhead(t, sequence, modeltest.Hang())
		d := e.Box("c", aheadTurns...)
		e.Next("predict/prediction")
		wantSame(t, d.Status().Ahead["state"], "idle")
		wantGhost(t, d, aheadPrompt)
		wantSame(t, d.Status().Ahead["state"], "drafting")
	})
	for note, forbid := range map[string]func(*testing.T, *lsptest.Document){
		"incognito": func(_ *testing.T, d *lsptest.Document) { d.Converse("c", aheadTurns, object{"incognito": true}) },
		"No language model": func(t *testing.T, d *lsptest.Document) {
			t.Setenv("PREDICT_LSP_MODEL", "")
			d.Converse("c", aheadTurns)
		},
		"cap of 0 requests": func(t *testing.T, d *lsptest.Document) {
			t.Setenv("PREDICT_LSP_DAILY_REQUESTS", "0")
			d.Converse("c", aheadTurns)
		},
	} {
		t.Run(note, func(t *testing.T) {
			e := startAhead(t, sequence, modeltest.Hang())
			d := e.Box("c", aheadTurns...)
			forbid(t, d)
			wantGhost(t, d, aheadPrompt)
			wantSame(t, d.Status().Ahead["state"], "idle")
			wantSaid(t, d.Status().Ahead["note"], note)
			wantSaid(t, e.command("draft", d, nil), note)
			e.Stop()
			wantSame(t, len(e.model.Requests()), 0)
		})
	}
}

func TestAnEditorsSettingsCannotRaiseAhead(t *testing.T) {
	e := startAhead(t, "", fixCart, finish)
	e.Notify("workspace/didChangeConfiguration", object{"settings": object{"ahead": "draft", "ahead_draft_from": 0}})
	d := e.predicted("c")
	wantSaid(t, e.command("draft", d, nil), "Drafting is off")
	wantSame(t, d.Status().Ahead, object(nil))
}

func TestWorkIsCancelled(t *testing.T) {
	for cause, cancel := range map[string]func(*aheadEditor, *lsptest.Document){
		"a new turn": func(_ *aheadEditor, d *lsptest.Document) {
			d.Converse("c", lsptest.Turns(aheadTurns[0].Content, aheadTurns[1].Content, "explain it first"))
		},
		"another conversation": func(_ *aheadEditor, d *lsptest.Document) { d.Converse("other", nil) },
		"typing another prompt": func(e *aheadEditor, d *lsptest.Document) {
			for _, harmless := range []string{"Fix the", "fix thx", aheadPrompt + " again, please ", "expl"} {
				d.Set(harmless)
				wantSame(e.t, d.Status().Ahead["state"], "drafting")
			}
			d.Type("ain ")
			wantSaid(e.t, d.Status().Ahead["note"], "another prompt")
		},
		"sending another prompt": func(e *aheadEditor, d *lsptest.Document) {
			e.MustCall("predict/handOver", object{"uri": d.URI, "prompt": "explain it first"}, nil)
		},
		"a dismissal": func(e *aheadEditor, d *lsptest.Document) {
			e.Notify("predict/feedback", object{"id": d.Items()[0].ID, "action": "dismissed"})
		},
		"incognito": func(e *aheadEditor, d *lsptest.Document) {
			e.Notify("predict/configure", object{"uri": d.URI, "incognito": true})
		},
		"switching off": func(e *aheadEditor, _ *lsptest.Document) {
			e.Notify("workspace/didChangeConfiguration", object{"settings": object{"enabled": false}})
		},
		"a job in another chat": func(e *aheadEditor, d *lsptest.Document) {
			wantSame(e.t, e.predicted("other").Status().Ahead["state"], "drafting")
			wantSaid(e.t, e.reach(d, "failed")["note"], "a newer job")
		},
		"closing":  func(_ *aheadEditor, d *lsptest.Document) { d.Close() },
		"shutdown": func(e *aheadEditor, _ *lsptest.Document) { e.MustCall("shutdown", nil, nil) },
	} {
		t.Run(cause, func(t *testing.T) {
			e := startAhead(t, draftsAhead, fixCart, modeltest.Hang())
			d := e.predicted("c")
			e.Until("the job has edited", func() bool { return len(e.jobRequests()) == 2 })
			cancel(e, d)
			e.Until("its request is dropped", func() bool {
				select {
				case <-e.jobRequests()[1].Ended:
					return true
				default:
					return false
				}
			})
			if e.command("applyDraft", d, nil) == nil || e.applied() != nil {
				t.Error("the draft was applied")
			}
		})
	}
}

func TestAStoppedDraftIsNeverOffered(t *testing.T) {
	run := func(command string) modeltest.Reply { return modeltest.Call("run", object{"command": command}) }
	for note, step := range map[string]modeltest.Reply{
		"cap of 40 tool calls": modeltest.Call("ls", object{}),
		"in one answer":        {Text: "I was", CutOff: true},
		"Drafting stopped":     modeltest.Error(400, "no"),
		`"git commit" is not`:  run("git commit -am wip"),
		`"git diff --output`:   run("git diff --output=cart.py"),
		`"find -exec" is not`:  run("find . -exec touch made {} +"),
		`"rg --pre" is not`:    run("rg --pre touch total"),
	} {
		t.Run(note, func(t *testing.T) {
			e := startAhead(t, draftsAhead, fixCart, step)
			d := e.predicted("c")
			wantSaid(t, e.reach(d, "failed")["note"], note)
			wantSaid(t, e.command("applyDraft", d, nil), "there is no draft")
			wantSaid(t, e.Call("predict/previewDraft", object{"uri": d.URI}, nil), "there is no draft")
			wantGhost(t, d, aheadPrompt)
			wantSame(t, d.Status().Ahead["state"], "failed") // and it is not tried again
			wantSame(t, e.stats().Drafts.Count, 1)
		})
	}
}

func TestNothingPrivateReachesTheModel(t *testing.T) {
	const private = "PRIVATE-CONTENT"
	outside := gittest.Folder(t, map[string]string{"outside.txt": private})
	far := filepath.Join(outside, "outside.txt")
	var steps []modeltest.Reply
	paths := []string{"../outside.txt", far, "link.txt", "linked/outside.txt", ".git/config", ".env", "build/out.txt", "hidden.md"}
	for _, path := range paths {
		steps = append(steps, modeltest.Call("read", object{"path": path}), modeltest.Call("grep", object{"pattern": ".", "path": path}),
			modeltest.Call("write", object{"path": path, "content": "x"}), modeltest.Call("run", object{"command": "cat '" + path + "'"}))
	}
	refused := len(steps)
	e := startAhead(t, draftsAhead, append(steps, modeltest.Call("grep", object{"pattern": "."}), finish)...)
	gittest.Link(t, e.root, "link.txt", far)
	gittest.Link(t, e.root, "linked", outside)
	for _, name := range []string{".env", "build/out.txt"} {
		e.save(name, private)
		e.Open(e.uri(name), private+" unsaved")
	}
	const hidden = "## User\n\nanother matter\n\n## Assistant\n\nGo on.\n\n## User\n\n" + private
	e.save("hidden.md", hidden)
	e.Open(e.uri("hidden.md"), hidden)
	e.Notify("predict/configure", object{"uri": e.uri("hidden.md"), "incognito": true})

	wantSame(t, e.reach(e.predicted("c"), "drafted")["label"], "draft: a reply, no edits")
	last := e.jobRequests()[len(e.jobRequests())-1].Text()
	wantSame(t, strings.Count(last, " is refused: "), refused)
	wantSaid(t, last, "total = a - b")
	for _, request := range e.model.Requests() {
		if strings.Contains(request.Body, private) {
			t.Fatalf("the model was sent:\n%s", request.Text())
		}
	}
}

func TestWorkStaysInTheOpenedPartOfARepository(t *testing.T) {
	e := startAhead(t, readsAhead, modeltest.Call("grep", object{"pattern": "."}), modeltest.Text("cart.py", "page.ts"))
	e.save("web/page.ts", "inside\n")
	d := e.Box("c")
	d.Converse("c", aheadTurns, object{"root": e.uri("web")})
	wantSame(t, e.reach(d, "ready")["files"], []any{"page.ts"})
	if told := e.jobRequests()[1]; told.Messages[3].Content != "page.ts:1:inside" || strings.Contains(told.Text(), "tax.py") {
		t.Errorf("the model was told:\n%s", told.Text())
	}
}
