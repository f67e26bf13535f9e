package local

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

func TestAHabitIsFinished(t *testing.T) {
	m := taught(candidate.Prompt{}, "run the tests with the race detector", "テストを実行してからコミットして", "运行所有测试然后提交")
	for typed, want := range map[string]string{
		"run":       "run the tests with the race detector",
		"Run the t": "Run the tests with the race detector",
		"テスト":       "テストを実行してからコミットして",
		"运行":        "运行所有测试然后提交",
	} {
		wantFirst(t, m, Scene{}, typed, want)
	}
}

func TestAWordOfTheReplyIsFinished(t *testing.T) {
	scene := Scene{Turns: exchange("why is it slow", "The time goes to `reconcileLedger`, because reconcileLedger sorts twice.")}
	wantFirst(t, New(), scene, "speed up recon", "speed up reconcileLedger")
}

func TestAChangedFileIsNamedWhole(t *testing.T) {
	scene := Scene{Turns: exchange("go on", "OK."), Paths: []string{"billing/invoice.go"}, Names: []string{"roundTotal"}}
	for typed, want := range map[string]string{
		"look at bill":        "look at billing/invoice.go",
		"what about billing/": "what about billing/invoice.go",
		"see billing/inv":     "see billing/invoice.go",
		"explain invo":        "explain invoice.go",
		"explain @b":          "explain @billing/invoice.go",
		"explain #file:":      "explain #file:billing/invoice.go",
		"add tests for":       "add tests for billing/invoice.go",
		"inline roundT":       "inline roundTotal",
		"@billing/i":          "@billing/invoice.go",
		"これを見て billing/i":     "これを見て billing/invoice.go",
	} {
		wantFirst(t, New(), scene, typed, want)
	}
	scene.Ungrounded, scene.Names = true, nil
	wantNever(t, New(), scene, "see billing/invoice.go", "invoice.go")
}

func TestALongPromptComesInStretches(t *testing.T) {
	prompt := strings.TrimSpace(strings.Repeat("check every migration against the schema, ", 6)) + " then stop"
	m, typed, tabs := taught(candidate.Prompt{}, prompt), "check every", 0
	for ; typed != prompt; tabs++ {
		got := offered(m, Scene{}, typed)
		if len(got) == 0 || !strings.HasPrefix(prompt+" ", strings.TrimSuffix(got[0], ",")) || len(got[0])-len(typed) > candidate.LongestGhost {
			t.Fatalf("after %q: got %q", typed, got)
		}
		typed = got[0]
	}
	if tabs != 2 {
		t.Errorf("it took %d Tabs, want 2", tabs)
	}
}

func TestAProjectsPromptsStayInIt(t *testing.T) {
	const particular = "deploy zephyrine from infra/zephyrine.tf"
	m := taught(candidate.Prompt{Project: "/a"}, particular, "commit and push")
	wantFirst(t, m, Scene{Project: "/a"}, "deploy", particular)
	wantNever(t, m, Scene{Project: "/b"}, particular, "zephyrine")
	wantFirst(t, m, Scene{Project: "/b"}, "commit a", "commit and push")
}

func TestCommandsStayWithTheirChatTool(t *testing.T) {
	m := taught(candidate.Prompt{Host: "claude-code"}, "/review the branch")
	wantFirst(t, m, Scene{Host: "claude-code"}, "/re", "/review the branch")
	wantNever(t, m, Scene{Host: "codex"}, "/review the branch", "/review")
}

func TestAPasteIsNotLearnt(t *testing.T) {
	paste := "quarterly figures " + strings.Repeat("0 ", candidate.LongestTyped)
	if m := taught(candidate.Prompt{}, paste); m.Len() != 0 {
		t.Errorf("%d prompts were learnt", m.Len())
	}
}

func TestEveryCandidateIsOneWholeLineThatKeepsTheTypedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := strings.Fields("fix Fix the tests İstanbul straße don't café cafe\u0301 👍🏽 👨‍👩‍👧 🇯🇵 テスト 修正して 测试 a/b.go /plan @x , . 12")
	parts = append(parts, "\n", "\t", "\x1b[31m", "\xff", "\u2028")
	anyText := func() (s string) {
		for range 1 + random.IntN(8) {
			s += parts[random.IntN(len(parts))] + " "[:min(random.IntN(4), 1)]
		}
		return s
	}
	m, found := New(), 0
	for range 150 {
		prompt := anyText()
		view := NewView(nil, Scene{Turns: exchange(anyText(), anyText()), Paths: []string{"a/b.go"}})
		for at := range prompt {
			for _, c := range m.Continue(view, prompt[:at], Eager, candidate.Outlook{}) {
				found++
				ghost, keeps := strings.CutPrefix(c.Text, prompt[:at])
				if !keeps || ghost == "" || !utf8.ValidString(ghost) || strings.ContainsFunc(ghost, breaksLine) ||
					text.LastRune(ghost) == '\u200d' || !(c.P >= 0 && c.P <= 1) {
					t.Fatalf("after %q: %+v", prompt[:at], c)
				}
			}
		}
		m.Learn(candidate.Prompt{Text: prompt})
	}
	if found == 0 {
		t.Fatal("nothing was ever offered")
	}
}

func TestTheProjectsWordsAreKnownOnTheFirstDay(t *testing.T) {
	scene := Scene{Turns: exchange("go on", "OK."), Vocabulary: candidate.Vocabulary{
		Commands: []string{"/triage-inbox", "$write-notes"},
		Branches: []string{"main", "feature/refund-window"},
		Scripts:  []candidate.Script{{Name: "smoke-tests", Runners: []string{"make"}}, {Name: "test:browser", Runners: []string{"npm run"}}, {Name: "surefire", Runners: []string{"make"}}},
		Names:    []string{"SettleInvoice", "round_half_even"},
	}}
	for typed, want := range map[string]string{
		"/tr":                   "/triage-inbox",
		"then use $wr":          "then use $write-notes",
		"rebase on feature/r":   "rebase on feature/refund-window",
		"push origin/feature/r": "push origin/feature/refund-window",
		"go back to refund-w":   "go back to refund-window",
		"run make smo":          "run make smoke-tests",
		"try `npm run test:":    "try `npm run test:browser",
		"why does SettleI":      "why does SettleInvoice",
		"inline money.round_":   "inline money.round_half_even",
		"这个SettleI":             "这个SettleInvoice",
	} {
		wantFirst(t, New(), scene, typed, want)
	}
	if got := offered(New(), scene, "make s"); len(got) > 0 && got[0] != "make sure" && !strings.HasPrefix(got[0], "make sure ") {
		t.Errorf("a script took the place of an everyday word: %q", got)
	}
}

func TestATypoDoesNotLoseTheRestOfAPrompt(t *testing.T) {
	m := New()
	m.Learn(candidate.Prompt{Text: "rebuild the staging index and compare its size with yesterday's"})
	for _, start := range []string{"rebiuld the", "erbuild the", "ebuild the", "webuild the", "rebuilld the", "rebuild hte", "rebuildthe", "reb uild the"} {
		wantFirst(t, m, Scene{}, start+" stag", start+" staging index and compare its size with yesterday's")
	}
	wantFirst(t, m, Scene{}, "rebiuld hte staging index a", "rebiuld hte staging index and compare its size with yesterday's")
	if got := offered(m, Scene{}, "rebuild our s"); slices.ContainsFunc(got, func(text string) bool { return strings.Contains(text, "compare") }) {
		t.Errorf("another word was taken for a typo: %q", got)
	}
}
