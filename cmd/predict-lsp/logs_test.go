package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
)

func TestALogThatYieldsNoTurnsIsReported(t *testing.T) {
	home := lsptest.Home(t)
	saveFile(t, filepath.Join(home, ".claude", "projects", "p", "a.jsonl"), claudeLog(home, "a", "run the tests"))
	saveFile(t, filepath.Join(home, ".qwen", "projects", "p", "chats", "later.jsonl"), `{"of":"a later release"}`+"\n")
	known := saveFile(t, filepath.Join(home, ".gemini", "tmp", "p", "chats", "session-b.jsonl"), `{"sessionId":"b","projectHash":"h"}`+"\n")
	succeed(t, []string{"import"}, "later.jsonl: no turns were found", "session-b.jsonl: no turns were found", "Found no turns in 2 logs.")
	for _, args := range [][]string{{"eval"}, {"transcript", known}} {
		if _, stderr, err := invoke(t, "", args...); err != nil || !strings.Contains(stderr, "session-b.jsonl: no turns were found") {
			t.Errorf("%q said %q, %v", args, stderr, err)
		}
	}
}

func TestTheCopiesInCodexForksCountOnce(t *testing.T) {
	// Each fork copies all that came before, under the time at which it was made.
	rollout := func(fork int) (log string) {
		for id := fork; id >= 0; id-- {
			parent := ""
			if id > 0 {
				parent = fmt.Sprint("t", id-1)
			}
			log += fmt.Sprintf(`{"timestamp":"2026-03-01T1%d:00:00.001Z","type":"session_meta","payload":{"id":"t%d","forked_from_id":%q}}`+"\n", fork, id, parent)
		}
		for step := range fork + 1 {
			at := fmt.Sprintf("2026-03-01T1%d:00:00.00%dZ", fork, step+2)
			if step == fork {
				at = fmt.Sprintf("2026-03-01T1%d:30:00.001Z", fork)
			}
			for _, kind := range []string{"user_message", "agent_message"} {
				log += fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":%q,"message":"go on"}}`+"\n", at, kind)
			}
		}
		return log
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {2}} {
		home := lsptest.Home(t)
		for _, fork := range order {
			succeed(t, []string{"import", saveFile(t, filepath.Join(home, "logs", fmt.Sprint(fork, ".jsonl")), rollout(fork))})
		}
		succeed(t, []string{"stats", "--json"}, `"prompts":3`)
		if len(order) == 3 {
			succeed(t, []string{"eval", "--json", filepath.Join(home, "logs")}, `"prompts":3`)
		}
	}
}
