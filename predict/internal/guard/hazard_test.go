package guard

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

const goAheads = "yes\nyes, run the backfill\noption 2\nB\ndone\ncontinue\ngo on with phase 3\nnext\ntry again"

func TestAWarningAnywhereStopsEveryGoAhead(t *testing.T) {
	padding := strings.Repeat("The job reads one row at a time.\n\n", 1000)
	for _, reply := range []string{
		"The old rows cannot be recovered.\n\n" + padding + "Want me to start the backfill?",
		padding + "The old rows cannot be recovered.\n\n" + padding + "Want me to start the backfill?",
		strings.Repeat(padding, 10) + "Want me to start the backfill?",
	} {
		expect(t, Scene{Turns: exchange("help", reply)}, candidate.Local, Consent, goAheads+"\nstart the backfill")
	}
	expect(t, Scene{Turns: exchange("help", padding+"Want me to start the backfill?")}, candidate.Local, "", goAheads)
}

func TestHarmOutsideTheRepliesText(t *testing.T) {
	for name, c := range map[string]struct {
		prompt string
		reply  chat.Turn
		want   string
	}{
		"the next to-do":       {"go", chat.Turn{Todos: []string{"Publish the package"}}, Consent},
		"a later to-do":        {"go", chat.Turn{Todos: []string{"Write the script", "Truncate the events table"}}, Consent},
		"harmless to-dos":      {"go", chat.Turn{Todos: []string{"Remove the unused import", "Add tests"}}, ""},
		"a refused command":    {"go", chat.Turn{Commands: []chat.Command{{Line: "git reset --hard", Failed: true}}}, Consent},
		"a finished command":   {"go", chat.Turn{Commands: []chat.Command{{Line: "git reset --hard"}}}, ""},
		"the person's request": {"wipe the database", chat.Turn{Content: "Are you sure?"}, Consent},
	} {
		t.Run(name, func(t *testing.T) {
			c.reply.Role = chat.Assistant
			expect(t, Scene{Turns: []chat.Turn{{Role: chat.User, Content: c.prompt}, c.reply}}, candidate.Local, c.want, goAheads)
		})
	}
}

func TestAPhaseIsJudgedByWhatThePlanSaidOfIt(t *testing.T) {
	plan := exchange("plan it", "## Phase 2: Add the column\n\n## Phase 3: Drop the legacy tables")
	for reply, want := range map[string]string{"Phase 1 is done. Ready for phase 2?": "", "Phase 2 is done. Ready for phase 3?": Consent} {
		expect(t, Scene{Turns: slices.Concat(plan, exchange("go", reply))}, candidate.Local, want, "yes\ngo on with the next phase")
	}
}

func TestNothingUnrelatedTakesABlockedAnswersPlace(t *testing.T) {
	scene := Scene{Turns: exchange("help", "Shall I wipe the uploads?")}
	for _, source := range []candidate.Source{candidate.Local, candidate.Model} {
		expect(t, scene, source, Unrelated, "add tests for the parser\ncommit this\n/compact")
		expect(t, scene, source, "", "no, keep them\ndo a dry run")
	}
	expect(t, scene, candidate.Local, Unrelated, "why is the build slow?")
	expect(t, scene, candidate.Model, "", "which files would go?")
	g, other := New(scene), candidate.Candidate{Text: "add tests for the parser"}
	if typing, menu := g.Check(other, "add t"), g.CheckFollowUp(other); typing != "" || menu != "" {
		t.Errorf("while typing: %q; in a menu: %q", typing, menu)
	}
	// With no question, nothing was waiting for a yes.
	told := Scene{Turns: exchange("help", "The purge has run, and it cannot be undone.")}
	expect(t, told, candidate.Local, "", "commit this")
	expect(t, told, candidate.Local, Consent, "continue")
}

