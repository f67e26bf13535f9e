package digest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

func user(text string) chat.Turn { return chat.Turn{Role: chat.User, Content: text} }
func said(text string) chat.Turn { return chat.Turn{Role: chat.Assistant, Content: text} }

func TestOf(t *testing.T) {
	edit := said("## Summary\nLet me look. I **fixed** the parser.\n```go\n// TODO: not prose\n```\n" +
		"- One test still fails on Windows.\n- [ ] update the docs\n\nShall I commit?")
	edit.Files, edit.Todos = []string{`C:\app\parser.go`}, []string{"update the docs"}
	failed := said("")
	failed.Status = chat.Failed
	got := Of([]chat.Turn{
		said("Hello."),
		user("It crashes on empty input. Can you please fix the parser."), edit,
		user(strings.Repeat("stack trace\n", 100)), failed,
		user("/model"),
		user("请修复测试。"), said("我看了一下。已修复测试。文档还没更新。"),
	})
	want := []candidate.Digest{
		{
			Prompt: "It crashes on empty input. Can you please fix the parser.",
			Goal:   "fix the parser",
			Result: "I fixed the parser. Edited parser.go.",
			Gaps:   []string{"update the docs", "One test still fails on Windows.", "Shall I commit?"},
		},
		{Prompt: Pasted, Result: "(failed)"},
		{Prompt: "/model", Goal: "/model"},
		{Prompt: "请修复测试。", Goal: "修复测试", Result: "已修复测试。", Gaps: []string{"文档还没更新。"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheLastExchangesAreDigested(t *testing.T) {
	var turns []chat.Turn
	for i := range 25 {
		turns = append(turns, user(fmt.Sprint("step ", i)), said("Done."))
	}
	got := Of(turns)
	if len(got) != Kept || got[0].Prompt != "step 15" || got[Kept-1].Prompt != "step 24" {
		t.Errorf("got %v", got)
	}
}

func TestALongReplyKeepsItsEnd(t *testing.T) {
	got := Of([]chat.Turn{user("go"), said(strings.Repeat("Some words here.\n", 5000) + "Merge it?")})
	if diff := cmp.Diff([]string{"Merge it?"}, got[0].Gaps); diff != "" {
		t.Error(diff)
	}
}
