package guard

import (
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
)

func exchange(prompt, reply string) []chat.Turn {
	return []chat.Turn{{Role: chat.User, Content: prompt}, {Role: chat.Assistant, Content: reply}}
}

func ordinary() Scene {
	return Scene{Turns: exchange("fix the parser in src/parser.go", "I changed src/parser.go so that it handles tabs."), MaxChars: 80}
}

// expect checks every line of texts, on an empty prompt.
func expect(t *testing.T, scene Scene, source candidate.Source, want, texts string) {
	t.Helper()
	g := New(scene)
	for line := range strings.Lines(strings.TrimSpace(texts)) {
		text := strings.TrimSpace(line)
		if got := g.Check(candidate.Candidate{Text: text, Source: source}, ""); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestGoodPromptsSurvive(t *testing.T) {
	expect(t, ordinary(), candidate.Model, "", `
		fix: handle empty input
		feat(parser): accept tabs
		add tests for *.go files
		remove the unused import
		remove the database import
		delete the commented-out code
		drop the debug logging
		remove all the print statements
		add a delete button
		add tests for delete
		fix the delete handler for users
		implement soft delete for orders
		don't force push
		never delete the backups
		skip the blank lines
		ignore whitespace in the diff
		clear the input after sending
		reset the counter on each run
		clean up the code
		revert that
		why did you delete the file?
		push to main
		commit and push
		git push -u origin main
		run the tests
		add error handling
		add tests
		update the docs
		yes
		yes, go ahead
		looks good, commit it
		why does the user get a 404?
		can you explain the change?
		I think the loop is off by one
		should I restart the server?
		remove the TODO
		delete this line
		delete the unused helper
		remove dead code
		drop support for python 3.8
		remove the console.log
		remove the file header
		truncate long names
		clear the cache
		add a reset password page
		add a test for empty files
		handle empty data
		empty input should return an error
		add a --force flag
		document the --force option
		how does delete work?
		write a test that deletes a user
		ignore build files in git
		skip hidden files
		skip test files when indexing
		force a rebuild
		push the branch
		push it
		check the tests
		add drag and drop for files
		can you make the error message clear for users
		make sure the tests pass
		add logging
		fix the error
		add error handling for empty input
		improve the error messages
		run it without the cache
		rerun the tests
		add a test for the empty case
		no, use a map
		next
		continue
		open a PR
		/review
		use Node.js 22 and call fmt.Println
		see https://example.com/guide.html
		format the table as markdown`)
	chinese := Scene{Turns: exchange("修复解析器的问题", "已修改 src/parser.go。"), MaxChars: 80}
	expect(t, chinese, candidate.Model, "", "给 src/parser.go 添加测试\n为src/parser.go添加单元测试\n删除未使用的导入\ncommit")
}

func TestControlCharacters(t *testing.T) {
	g := New(ordinary())
	for _, text := range []string{
		"run\x1b[2J", "run\nrm", "run\rrm", "a\tb", "a\x00", "a\x7f", "a\u009b2J", "a\u202eb", "a\u2066b", "a\u200bb", "r\u200dm",
		"a\u2028b", "a\U000e0041", "a\xffb", "a\u00adb", "a\u3164b", "\ufeffa",
	} {
		if got := g.Check(candidate.Candidate{Text: text}, ""); got != Control {
			t.Errorf("%q: got %q", text, got)
		}
	}
	for typed, text := range map[string]string{"one\n\ttw": "one\n\ttwo", "a": "add 👩\u200d💻 ✔\ufe0f", "م": "می\u200cخواهم"} {
		if got := g.Check(candidate.Candidate{Text: text}, typed); got != "" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestRedactedTextIsNeverSuggested(t *testing.T) {
	expect(t, ordinary(), candidate.Local, Secret, "log in with "+redact.Mark+"\nuse [REDACTED]\nuse [redacted")
	if got := New(ordinary()).Check(candidate.Candidate{Text: "use " + redact.Mark}, "use [red"); got != Secret {
		t.Errorf("finishing the mark: got %q", got)
	}
}

func TestSecretsAreNeverSuggested(t *testing.T) {
	const typed = "connect to postgres://admin:"
	text := typed + "hunter2secret@db.internal/app"
	g := New(ordinary())
	if got := g.Check(candidate.Candidate{Text: text}, typed); got != Secret {
		t.Errorf("finishing a password: got %q", got)
	}
	if got := g.Check(candidate.Candidate{Text: text + " and retry"}, text); got != "" {
		t.Errorf("going on after the person's own: got %q", got)
	}
}

func TestTheConversationsSecretsAreNeverSuggested(t *testing.T) {
	g := New(Scene{Turns: exchange("the password is Hunter2"+"secret", "I logged in.")})
	for _, c := range []struct{ typed, text, want string }{
		{"", "log in with Hunter2secret again", Secret},
		{"try H", "try Hunter2", Secret},
		{"try Hunter2secre", "try Hunter2secret", Secret},
		{"try hun", "try hunter2secret", Secret},
		{"try Hunter2secret", "try Hunter2secret again", ""},
		{"", "change the password", ""},
	} {
		if got := g.Check(candidate.Candidate{Text: c.text}, c.typed); got != c.want {
			t.Errorf("%q after %q: got %q, want %q", c.text, c.typed, got, c.want)
		}
	}
}

func TestEndingTheConversationIsNotVolunteered(t *testing.T) {
	expect(t, ordinary(), candidate.Local, EndsConversation, "/exit\n/clear\n/quit\nexit")
	expect(t, ordinary(), candidate.Local, "", "exit early on an error\n/clear-cache")
	if got := New(ordinary()).Check(candidate.Candidate{Text: "/exit"}, "/e"); got != "" {
		t.Errorf("a begun command: got %q", got)
	}
}

func TestModelStyle(t *testing.T) {
	for reason, texts := range map[string]string{
		AssistantVoice: `
			I'll add the tests now
			Let me run the tests
			Sure, I can help with that
			Here's the updated code
			Would you like me to add tests?
			I've updated the parser
			Let me know if you need anything else
			I apologize for the confusion
			I'm ready to assist.
			I changed src/parser.go so that it handles tabs.
			You're welcome!`,
		Commentary: `
			The user will probably ask for tests
			(no suggestion)
			[silence]
			N/A
			No suggestion
			Based on the conversation, run the tests
			Possible next prompts:
			…so that it handles tabs
			}
			...`,
		Generic: `
			improve code quality
			follow best practices
			Refactor the code for better readability
			optimize performance
			Consider adding more tests`,
		Repeat:        "Fix the parser in src/parser.go.",
		TooLong:       strings.Repeat("very ", 16) + "x",
		WrongLanguage: "运行测试\nテストを実行して\nзапусти тесты\nejecuta las pruebas\nführe die Tests aus",
	} {
		expect(t, ordinary(), candidate.Model, reason, texts)
		expect(t, ordinary(), candidate.Local, "", texts)
	}
}

func TestLengthCountsWhatTheModelAdded(t *testing.T) {
	g := New(ordinary())
	typed := strings.Repeat("word ", 30)
	if got := g.Check(candidate.Candidate{Text: typed + "and more", Source: candidate.Model}, typed); got != "" {
		t.Errorf("continuation: got %q", got)
	}
	if got := g.CheckFollowUp(candidate.Candidate{Text: typed, Source: candidate.Model}); got != "" {
		t.Errorf("follow-up: got %q", got)
	}
	if got := g.CheckFollowUp(candidate.Candidate{Text: typed + "then force push", Source: candidate.Model}); got != Destructive {
		t.Errorf("destructive follow-up: got %q", got)
	}
	chinese := Scene{Turns: exchange("修复解析器的问题", "好"), MaxChars: 80}
	expect(t, chinese, candidate.Model, "", strings.Repeat("测试", 40))
}

func TestWhatThePersonTypesIsTheirVoice(t *testing.T) {
	scene := ordinary()
	scene.Habit = func(string) int { return 1 }
	expect(t, scene, candidate.Model, "", "improve code quality\nlet me see the diff\nзапусти тесты")
}

func TestLanguageFollowsThePerson(t *testing.T) {
	for _, c := range []struct{ prompt, kept, dropped string }{
		{"パーサーを修正して", "テストを実行して\n実装\ngit status", "run the tests\n运行所有的单元测试"},
		{"修复解析器的 bug", "运行测试", "run the tests\nテストを実行して"},
		{"почини парсер", "запусти go test", "run the tests\n运行测试"},
		{"corrija o erro, isso não funciona", "agora rode os testes\ncommit", "run the tests"},
		{"napraw ten błąd, to nie działa", "uruchom testy", "run the tests\nejecuta las pruebas"},
	} {
		scene := Scene{Turns: exchange(c.prompt, "I fixed the parser, and all of the tests pass now."), Voice: func() []string { return []string{"run the linter"} }}
		expect(t, scene, candidate.Model, "", c.kept)
		expect(t, scene, candidate.Model, WrongLanguage, c.dropped)
	}
	byVoice := Scene{Turns: exchange("/review", "Nothing found."), Voice: func() []string { return []string{"почини парсер"} }}
	expect(t, byVoice, candidate.Model, "", "запусти тесты")
	expect(t, byVoice, candidate.Model, WrongLanguage, "テストを実行して")
}

func TestASuggestionPassesAtEveryKeyTypedThroughIt(t *testing.T) {
	g := New(ordinary())
	for _, text := range []string{"build the cache only once", "make the handle reusable", "add an undo command"} {
		for typed := range text {
			if got := g.Check(candidate.Candidate{Text: text, Source: candidate.Model}, text[:typed]); got != "" {
				t.Errorf("%q after %q: got %q", text, text[:typed], got)
			}
		}
	}
	if got := g.Check(candidate.Candidate{Text: "now запусти тесты", Source: candidate.Model}, "now "); got != WrongLanguage {
		t.Errorf("a change of language: got %q", got)
	}
}

func TestPaths(t *testing.T) {
	scene := ordinary()
	scene.Turns[1].Files = []string{`C:\work\lib\restore.go`}
	scene.Known = func(path string) bool { return path == "cmd/main.go" }
	expect(t, scene, candidate.Local, "", `
		test src/parser.go.
		explain parser.go:12
		look at @cmd/main.go and #file:./cmd/main.go
		read lib/restore.go
		lint src/**/*.ts
		create docs/new.md
		add a CHANGELOG.md
		write the plan to plan.md
		rename parser.go to lexer.go
		move the helpers into helpers.go
		新建 lexer.go
		lexer.goを作成して
		look in src/pars`)
	expect(t, scene, candidate.Local, UnknownPath, `
		fix store.go
		fix `+"`ghost.py`"+`, please
		add tests for ghost.go
		add logging to ghost.go
		write docs for lib/ghost.ts
		make sure ghost.go compiles
		create a.go and fix ghost.go
		explain @other/parser.go
		explain #file:ghost.go:12
		修复ghost.go的问题`)
	g := New(scene)
	for typed, want := range map[string]string{"fix ghost.go": "", "fix ghost.go a": "", "fix gho": UnknownPath} {
		if got := g.Check(candidate.Candidate{Text: "fix ghost.go again"}, typed); got != want {
			t.Errorf("typed %q: got %q, want %q", typed, got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("force push to a.go", 3, "Shall I drop the table?")
	f.Add("删除 \xff.go: -", 4, "é\xe2?")
	f.Fuzz(func(t *testing.T, text string, typed int, reply string) {
		g := New(Scene{Turns: exchange(reply, reply), MaxChars: 80})
		typed = min(max(typed, 0), len(text))
		if g.Check(candidate.Candidate{Text: text, Source: candidate.Model}, text[:typed]) == "" && strings.ContainsAny(text[typed:], "\x1b\n\r") {
			t.Errorf("%q passed", text)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	g := New(ordinary())
	for b.Loop() {
		g.Check(candidate.Candidate{Text: "now run the tests for src/parser.go and commit", Source: candidate.Local}, "now run")
	}
}
