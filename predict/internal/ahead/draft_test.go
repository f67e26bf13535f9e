package ahead

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
)

func nothingUnsaved(string) (string, bool) { return "", false }

func TestDraftIsReplayedOnCurrentText(t *testing.T) {
	fix := strings.NewReplacer("return 0", "return 1").Replace
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	elsewhere := "// Added 🙂\n" + strings.Replace(mathGo, "return 2", "return 22", 1)
	mixed := strings.Replace(mathGo, "\n", "\r\n", 1)
	const conflict = "conflict"
	for name, test := range map[string]struct{ drafted, disk, unsaved, want string }{
		"unchanged":              {mathGo, mathGo, "", fix(mathGo)},
		"saved elsewhere":        {mathGo, elsewhere, "", fix(elsewhere)},
		"unsaved elsewhere":      {mathGo, mathGo, elsewhere, fix(elsewhere)},
		"saved on the line":      {mathGo, strings.Replace(mathGo, "0", "7", 1), "", conflict},
		"unsaved on the line":    {mathGo, mathGo, strings.Replace(mathGo, "0", "7", 1), conflict},
		"function removed":       {mathGo, "package app\n", "", conflict},
		"CRLF and a BOM":         {byteOrderMark + crlf(mathGo), byteOrderMark + crlf(mathGo), "", crlf(fix(mathGo))},
		"CRLF only in an editor": {mathGo, mathGo, crlf(elsewhere), crlf(fix(elsewhere))},
		"mixed line endings":     {mixed, mixed, "", fix(mixed)},
		"no final newline":       {"return 0", "return 0", "", "return 1"},
		"one that Neovim adds":   {"return 0", "return 0", "return 0\n", "return 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := gittest.Folder(t, map[string]string{"math.go": test.drafted})
			draft := prepare(t, scripted(fixOne, says("Done.")), jobIn(dir))
			gittest.Write(t, dir, "math.go", test.disk)
			untouched(t, dir)
			plan, err := draft.Fit(func(path string) (string, bool) {
				return test.unsaved, test.unsaved != "" && path == filepath.Join(dir, "math.go")
			})
			if test.want == conflict {
				if !errors.Is(err, errConflict) || !strings.HasPrefix(err.Error(), "math.go ") {
					t.Errorf("plan = %+v, %v", plan, err)
				}
			} else if err != nil || plan.Files[0].After != test.want || len(plan.Files[0].Edits) != 1 {
				t.Errorf("plan = %+v, %v", plan, err)
			}
		})
	}
}

func TestOneMisfitStopsTheWholeDraft(t *testing.T) {
	for name, meddle := range map[string]func(t *testing.T, dir string){
		"new file taken": func(t *testing.T, dir string) { gittest.Write(t, dir, "sub/new.go", "package other\n") },
		"file deleted":   func(_ *testing.T, dir string) { _ = os.Remove(filepath.Join(dir, "math.go")) },
		"folder linked":  func(t *testing.T, dir string) { gittest.Link(t, dir, "sub", gittest.Folder(t, nil)) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := gittest.Folder(t, map[string]string{"math.go": mathGo})
			draft := prepare(t, scripted(fixOne, calls("write", "path", "sub/new.go", "content", "package sub\n"), says("Done.")), jobIn(dir))
			meddle(t, dir)
			if plan, err := draft.Fit(nothingUnsaved); !errors.Is(err, errConflict) || plan.Files != nil {
				t.Errorf("plan = %+v, %v", plan, err)
			}
		})
	}
}

func TestPlanDescribesItself(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"math.go": mathGo})
	draft := prepare(t, scripted(fixOne, calls("write", "path", "new.go", "content", "package app\n"), says("Done.")), jobIn(dir))
	draft.Check.Verdict = Passed
	plan, err := draft.Fit(nothingUnsaved)
	const want = "math.go (+1 -1), new.go (+1 -0); tests pass"
	if err != nil || plan.Changes != want || plan.Files[0].Create || !plan.Files[1].Create {
		t.Fatalf("plan = %+v, %v", plan, err)
	}
	if plan, _ := draft.Fit(func(path string) (string, bool) { return mathGo + "// more\n", strings.HasSuffix(path, "math.go") }); strings.Contains(plan.Changes, "pass") {
		t.Error("the note vouches for text that was not checked")
	}

	apply := gittest.Command(t, dir, "apply")
	apply.Stdin = strings.NewReader(plan.Diff)
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("git cannot apply the diff: %s", out)
	}
	if plan, err := draft.Fit(nothingUnsaved); err != nil || len(plan.Files) > 0 {
		t.Errorf("once applied, the plan is %+v, %v", plan, err)
	}
}
