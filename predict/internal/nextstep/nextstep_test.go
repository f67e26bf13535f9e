package nextstep

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/internal/git"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
)

// talk makes turns that alternate, starting with the person's. A reply that starts with ✎ edited a file.
func talk(contents ...string) (turns []chat.Turn) {
	for i, content := range contents {
		turn := chat.Turn{Role: []chat.Role{chat.User, chat.Assistant}[i%2], Content: content}
		if rest, edited := strings.CutPrefix(content, "✎"); edited {
			turn.Content, turn.Files = rest, []string{"shelf.go"}
		}
		turns = append(turns, turn)
	}
	return turns
}

func moment(contents ...string) Moment {
	turns := talk(contents...)
	return Moment{Turns: turns, Reading: reply.Last(turns)}
}

// used gives the person a past in which they answered a reply with a prompt several times.
func (m Moment) used(answer, prompt string) Moment {
	const times = 6
	for i := range times {
		m.Past = append(m.Past, candidate.Past{Text: prompt, Cue: cue.Of(talk("x", answer)), Times: times},
			candidate.Past{Text: fmt.Sprint("now work out why part ", i, " is so slow to load"), Cue: cue.Of(talk("x", "It is in place.")), Times: 1})
	}
	return m
}

func (m Moment) in(refs git.Refs, dirty int) Moment {
	m.Repo = files.Repo{Present: true, Refs: refs, Dirty: dirty}
	return m
}

func textsOf(guesses []Guess) (texts []string) {
	for _, g := range guesses {
		texts = append(texts, g.Text)
	}
	return texts
}

func shown(m Moment) string {
	if guesses := New().Guesses(m); len(guesses) > 0 && Worth(guesses, guesses[0]) >= ShowFrom {
		return guesses[0].Text
	}
	return ""
}

func wantFirst(t *testing.T, m Moment, want ...string) {
	t.Helper()
	if got := textsOf(New().Guesses(m)); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Errorf("after %q: got %q, want %q first", m.Turns[len(m.Turns)-1].Content, got, want)
	}
}

func wantNone(t *testing.T, m Moment, parts ...string) {
	t.Helper()
	for _, got := range textsOf(New().Guesses(m)) {
		if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(got, part) }) {
			t.Errorf("after %q: got %q", m.Turns[len(m.Turns)-1].Content, got)
		}
	}
}

func TestAFreshInstallShowsTheAnswerToTheReply(t *testing.T) {
	for answer, want := range map[string]string{
		"The parser is in place. Would you like me to add tests for `parse`?":   "yes, add tests for parse",
		"If you want, I can also update your changelog.":                        "yes, update my changelog",
		"1. Cache it\n2. Add an index (recommended)\n\nWhich do you prefer?":    "option 2: add an index",
		"Should I use Vite or Webpack?":                                         "use Vite",
		"The outline is saved. Type \"next\" when you want the first chapter.":  "next",
		"設定を更新しました。README も更新しましょうか？":                                           "はい、README も更新して",
		"已修复这个问题。需要我补充测试吗？":                                                     "好的，补充测试",
		"Corrigi o erro e os testes passaram. Quer que eu abra o pull request?": "sim, abra o pull request",
		"Die Funktion ist fertig. Soll ich auch die Doku aktualisieren?":        "ja, bitte die Doku aktualisieren",
		"Where should it go? In the api package or in the shared module?":       "in the api package",
		"Phase 1 is complete. Ready for Phase 2?":                               "yes, start phase 2",
		"Phase 2 is done. Next up is Phase 3.":                                  "start phase 3",
		"Please restart the server, and let me know when it is up.":             "done",
		"I changed the query, but 2 tests fail.":                                "fix the failing tests",
		"A goroutine is a lightweight thread that the runtime schedules.":       "",
		"What should the timeout be?":                                           "",
	} {
		if got := shown(moment("…", answer)); got != want {
			t.Errorf("after %q: got %q, want %q", answer, got, want)
		}
	}
}