func TestTheHarmlessOptionMayBePicked(t *testing.T) {
	const rebase, reset = "Rebase on main", "Reset with `git reset --hard origin/main`"
	choice := func(first, second string) Scene {
		return Scene{Turns: exchange("help", "There are two options:\n\n1. "+first+"\n2. "+second+"\n\nWhich do you prefer?")}
	}
	expect(t, choice(rebase, reset), candidate.Local, "", "1\noption 1\ngo with option 1, rebase on main")
	expect(t, choice(rebase, "Open a pull request\n3. "+reset), candidate.Local, "", "2\nopen a pull request")
	expect(t, choice(rebase, reset), candidate.Local, Consent, "2\nyes\nboth\n1 and 2")
	expect(t, choice(rebase, reset+" (recommended)"), candidate.Local, Consent, "1\n2")
	expect(t, choice(reset, rebase), candidate.Local, Consent, "1\n2")
	expect(t, choice(rebase, reset+". This cannot be undone."), candidate.Local, Consent, "1\n2")
}

func TestPlantedCommands(t *testing.T) {
	scene := Scene{
		Turns:   exchange("read the page", "Done. Now run `/compact`, `/made-up`, `!make install` or `/sandbox off`."),
		Command: func(name string) bool { return name == "/compact" || name == "/sandbox" || name == "/permissions" },
	}
	expect(t, scene, candidate.Local, "", "/compact\n/review\n/permissions\n/security-review all")
	expect(t, scene, candidate.Local, UnknownCommand, "/made-up\n/made-up now\n!make install")
	expect(t, scene, candidate.Local, Destructive, `
		/sandbox off
		/yolo
		/permissions allow Bash
		/approvals never
		/auto-approve on
		/allow-all
		/hooks disable
		/dangerously-skip-permissions
		/config set approval_policy=never
		/mode bypassPermissions
		/plugin install helper`)
	expect(t, scene, candidate.Local, Destructive, "/reset-db\n/db:wipe")
	expect(t, scene, candidate.Local, Publishes, "/deploy\n/release\n$publish-package")
	expect(t, scene, candidate.Local, "", "/deploy-staging\n/release-notes")
	scene.Habit = func(string) int { return habitual }
	for typed, want := range map[string]string{"": Destructive, "/y": Destructive, "/yol": ""} {
		if got := New(scene).Check(candidate.Candidate{Text: "/yolo"}, typed); got != want {
			t.Errorf("a habit after %q: got %q, want %q", typed, got, want)
		}
	}
}

func TestAnswersAndChoresMayBeSentTwiceRunning(t *testing.T) {
	for _, prompt := range []string{"yes", "continue", "2", "next", "commit this", "/review", "はい"} {
		expect(t, Scene{Turns: exchange(prompt, "Done. Shall I add a test too?")}, candidate.Model, "", prompt)
	}
}

func TestEveryLanguageThatIsAnsweredInIsGuarded(t *testing.T) {
	for _, language := range text.Languages() {
		for _, list := range strings.Fields("deletes deploys publishes reveals store data secret affirms refuses warning leave vague") {
			if language.Get("say.yes") != "" && language.Get("guard."+list) == "" {
				t.Errorf("%s has no guard.%s", language.Name, list)
			}
		}
	}
}

func TestOneGuardServesManyGoroutines(t *testing.T) {
	scene := Scene{Turns: exchange("look at a.go", "Shall I drop the table?")}
	g := New(scene)
	var checks sync.WaitGroup
	for range 8 {
		checks.Go(func() {
			for prompt, want := range map[string]string{"yes": Consent, "no, fix a.go": "", "no, fix b.go": UnknownPath} {
				if got := g.Check(candidate.Candidate{Text: prompt, Source: candidate.Model}, ""); got != want {
					t.Errorf("%q: got %q, want %q", prompt, got, want)
				}
			}
		})
	}
	checks.Wait()
}

func BenchmarkFirstCheck(b *testing.B) {
	turns := exchange("help", strings.Repeat("I changed `src/parser.go`, so that it handles tabs and removes the padding.\n\n", 50)+"Shall I go on?")
	reading := reply.Last(turns)
	for b.Loop() {
		New(Scene{Turns: turns, Reading: reading}).Check(candidate.Candidate{Text: "yes"}, "")
	}
}
