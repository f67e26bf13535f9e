package lsp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/uri"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

const (
	aheadPrompt = "fix the total and run the tests"
	aheadChat   = "## User\n\nwhy is the cart wrong?\n\n## Assistant\n\nThe total subtracts.\n\n## User\n\n"
	cartText    = "// 🛒 Cart\n\n\n\n\ntotal = a - b\n"
	fixedCart   = "// 🛒 Cart\n\n\n\n\ntotal = a + b\n"

	// Three samples that agree give 0.75.
	readsAhead  = "ahead = \"read\"\n"
	draftsAhead = "ahead = \"draft\"\nahead_draft_from = 0.75\n"
)

var (
	aheadTurns = lsptest.Turns("why is the cart wrong?", "The total subtracts.")
	fixCart    = modeltest.Call("edit", object{"path": "cart.py", "old": "a - b", "new": "a + b"})
	addNews    = modeltest.Call("write", object{"path": "docs/news.md", "content": "Totals add up.\n"})
	finish     = modeltest.Text("The total now adds.")
)

// An aheadEditor has a repository with staged, unstaged and untracked changes open. It applies workspace edits to texts of
// its own, so whatever a test does, the repository must be byte for byte the same when the server has stopped.
type aheadEditor struct {
	*lsptest.Client
	t     *testing.T
	root  string
	model *modeltest.Server

	mu       sync.Mutex
	edits    []workspaceEdit
	refusal  string
	contents map[string]string // of the repository, as it must stay
}

type workspaceEdit struct {
	DocumentChanges []struct {
		Kind, URI    string
		TextDocument struct {
			URI     string
			Version *int
		}
		Edits []struct {
			Range   lsptest.Range
			NewText string
		}
	}
}

// startAhead has the model predict aheadPrompt, and give each job the steps in order, the last one for ever.
func startAhead(t *testing.T, config string, steps ...modeltest.Reply) *aheadEditor {
	t.Helper()
	e := &aheadEditor{t: t}
	lsptest.Home(t)
	lsptest.Configure(t, "samples = 3\n"+config) // whose agreement gives exactly 0.75
	e.model = lsptest.Model(t)
	e.model.Handle(func(r modeltest.Request) modeltest.Reply {
		if !isJob(r) {
			return modeltest.Text(aheadPrompt)
		}
		return steps[min((len(r.Messages)-2)/2, len(steps)-1)]
	})
	e.root = gittest.Repo(t, map[string]string{"cart.py": cartText, "tax.py": "rate = 19\n", ".gitignore": "build/\n"})
	gittest.Write(t, e.root, "tax.py", "rate = 20\n")
	gittest.Git(t, e.root, "add", ".")
	e.save("tax.py", "rate = 21\n")
	e.save("my notes.txt", "untracked\n")
	t.Cleanup(func() {
		if diff := cmp.Diff(e.contents, gittest.Contents(t, e.root)); diff != "" {
			t.Errorf("the repository changed:\n%s", diff)
		}
		if left := e.worktrees(); len(left) > 0 {
			t.Errorf("worktrees were left: %q", left)
		}
	})
	e.Client = lsptest.Start(t, e.root)
	e.Handle("workspace/applyEdit", func(raw json.RawMessage) (any, *lsptest.Error) {
		var params struct{ Edit workspaceEdit }
		if err := json.Unmarshal(raw, &params); err != nil {
			t.Error(err)
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.refusal != "" {
			return object{"applied": false, "failureReason": e.refusal}, nil
		}
		e.edits = append(e.edits, params.Edit)
		return object{"applied": true}, nil
	})
	return e
}

func isJob(r modeltest.Request) bool { return strings.Contains(r.Body, `"tools":`) }

func (e *aheadEditor) jobRequests() []modeltest.Request {
	return slices.DeleteFunc(e.model.Requests(), func(r modeltest.Request) bool { return !isJob(r) })
}

func (e *aheadEditor) worktrees() []string {
	cache, _ := os.UserCacheDir()
	found, _ := filepath.Glob(filepath.Join(cache, "predict-lsp", "worktrees", "*"))
	return found
}

// save writes a file as the person would.
func (e *aheadEditor) save(name, text string) {
	gittest.Write(e.t, e.root, name, text)
	e.contents = gittest.Contents(e.t, e.root)
}

func (e *aheadEditor) uri(name string) string { return lsptest.URI(filepath.Join(e.root, name)) }

// predicted opens an input box and asks for its suggestion, which lets work start.
func (e *aheadEditor) predicted(id string) *lsptest.Document {
	e.t.Helper()
	d := e.Box(id, aheadTurns...)
	wantGhost(e.t, d, aheadPrompt)
	return d
}

// reach waits for the work on a document to come to a state.
func (e *aheadEditor) reach(d *lsptest.Document, state string) (ahead object) {
	e.t.Helper()
	e.Until("the work ahead is "+state, func() bool {
		if ahead = d.Status().Ahead; ahead["state"] == "failed" && state != "failed" {
			e.t.Fatalf("the work ahead failed: %v", ahead)
		}
		return ahead["state"] == state
	})
	return ahead
}

func (e *aheadEditor) command(name string, d *lsptest.Document, result any) *lsptest.Error {
	e.t.Helper()
	return e.Call("workspace/executeCommand", object{"command": "predict-lsp." + name, "arguments": []string{d.URI}}, result)
}

func (e *aheadEditor) refuseEdits(reason string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refusal = reason
}

// applied returns the texts, by URI, that came of the one workspace edit since the last call; or nil if there was none.
func (e *aheadEditor) applied(open ...*lsptest.Document) map[string]string {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.edits) == 0 {
		return nil
	} else if len(e.edits) > 1 {
		e.t.Fatalf("%d workspace edits, want one", len(e.edits))
	}
	texts := map[string]string{}
	for _, change := range e.edits[0].DocumentChanges {
		if change.Kind == "create" {
			texts[change.URI] = ""
			continue
		}
		id, version := change.TextDocument.URI, change.TextDocument.Version
		text, created := texts[id]
		if at := slices.IndexFunc(open, func(d *lsptest.Document) bool { return d.URI == id }); at >= 0 {
			if text = open[at].Text; version == nil || *version != open[at].Version {
				e.t.Errorf("the edit of %s does not name version %d", id, open[at].Version)
			}
		} else if saved, err := os.ReadFile(uri.URI(id).FsPath()); version != nil || created == (err == nil) {
			e.t.Fatalf("%s: version %v, created %t, %v", id, version, created, err)
		} else {
			text = strings.TrimPrefix(string(saved), "\ufeff")
		}
		for _, edit := range slices.Backward(change.Edits) {
			text = text[:byteAt(text, edit.Range.Start)] + edit.NewText + text[byteAt(text, edit.Range.End):]
		}
		texts[id] = text
	}
	e.edits = nil
	return texts
}

func byteAt(text string, at lsptest.Position) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
}

func wantSaid(t *testing.T, got any, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("got %q, want it to say %q", fmt.Sprint(got), part)
	}
}

func wantSame(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