func TestWhatTheReplyNamesComesFirst(t *testing.T) {
	for answer, want := range map[string][]string{
		"A) Poll it\nB) Use a webhook\nC) Read the queue\n\nI'd go with C. Which one?": {"option C: read the queue", "option A: poll it", "option B: use a webhook"},
		"Want me to write the docs, or open the PR?":                                   {"write the docs", "open the PR"},
		"Milestone 4 is complete.":                                                     {"start milestone 5"},
		"✎Done.\n\n- [x] Read the file\n- [ ] Write the index":                         {"write the index"},
		"✎Please restart the server, and let me know when it is up.":                   {"done"},
		"✎I changed the query, but 2 tests fail.":                                      {"fix the failing tests"},
		"The types compile. Now let me update the callers:":                            {"continue"},
	} {
		wantFirst(t, moment("go on with the shelf", answer), want...)
	}
}

func TestOnlyAYesOrNoQuestionGetsAnAssent(t *testing.T) {
	for _, answer := range []string{"Which port should it use?", "Is this for staging or production?", "1. Is it sorted?\n2. Can it be empty?"} {
		for _, g := range New().Guesses(moment("…", answer).used("Shall I go on?", "yes").used("Now let me look:", "continue")) {
			if g.effect.bare || g.effect.agrees {
				t.Errorf("after %q: got %q", answer, g.Text)
			}
		}
	}
}

func TestGuessesAreInThePersonsWords(t *testing.T) {
	wantFirst(t, moment("…", "Want me to add paging?").used("Shall I go on?", "Yep"), "Yep, add paging")
	wantFirst(t, moment("…", "✎I added paging.").used("✎I fixed it.", "/commit"), "/commit")
	wantFirst(t, moment("…", "✎I added paging.").used("✎I fixed it.", "commit and push please"), "commit and push please")
	wantFirst(t, moment("…", "✎I added paging.").used("✎I fixed it.", "run the linter on it"), "run the linter on it")
	wantNone(t, moment("…", "Want me to add paging?").used("Want me to add a flag?", "yes").used("It is in.", "can you"), "flag", "can you")
}

func TestTheNextChoreFollowsTheWork(t *testing.T) {
	feature := git.Refs{Branch: "paging", Default: "main", HasRemote: true, Unmerged: 1}
	unpushed, onMain := feature, git.Refs{Branch: "main", Default: "main", HasRemote: true}
	unpushed.Ahead = 1
	wantFirst(t, moment("add paging", "✎It pages now, and the tests pass.").in(feature, 1), "commit the changes")
	wantFirst(t, moment("is it ready", "It is.").in(unpushed, 0), "push it")
	wantFirst(t, moment("is it ready", "It is.").in(feature, 0), "open a pull request")
	wantNone(t, moment("add paging", "✎It pages now.").used("✎I fixed it.", "commit and push").in(onMain, 0), "commit", "push", "pull request")
	wantNone(t, moment("add paging", "✎It pages now.").used("✎I fixed it.", "commit and push").in(git.Refs{Branch: "main"}, 1), "push")

	conflicted := moment("rebase it", "The rebase stopped.").in(feature, 1)
	conflicted.Repo.Conflicts = []string{"shelf.go"}
	if got := shown(conflicted); got != "resolve the conflicts in shelf.go" {
		t.Errorf("in a conflict got %q", got)
	}

	logged := moment("save it", "Saved.")
	logged.Turns[1].Commands = []chat.Command{{Line: "git commit -am paging"}}
	logged.Reading = reply.Last(logged.Turns)
	wantFirst(t, logged, "push it")
}

func TestWhatIsDoneIsNotAskedFor(t *testing.T) {
	habits := func(m Moment) Moment {
		return m.used("✎Fixed.", "run the tests").used("✎Fixed.", "commit it").used("Committed.", "push it").used("Pushed.", "open a PR for review")
	}
	wantNone(t, habits(moment("…", "✎Fixed, and all tests pass.")), "run the tests")
	wantNone(t, habits(moment("…", "✎Fixed and committed as `1a2b3c4`.")), "commit")
	wantNone(t, habits(moment("…", "Pushed, and the existing PR is updated.")), "commit", "push", "PR", "open a")
}

