package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/internal/modeltest"
	"predict-lsp/predict/internal/candidate"
)

func clustersIn(t *testing.T, reply string) []Cluster {
	return predict(t, connect(t, modeltest.InMemory(t, modeltest.Text(reply)), oneSample)).Clusters
}

func textsIn(t *testing.T, reply string) (texts []string) {
	for _, c := range clustersIn(t, reply) {
		texts = append(texts, c.Text)
	}
	return texts
}

func TestCleaning(t *testing.T) {
	for reply, want := range map[string][]string{
		"<think>\nThey want tests.\n</think>\nadd tests":                  {"add tests"},
		"They want tests.\n</think>\n\nadd tests":                         {"add tests"},
		"hmm</think>add tests":                                            {"add tests"},
		"add tests\n<thinking>or maybe\nnot":                              {"add tests"},
		"<|channel|>analysis<|message|>x<|channel|>final<|message|>go on": {"go on"},
		"1. add tests\r\n2) \"commit it\"\r\n- `go vet`\r\n":              {"add tests", "commit it", "go vet"},
		"```text\nUser: “add tests”\n```":                                 {"add tests"},
		"**Suggestion 1:** 'don't stop'\nNext prompt: **push**":           {"don't stop", "push"},
		"1、「テストして」":                                                       {"テストして"},
		"```json\n[\"add tests\", \"push\"]\n```":                         {"add tests", "push"},
		"fix: handle empty input\nadd tests for *.go files\n*.md too":     {"fix: handle empty input", "add tests for *.go files", "*.md too"},
		"2\n1.5 is enough\n--verbose please\n`a` or `b`":                  {"2", "1.5 is enough", "--verbose please", "`a` or `b`"},
		"The user's next message is: push":                                {"push"},
		"```go\npackage main\n```\npush":                                  {"push"},
		"None.":                                                           nil,
		"":                                                                nil,
	} {
		got := textsIn(t, reply)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", reply, diff)
		}
	}
	guesses, dropped := guessesIn(Response{Text: "push\nAssistant: Done\nand then up", CutOff: true}, opening{})
	same(t, fmt.Sprint(guesses), "[{push 0}]")
	same(t, dropped, []candidate.Dropped{{Text: "Assistant: Done", Reason: "assistant-voice"}, {Text: "and then up", Reason: cutOff}})
}

func TestStatedProbabilities(t *testing.T) {
	for reply, want := range map[string]string{
		"0.6 | yes, add tests\n0.1 | push":                    "0.60 yes, add tests; 0.10 push",
		"0.1 | push\r\n0.6|2\r\n":                             "0.60 2; 0.10 push",
		"Here you go:\n1. 60% | push\n2. **0,2** | \"stop\"":  "0.60 push; 0.20 stop",
		"| p | message |\n|---|---|\n| .5 | cat a | sort |":   "0.50 cat a | sort",
		"```\n0.5 ｜ 提交\n```":                                  "0.50 提交",
		"`0.5 | push`":                                        "0.50 push",
		"0.5 | 1. yes 2. no":                                  "0.50 1. yes 2. no",
		"0.4: push\n(0.2) stop\n- 10% - wait":                 "0.40 push; 0.20 stop; 0.10 wait",
		"1. push | 0.4\n2. stop (0.2)":                        "0.40 push; 0.20 stop",
		"0.9 | push\n0.9 | stop":                              "0.50 push; 0.50 stop",
		"0 | push\n0.9 | NONE\n0.05 |":                        "0.01 push",
		"set the ratio to 0.5\n0.5 is enough\nls | head\n1 2": "0.00 set the ratio to 0.5; 0.00 0.5 is enough; 0.00 ls | head; 0.00 1 2",
	} {
		var got []string
		for _, c := range clustersIn(t, reply) {
			got = append(got, fmt.Sprintf("%.2f %s", c.Stated, c.Text))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestControlTokensNeverReachACandidate(t *testing.T) {
	for _, reply := range []string{
		"push it<|im_end|>\n<|im_start|>user\nthanks", "<|im_start|>assistant\npush it<|endoftext|>", "0.5 | push it <|eot_id|>",
		"<|start_header_id|>assistant<|end_header_id|>\n\npush it<|eot_id|>", "<s> push it</s>", "push it<｜end▁of▁sentence｜>",
		"<start_of_turn>model\npush it<end_of_turn>\n<eos>", "<|channel>thought\nhm<channel|>push it<turn|>", "push it[/INST]",
		"<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>push it<|return|>",
		"<|START_THINKING|>hm<|END_THINKING|><|START_RESPONSE|>push it<|END_RESPONSE|>", "push it[|endofturn|]",
		"<|im_start|>assistant\n<think>hm</think>push it", "push it\nstrip <|im_end|> from the output",
	} {
		if got := textsIn(t, reply); len(got) != 1 || got[0] != "push it" {
			t.Errorf("%q: got %q", reply, got)
		}
	}
	same(t, textsIn(t, "<|channel|>analysis<|message|>They want tests.<|end|>"), nil)
	same(t, textsIn(t, "use <b> and a || b in Vec<T>"), []string{"use <b> and a || b in Vec<T>"})
}

func TestUnmarkedThoughtsAreNotGuesses(t *testing.T) {
	const thoughts = "Okay, let's see. The user asked for a fix.\nMaybe tests?\n0.9 | a draft\nNo, wait.\n"
	same(t, textsIn(t, thoughts), nil)
	same(t, textsIn(t, thoughts+"\n0.5 | add tests\n0.1 | push\n"), []string{"add tests", "push"})
	same(t, textsIn(t, "ok, show the user list\nokay, let's see the diff"), []string{"ok, show the user list", "okay, let's see the diff"})

	for _, cut := range []string{thoughts, strings.Repeat("Der Benutzer möchte vielleicht Tests. ", 9) + "\nOder\nnicht"} {
		server := modeltest.InMemory(t, modeltest.Reply{Text: cut, CutOff: true}, modeltest.Text(thoughts+"0.5 | add tests"))
		round := predict(t, connect(t, server, oneSample))
		same(t, []any{round.Clusters, round.Mused, round.Usage.Requests}, []any{[]Cluster{{Text: "add tests", Votes: 1, Stated: 0.5}}, true, 2})
	}
}
