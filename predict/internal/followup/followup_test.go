package followup

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/nextstep"
)

func textsOf(items []Item) (texts []string) {
	for _, item := range items {
		texts = append(texts, item.Text)
	}
	return texts
}

func listedOffline(turns []chat.Turn, changed ...string) []string {
	m := nextstep.Moment{Turns: turns, Reading: reply.Last(turns), Repo: files.Repo{Present: true, Dirty: len(changed)}}
	for _, path := range changed {
		m.Changes = append(m.Changes, files.Change{Path: path, Status: "modified"})
	}
	made := offline{Guesses: nextstep.New().Guesses(m), Turns: turns, Reading: m.Reading, Changes: m.Changes, Language: nextstep.LanguageOf(turns)}
	items, _ := vetter{guard: guard.New(guard.Scene{Turns: turns, Reading: m.Reading, Known: func(string) bool { return true }})}.followUps(nil, made.items())
	return textsOf(items)
}

func after(prompt, answer string) []chat.Turn {
	return []chat.Turn{{Role: chat.User, Content: prompt}, {Role: chat.Assistant, Content: answer}}
}

func TestTheListOpensWithWhatTheReplyNames(t *testing.T) {
	for answer, want := range map[string][]string{
		"It works. Want me to document the new flag?":                               {"Document the new flag"},
		"It works. Shall I rebase it?":                                              {"Go ahead and rebase it"},
		"A) Poll the queue\nB) Use a webhook (recommended)\n\nWhich do you prefer?": {"Go with option B: Use a webhook", "Go with option A: Poll the queue"},
		"The build fails with a missing header.": {
			"Find the cause and fix it: The build fails with a missing header", "Explain why this happens before changing anything: The build fails with a missing header",
		},
		"Next steps:\n1. Add an index on the dates": {"Add an index on the dates"},
	} {
		if got := listedOffline(after("speed up the search", answer)); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Errorf("after %q: got %q, want %q first", answer, got, want)
		}
	}
}

func TestAPlainExplanationHasNoFiller(t *testing.T) {
	answer := "## How it works\n\nThe scheduler keeps one queue for each processor, and `stealWork` moves jobs between them.\n\n## Why\n\nIt avoids one shared lock."
	if got := listedOffline(after("how does the scheduler balance its load", answer)); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestEditsInviteChoresThatAreNotDone(t *testing.T) {
	got := listedOffline(after("cap the retries", "I changed the limit, and the tests pass."), "retry.go")
	if !slices.Contains(got, "Commit the changes to retry.go") || slices.ContainsFunc(got, func(s string) bool { return strings.HasPrefix(s, "Run") }) {
		t.Errorf("got %q", got)
	}
}

func TestAChatFileIsNotTheWork(t *testing.T) {
	chats := []string{"chat.md", "notes/design.chat.md", ".aider.chat.history.md", ".specstory/history/one.md"}
	if got := listedOffline(nil, chats...); len(got) > 0 {
		t.Errorf("got %q", got)
	}
	if got := listedOffline(nil, append(chats, "chat.go")...); len(got) == 0 || got[0] != "Finish the uncommitted work in chat.go" {
		t.Errorf("got %q", got)
	}
}

func TestEveryLanguageThatAnswersHasEveryPhrase(t *testing.T) {
	for _, language := range text.Languages() {
		if language.Get("say.yes") == "" {
			continue
		}
		for _, phrase := range strings.Fields("resume option choose compare fix why address todo gap commit pull_request run_tests test_change bugs document check_document finish") {
			if title, prompt, _ := strings.Cut(language.Get("followup."+phrase), "|"); title == "" || !strings.Contains(prompt, "{x}") {
				t.Errorf("%s: followup.%s is %q and %q", language.Tag, phrase, title, prompt)
			}
		}
	}
}

func TestParseReadsWhatItCan(t *testing.T) {
	for answer, want := range map[string][]string{
		"Here you go:\n```json\n" + `{"followUps": [{"prompt": "b", "priority": "low"}, {"text": "a", "priority": 1}]}` + "\n```": {"a", "b"},
		`["a", {"text": "b"}, 7]`:              {"a", "b"},
		`{"follow_ups": ["a", {"text": "cut o`: {"a"},
		"No JSON at all.":                      nil,
	} {
		if diff := cmp.Diff(want, textsOf(parse(answer).FollowUps)); diff != "" {
			t.Errorf("%s: %s", answer, diff)
		}
	}
}

func TestOnlyCommandsThatExistAreKept(t *testing.T) {
	commands := FindCommands([]string{"@docs"}, fstest.MapFS{".claude/commands/audit.md": {}, ".agents/skills/brew/SKILL.md": {}}, "codex")
	for proposed, want := range map[string]string{
		"/AUDIT the rules": "/audit the rules", "/brew the tea": "$brew the tea", "/made-up the rest": "the rest", "@docs how to page": "@docs how to page",
	} {
		if got := commands.check(Item{Text: proposed}).Text; got != want {
			t.Errorf("%q became %q, want %q", proposed, got, want)
		}
	}
}

func TestAGenericPromptNamesNothing(t *testing.T) {
	for prompt, want := range map[string]bool{"Review the code for issues": true, "コードをレビューしてください": true, "review the retry loop": false} {
		if isGeneric(prompt) != want {
			t.Errorf("isGeneric(%q) is not %t", prompt, want)
		}
	}
}

func TestFilterWantsEveryWord(t *testing.T) {
	items := []Item{{Text: "add a test for paging"}, {Text: "document paging"}, {Text: "test the login"}}
	if diff := cmp.Diff([]string{"add a test for paging"}, textsOf(filtered(items, "pag test"))); diff != "" {
		t.Error(diff)
	}
}

func TestAFreshStarterAboutAChangedFileComesFirst(t *testing.T) {
	now := time.Now()
	pool := []pooled{{Value: Item{Text: "old"}, Time: now.Add(-2 * freshFor)}, {Value: Item{Text: "fresh"}, Time: now}, {Value: Item{Text: "finish retry.go"}, Time: now}}
	if got := ranked(pool, []files.Change{{Path: "net/retry.go"}}, now); got[0].Value.Text != "finish retry.go" || got[2].Value.Text != "old" {
		t.Errorf("got %v", got)
	}
}
