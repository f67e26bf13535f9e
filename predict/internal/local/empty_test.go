package local

import (
	"fmt"
	"slices"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

func TestAFreshInstallAnswersTheReply(t *testing.T) {
	for reply, want := range map[string]string{
		"The parser is in place. Would you like me to add tests for it?":                                 "yes",
		"Is the staging database the one you meant?":                                                     "yes",
		"I can store it two ways. Should I use Redis or Postgres?":                                       "use Redis",
		"There are two ways:\n1. Cache the result\n2. Add an index\nWhich do you prefer?":                "option 1",
		"I ran the suite and 3 tests fail in the parser package.":                                        "fix the failing tests",
		"The build failed with exit status 1.":                                                           "fix it",
		"I updated the handler to return 404.":                                                           "run the tests",
		"パーサーを確認しました。テストを追加しましょうか？":                                                                      "はい、お願いします",
		"我已经看过解析器了。需要我添加测试吗？":                                                                            "好的，请继续",
		"Eu li o arquivo e a função não está correta. Você quer que eu escreva os testes para o parser?": "sim",
	} {
		wantFirst(t, New(), Scene{Turns: exchange("…", reply)}, "", want)
	}
}

func TestAFreshInstallIsSilentAfterAPlainAnswer(t *testing.T) {
	scene := Scene{Turns: exchange("what is a goroutine", "A goroutine is a lightweight thread that the Go runtime schedules.")}
	if got := offered(New(), scene, ""); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestTheEditedFileChangesTheGuess(t *testing.T) {
	for _, path := range []string{"billing/invoice.go", "auth/session.py"} {
		wantFirst(t, New(), Scene{Turns: exchange("tidy it", "I updated it."), Paths: []string{path}}, "", "add tests for "+path)
	}
}

func TestWhatFollowedTheSameKindOfReplyComesFirst(t *testing.T) {
	habits := [][2]string{{"I updated the handler.", "lint and commit"}, {"Shall I go on with the next part?", "sure, go on"}}
	m := New()
	var turns []chat.Turn
	for i := range 12 {
		habit := habits[i%3%2]
		turns = append(turns, exchange(fmt.Sprint("now do part ", i), habit[0], habit[1], "OK.")...)
	}
	for i := 0; i < len(turns); i += 2 {
		m.Learn(candidate.Prompt{Text: turns[i].Content, Cue: CueOf(turns[:i])})
	}
	for _, habit := range habits {
		wantFirst(t, m, Scene{Turns: exchange("something new", habit[0])}, "", habit[1])
	}
}

func TestTheEmptyPromptNeverEndsTheConversationOrOnlyOpensAPrompt(t *testing.T) {
	unwanted := []string{"/clear", "/exit", "/quit", "/new", "/cl", "exit", "can you", "please"}
	view := NewView(nil, Scene{Turns: exchange("go", "Done. Type `/clear` to start again.")})
	guesses := taught(candidate.Prompt{}, append(unwanted, "/review")...).Guesses(view, 1000)
	if !slices.ContainsFunc(guesses, func(c candidate.Candidate) bool { return c.Text == "/review" }) {
		t.Error("a harmless command is missing")
	}
	for _, c := range guesses {
		if slices.Contains(unwanted, Fold(c.Text)) {
			t.Errorf("%q was offered", c.Text)
		}
	}
}

func TestACueSurvivesTheStore(t *testing.T) {
	turns := exchange("go", "Two tests fail. Want me to fix them?")
	if want, got := readCue(turns), parseCue(CueOf(turns)+" from-a-later-release"); got != want || !got.is(failure) || !got.is(offer) {
		t.Errorf("got %+v, want %+v with a failure and an offer", got, want)
	}
}
