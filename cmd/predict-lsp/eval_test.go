package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/predict/replay"
)

// pastChat is a fresh install, and a log of these prompts.
func pastChat(t *testing.T, prompts ...string) string {
	home := lsptest.Home(t)
	return saveFile(t, filepath.Join(home, "past.jsonl"), claudeLog(home, "past", prompts...))
}

func evalReport(t *testing.T, args ...string) (report replay.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, append([]string{"eval", "--json"}, args...))), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestEvalLeavesTheStoreAlone(t *testing.T) {
	log := pastChat(t, "polish the basket", "polish the basket", "polish the basket")
	succeed(t, []string{"eval", log}, "Replayed 3 prompts in 1 conversation, with grounding on.", "shell history", "hit at 5", "Calibration error", "#")
	if storedBytes(t) != "" {
		t.Error("eval created a store")
	}
	fresh := evalReport(t, log)
	succeed(t, []string{"import", log})
	before := storedBytes(t)
	if again := evalReport(t, log); again.Keystrokes != fresh.Keystrokes || storedBytes(t) != before {
		t.Errorf("with the log imported, eval changed the store or saved %+v in place of %+v", again.Keystrokes, fresh.Keystrokes)
	}
	t.Setenv("PREDICT_LSP_INCOGNITO", "true")
	if private := evalReport(t, log); private.Keystrokes != fresh.Keystrokes {
		t.Errorf("incognito saved %+v in place of %+v", private.Keystrokes, fresh.Keystrokes)
	}
	refuse(t, []string{"eval", "--fit", log}, "incognito")
}

func TestEvalRefusesWhatItCannotReplay(t *testing.T) {
	home := lsptest.Home(t)
	refuse(t, []string{"eval"}, "found no logs")
	refuse(t, []string{"eval", home}, "no typed prompt")
	refuse(t, []string{"eval", filepath.Join(home, "missing.md")}, "missing.md")
	refuse(t, []string{"eval", saveFile(t, filepath.Join(home, "notes.md"), "# Notes\n")}, "notes.md: not a chat")
	refuse(t, []string{"eval", "--read-ahead", home}, "needs a model")
}

func TestEvalWithoutGrounding(t *testing.T) {
	log := saveFile(t, filepath.Join(lsptest.Home(t), "past.jsonl"), `{"role":"user","content":"add a basket"}
{"role":"assistant","content":"Done.","files":["shop/wicker_basket.go"]}
{"role":"user","content":"explain shop/wicker_basket.go"}
`)
	on, off := evalReport(t, log), evalReport(t, "--no-grounding", log)
	if !on.Grounding || off.Grounding || on.Keystrokes.Engine.Saved.Count <= off.Keystrokes.Engine.Saved.Count {
		t.Errorf("grounding saved %+v, and no grounding %+v", on.Keystrokes.Engine.Saved, off.Keystrokes.Engine.Saved)
	}
}

func TestEvalAsksBeforeItSends(t *testing.T) {
	log := pastChat(t, "add a basket", "run the tests", "commit this")
	server := lsptest.Model(t, modeltest.Text("run the tests"))
	t.Setenv("PREDICT_LSP_SAMPLES", "3")
	for _, answer := range []string{"", "\n", "no\n", "yesterday\n"} {
		_, stderr, err := invoke(t, answer, "eval", log)
		if err == nil || !strings.Contains(stderr, "test-model at 127.0.0.1") || !strings.Contains(stderr, "2 past turns, in about 6 requests") {
			t.Errorf("the answer %q gave the error %v after %q", answer, err, stderr)
		}
	}
	succeed(t, []string{"eval", "--no-model", log}, "no language model was asked")
	if n := len(server.Requests()); n > 0 {
		t.Fatalf("%d requests were sent without a yes", n)
	}
	if stdout, _, err := invoke(t, "Y\r\n", "eval", log); err != nil || !strings.Contains(stdout, "6 requests") {
		t.Errorf("a yes gave the error %v and %q", err, stdout)
	}
	if succeed(t, []string{"eval", "--yes", "--last", "1", log}, "3 requests"); len(server.Requests()) != 9 || storedBytes(t) != "" {
		t.Errorf("the model got %d requests, want 9, and no store", len(server.Requests()))
	}
}

func TestAFitChangesLaterProbabilities(t *testing.T) {
	log := pastChat(t, slices.Repeat([]string{"polish the basket"}, 30)...)
	probability := func(source string, args ...string) float64 {
		t.Helper()
		var answer prediction
		if err := json.Unmarshal([]byte(succeed(t, append([]string{"predict", "--json", log}, args...))), &answer); err != nil {
			t.Fatal(err)
		}
		for _, s := range answer.Suggestions {
			if s.Source == source {
				return s.P
			}
		}
		return 0
	}
	succeed(t, []string{"import", log})
	before := probability("local")
	if succeed(t, []string{"eval", "--fit", log}, "Saved a calibration"); probability("local") <= before {
		t.Errorf("a local guess that was always right went from p = %v to %v", before, probability("local"))
	}
	lsptest.Model(t, modeltest.Text("paint the fence"))
	before = probability("model")
	if succeed(t, []string{"eval", "--fit", "--yes", "--last", "10", log}); before == 0 || probability("model") >= before {
		t.Errorf("a model that was never right went from p = %v to %v", before, probability("model"))
	}
}

func TestLabelledPairsSetTheCut(t *testing.T) {
	log := pastChat(t, "add a basket", "describe the wicker basket module for new readers", "paint the basket of the garden shed blue")
	lsptest.Model(t, modeltest.Text("describe the basket briefly"))
	name := filepath.Join(filepath.Dir(log), "pairs.jsonl")
	before := evalReport(t, "--yes", "--pairs", name, log)
	refuse(t, []string{"eval", "--pairs", name, log}, "may hold your labels")
	refuse(t, []string{"eval", "--labels", name}, "both kinds")

	written, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	labelled := "\ufeff"
	for line := range strings.Lines(string(written)) {
		same := "false"
		if strings.Count(line, "describe") == 2 && strings.Contains(line, `"sent":"describe`) {
			same = "true"
		}
		labelled += strings.Replace(strings.TrimSpace(line), "null", same, 1) + "\r\n"
	}
	succeed(t, []string{"eval", "--labels", saveFile(t, name, labelled)}, "Saved the similarity cut")
	after := evalReport(t, "--yes", log)
	if after.Cut >= before.Cut || before.EmptyPrompt.HitAt1.Count != 0 || after.EmptyPrompt.HitAt1.Count != 1 {
		t.Errorf("the cut went from %v to %v, and hits from %+v to %+v, with the labels\n%s",
			before.Cut, after.Cut, before.EmptyPrompt.HitAt1, after.EmptyPrompt.HitAt1, labelled)
	}
	refuse(t, []string{"eval", "--labels", saveFile(t, name, labelled+`{"same":"maybe"}`)}, "is not like")
}

func TestEvalGoesOnWithoutAMissingTypingModel(t *testing.T) {
	log := pastChat(t, "polish the basket")
	t.Setenv("PREDICT_LSP_TYPING_MODEL", t.TempDir())
	if stdout, stderr, err := invoke(t, "", "eval", log); err != nil || !strings.Contains(stderr, "without the typing model") || strings.Contains(stdout, "typing model") {
		t.Errorf("got %v, %q and %q", err, stdout, stderr)
	}
}
