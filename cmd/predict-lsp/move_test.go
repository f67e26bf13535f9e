package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
)

func TestAnExportFindsItsProjectAtAnotherPath(t *testing.T) {
	lsptest.Home(t)
	old, elsewhere := gittest.Repo(t, map[string]string{"till.go": "package till\n"}), gittest.Folder(t, map[string]string{"Recipes/a": "", "other/a": ""})
	succeed(t, []string{"import", saveFile(t, filepath.Join(elsewhere, "a.jsonl"), claudeLog(old, "a", "count the till"))})
	succeed(t, []string{"import", saveFile(t, filepath.Join(elsewhere, "b.jsonl"), claudeLog(`C:\Users\ann\recipes`, "b", "scale the soup"))})
	export := saveFile(t, filepath.Join(elsewhere, "export.jsonl"), succeed(t, []string{"history", "--export"}))
	gittest.Git(t, elsewhere, "clone", old, "renamed")
	if err := os.RemoveAll(old); err != nil {
		t.Fatal(err)
	}

	lsptest.Home(t)
	succeed(t, []string{"import", export}, "2 new prompts")
	for folder, want := range map[string]string{"renamed": "count the till", "Recipes": "scale the soup", "other": ""} {
		got, _, err := invoke(t, "", "history", "--project", filepath.Join(elsewhere, folder))
		if err != nil || !strings.Contains(got, want) || strings.Count(got, "\n") != min(len(want), 1) {
			t.Errorf("in %s: %q, %v", folder, got, err)
		}
	}
	lsptest.Start(t, filepath.Join(elsewhere, "renamed")).Stop()
	succeed(t, []string{"history", "till"}, "renamed")
	succeed(t, []string{"import", export}, "0 new prompts")
}

func TestImportLeavesOutAnIncognitoProjectFromAnywhere(t *testing.T) {
	home := lsptest.Home(t)
	root := gittest.Folder(t, map[string]string{"sub/a": ""})
	t.Chdir(root)
	succeed(t, []string{"config", "set", "--project", "incognito", "true"})
	t.Chdir(home)
	log := saveFile(t, filepath.Join(home, "a.jsonl"), claudeLog(filepath.Join(root, "sub"), "a", "plan the party"))
	inside := saveFile(t, filepath.Join(root, "chat.jsonl"), `{"role":"user","content":"book the band"}`+"\n")
	succeed(t, []string{"import", log, inside}, "0 new prompts, 2 left out as incognito or off")

	model := lsptest.Model(t)
	for _, args := range [][]string{{"predict", log}, {"predict", inside}, {"eval", "--yes", log, inside}} {
		if _, _, _ = invoke(t, "", args...); len(model.Requests()) > 0 {
			t.Fatalf("%s sent %s", args, model.Requests()[0].Text())
		}
	}
}

func TestALogOfAPrivateTimeIsNotSentFromAnywhere(t *testing.T) {
	home, root := lsptest.Home(t), gittest.Folder(t, nil)
	t.Chdir(root)
	succeed(t, []string{"config", "set", "--project", "incognito", "true"})
	minute := time.Now().UTC().Format("2006-01-02T15:04:00Z") // stands for any time within it
	succeed(t, []string{"config", "set", "--project", "incognito", "false"})
	t.Chdir(home)
	model := lsptest.Model(t)
	for folder, sent := range map[string]bool{root: false, filepath.Join(home, "removed-worktree"): false, gittest.Folder(t, nil): true} {
		content := regexp.MustCompile(`2026-[^"]+`).ReplaceAllString(claudeLog(folder, "a", "plan the party", "book the band"), minute)
		log := saveFile(t, filepath.Join(home, "a.jsonl"), content)
		for _, args := range [][]string{{"predict", log}, {"eval", "--yes", log}} {
			before := len(model.Requests())
			if _, _, _ = invoke(t, "", args...); len(model.Requests()) > before != sent {
				t.Errorf("%s of a log in %s: sent should be %v", args[0], folder, sent)
			}
		}
	}
}

func TestEvalLeavesOutAChatThatWasMadeIncognito(t *testing.T) {
	home := lsptest.Home(t)
	c := lsptest.Start(t, home)
	d := c.Box("a")
	d.Converse("a", nil, lsptest.Object{"incognito": true})
	d.Status()
	c.Stop()
	model := lsptest.Model(t)
	for id, sent := range map[string]bool{"a": false, "b": true} {
		before, log := len(model.Requests()), saveFile(t, filepath.Join(home, "log.jsonl"), claudeLog(home, id, "plan the party", "book the band"))
		if _, _, _ = invoke(t, "", "eval", "--yes", log); len(model.Requests()) > before != sent {
			t.Errorf("chat %s: sent should be %v", id, sent)
		}
	}
}