func TestAGuessThatWasPassedOverTwiceRests(t *testing.T) {
	after := func(contents ...string) string {
		return shown(moment(contents...).used("✎I changed it.", "commit it"))
	}
	const edit = "✎I changed it."
	if got := after("rename it", edit, "shorten it", edit); got != "commit it" {
		t.Errorf("the second time got %q", got)
	}
	if got := after("rename it", edit, "shorten it", edit, "move it", edit); got != "" {
		t.Errorf("the third time got %q", got)
	}
	if got := after("rename it", edit, "shorten it", edit, "commit", "Committed.", "move it", edit); got != "commit it" {
		t.Errorf("after it was sent got %q", got)
	}
}

func TestAnyYesGoesOnWithTheOffer(t *testing.T) {
	guesses := New().Guesses(moment("…", "Want me to add paging to the list?"))
	for typed, want := range map[string]string{
		"yes, ": "yes, add paging to the list", "Sure,": "Sure, add paging to the list", "yeah please add ": "yeah please add paging to the list",
		"add pa": "add paging to the list", "yes": "", "yes ": "", "yes, but": "", "no, ": "",
	} {
		if got := strings.Join(textsOf(Continuing(guesses, typed)), "|"); got != want {
			t.Errorf("after %q: got %q, want %q", typed, got, want)
		}
	}
}

func TestSameEffect(t *testing.T) {
	const offer, choice, report = "Want me to add the tests?", "1. Send an email\n2. Send a text (recommended)\n\nWhich one?", "I changed it. Phase 2 is next."
	for _, c := range []struct {
		answer, suggested, sent string
		same                    bool
	}{
		{offer, "yes, add the tests", "go ahead", true},
		{offer, "yes", "please add those tests", true},
		{offer, "yes, add the tests", "はい", true},
		{offer, "yes, add the tests", "no, don't add the tests", false},
		{offer, "yes, add the tests", "ok, commit it", false},
		{offer, "yes, add the tests", "which tests would you add?", false},
		{choice, "option 2: send a text", "2", true},
		{choice, "option 2: send a text", "the second one", true},
		{choice, "option 2: send a text", "sounds good", true},
		{choice, "option 2: send a text", "email please", false},
		{report, "commit the changes", "/commit", true},
		{report, "commit the changes", "great, can you commit this and push?", true},
		{report, "commit and push", "commit", false},
		{report, "commit the changes", "don't commit yet", false},
		{report, "commit the changes", "why did the last commit fail", false},
		{report, "start phase 2", "let's do phase 2", true},
		{report, "start phase 2", "start phase 3", false},
	} {
		if SameEffect(reply.Read(chat.Turn{Content: c.answer}), c.suggested, c.sent) != c.same {
			t.Errorf("after %q, SameEffect(%q, %q) is not %t", c.answer, c.suggested, c.sent, c.same)
		}
	}
}

func TestEachLanguageUnderstandsItsOwnPhrases(t *testing.T) {
	for _, language := range text.Languages() {
		if language.Get("say.yes") == "" {
			continue
		}
		for phrase, want := range map[string]acts{
			"commit": commit, "commit_push": commit | push, "commit_pull_request": commit | push | pullRequest, "push": push, "pull_request": pullRequest,
			"test": test, "fix": fix, "retry": retry, "done": report,
		} {
			if said := language.Get("say." + phrase); gistOf(said).acts != want {
				t.Errorf("%s: %q asks for %b, want %b", language.Tag, said, gistOf(said).acts, want)
			}
		}
		for _, phrase := range []string{"yes", "go_ahead", "continue"} {
			if said := language.Get("say." + phrase); !gistOf(said).assents() {
				t.Errorf("%s: %q is no assent", language.Tag, said)
			}
		}
	}
}

func BenchmarkGuesses(b *testing.B) {
	m := moment("rename it", "✎I changed it.", "shorten it", "✎I changed it.", "move it", "✎I moved it. Want me to add tests?")
	for i := range 40 {
		m = m.used("✎I fixed it.", fmt.Sprint("check step ", i))
	}
	p := New()
	for b.Loop() {
		p.Guesses(m)
	}
}
