package replay

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

var epoch = time.Date(2026, 1, 2, 9, 0, 0, 0, time.UTC)

func exchange(minute int, prompt, reply string, edited ...string) []chat.Turn {
	at := epoch.Add(time.Duration(minute) * time.Minute)
	return []chat.Turn{{Role: chat.User, Content: prompt, Time: at}, {Role: chat.Assistant, Content: reply, Time: at.Add(time.Second), Files: edited}}
}

func jsonLines(turns []chat.Turn) string {
	var text strings.Builder
	for _, turn := range turns {
		line, _ := json.Marshal(turn)
		text.Write(append(line, '\n'))
	}
	return text.String()
}

// optionsFor saves each conversation as a file, in the order given, and takes the settings from the test's home.
func optionsFor(t *testing.T, conversations ...[]chat.Turn) Options {
	t.Helper()
	files := map[string]string{}
	for i, turns := range conversations {
		files[fmt.Sprintf("%03d.jsonl", i)] = jsonLines(turns)
	}
	effective, err := settings.Load("", nil)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Paths: []string{gittest.Folder(t, files)}, Settings: effective.Settings, Warn: func(message string) { t.Error(message) }}
}

func replayed(t *testing.T, options Options) *Report {
	t.Helper()
	r, err := Prepare(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	report, err := r.Run(t.Context(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantRate(t *testing.T, what string, got Rate, count, of int) {
	t.Helper()
	if got.Count != count || got.Of != of {
		t.Errorf("%s is %d of %d, want %d of %d", what, got.Count, got.Of, count, of)
	}
}

// Three chats run side by side. Each exchange has a word of its own, which today's workspace also holds as a changed file.
func TestNoLaterTurnReachesAModel(t *testing.T) {
	lsptest.Home(t)
	server := lsptest.Model(t)
	const exchanges = 15
	word := func(i int) string { return fmt.Sprintf("zq%cword", 'a'+i) }
	project := gittest.Repo(t, nil)
	var chats [3][]chat.Turn
	for i := range exchanges {
		gittest.Write(t, project, word(i)+".go", "package today\n")
		next := &chats[len(chats)-1-i%len(chats)] // the last file starts first
		*next = append(*next, exchange(i, "rename "+word(i), "I renamed "+word(i)+".", word(i)+".go")...)
	}
	options := optionsFor(t, chats[:]...)
	options.Project = project
	replayed(t, options)

	requests := server.Requests()
	if len(requests) != exchanges-len(chats) {
		t.Fatalf("the model got %d requests, want one for each prompt that follows a reply", len(requests))
	}
	for n, request := range requests {
		predicted := n + len(chats)
		if !strings.Contains(request.Body, word(n)) {
			t.Errorf("the request for prompt %d lacks the exchange before it", predicted)
		}
		for later := predicted; later < exchanges; later++ {
			if strings.Contains(request.Body, word(later)) {
				t.Errorf("the request for prompt %d holds %s", predicted, word(later))
			}
		}
	}
}

// Whatever comes after a prompt, in any chat or on the disk, every guess and suggestion up to it is the same.
func TestNoLaterTurnReachesAPrediction(t *testing.T) {
	lsptest.Home(t)
	prompts := []string{"run the tests", "commit this", "fix the parser in lexer.go", "update the changelog", "yes", "rename basket.go"}
	replies := []string{"The tests pass.", "Want me to update the changelog?", "I edited lexer.go.", "The build failed in basket.go."}
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		var whole, past [3][]chat.Turn
		known := 8 + random.IntN(10)
		for i := range 30 {
			c, turns := random.IntN(len(whole)), exchange(i, prompts[random.IntN(len(prompts))], replies[random.IntN(len(replies))], "lexer.go")
			if whole[c] = append(whole[c], turns...); i < known {
				past[c] = append(past[c], turns...)
			} else if i == known {
				past[c] = append(past[c], turns[0])
			}
		}
		then, now := optionsFor(t, past[:]...), optionsFor(t, whole[:]...)
		then.Project, now.Project = gittest.Repo(t, nil), gittest.Repo(t, nil)
		gittest.Write(t, now.Project, "basket.go", "package shop\n\nfunc parser() {}\n")
		before, after := replayed(t, then).scores, replayed(t, now).scores
		if len(before.shown) == 0 || len(before.pairs) == 0 {
			t.Fatalf("seed %d: nothing was predicted", seed)
		}
		if !slices.Equal(before.shown, after.shown[:len(before.shown)]) || !slices.Equal(before.pairs, after.pairs[:len(before.pairs)]) {
			t.Errorf("seed %d: the first %d predictions depend on what came later", seed, known+1)
		}
	}
}

func TestAPromptIsLearntOnlyAfterItIsPredicted(t *testing.T) {
	lsptest.Home(t)
	const odd = "zqxv wkjb pfgh"
	once := replayed(t, optionsFor(t, exchange(0, odd, odd+" "+odd))).Keystrokes
	thrice := replayed(t, optionsFor(t, exchange(0, odd, "Done."), exchange(1, odd, "Done."), exchange(2, odd, "Done."))).Keystrokes
	for name, k := range map[string][2]Keystrokes{"engine": {once.Engine, thrice.Engine}, "shell": {once.Shell, thrice.Shell}, "n-gram": {once.Ngram, thrice.Ngram}} {
		if k[0].Saved.Count != 0 || k[1].Saved.Count == 0 {
			t.Errorf("%s saved %d keys of a new prompt and %d of its repeats", name, k[0].Saved.Count, k[1].Saved.Count)
		}
	}
	wantRate(t, "the shell's saving", thrice.Shell.Saved, 2*(len(odd)-2), 3*len(odd))
}

func TestWhatIsScored(t *testing.T) {
	lsptest.Home(t)
	first := slices.Concat(exchange(0, "add a basket", "Done."), exchange(1, strings.Repeat("log ", 200), "I see."), exchange(2, "run the tests", "Done."))
	resumed := slices.Concat(first, exchange(3, "run the tests", "Done."))
	options := optionsFor(t, first, resumed)
	if got, want := replayed(t, options).scope, (scope{Prompts: 3, Conversations: 2, Pasted: 1, Copies: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	options.Last = 1
	report := replayed(t, options)
	if want := (scope{Prompts: 1, Conversations: 1, Earlier: 3, Copies: 3}); report.scope != want || report.Keystrokes.Shell.Saved.Count == 0 {
		t.Errorf("got %+v and %+v, want %+v with the earlier prompts learnt", report.scope, report.Keystrokes.Shell, want)
	}
}

func TestUndatedChatsKeepTheirOrder(t *testing.T) {
	undated := func(saved time.Time, prompt string) *conversation {
		return &conversation{Conversation: chat.Conversation{Turns: lsptest.Turns(prompt)}, saved: saved}
	}
	var got []string
	for _, s := range inTimeOrder([]*conversation{
		undated(epoch.Add(5*time.Minute), "b"), undated(epoch, "c"),
		{Conversation: chat.Conversation{Turns: slices.Concat(exchange(1, "a", "."), exchange(9, "d", "."), exchange(2, "e", "."))}},
	}) {
		got = append(got, s.prompt())
	}
	if !slices.Equal(got, []string{"a", "b", "c", "d", "e"}) {
		t.Errorf("the order is %q", got)
	}
}

func TestTypist(t *testing.T) {
	for _, c := range []struct {
		prompt, suggestion    string
		saved, phrases, taken int
	}{
		{"run the tests now", "run the tests", 12, 12, 1},
		{"run the tests now", "run the ", 6, 0, 1},
		{"run the tests now", "run the test", 0, 0, 0},
		{"run the tests now", "run the build", 0, 0, 0},
		{"ok then", "ok", 0, 0, 0},
		{"テストを実行して", "テストを", 3, 0, 1},
	} {
		var k Keystrokes
		k.typeOut(c.prompt, func(typed string) string {
			if ghost, fits := strings.CutPrefix(c.suggestion, typed); fits {
				return ghost
			}
			return ""
		})
		if k.Saved.Count != c.saved || k.Phrases.Count != c.phrases || k.Taken.Count != c.taken || k.Taken.Of != 1 || k.Saved.Of != len([]rune(c.prompt)) {
			t.Errorf("%q under %q gave %+v", c.prompt, c.suggestion, k)
		}
	}
}

func TestCalibrationError(t *testing.T) {
	c := calibrationOf([]rank.Trial{{P: 0.25, Right: true}, {P: 0.25}, {P: 0.7}, {P: 1, Right: true}})
	if want := (2*0.25 + 0.7) / 4; math.Abs(c.Error-want) > 1e-9 || len(c.Bins) != 3 {
		t.Errorf("got the error %v in %d bins, want %v in 3", c.Error, len(c.Bins), want)
	}
	wantRate(t, "the confident hit rate", c.Confident, 1, 2)
}

// oneAfterAnother is a chat of these prompts, of which all but the first follow a reply.
func oneAfterAnother(prompts ...string) (turns []chat.Turn) {
	for i, prompt := range prompts {
		turns = append(turns, exchange(i, prompt, "I changed the basket module.")...)
	}
	return turns
}

func TestScoresAModel(t *testing.T) {
	lsptest.Home(t)
	t.Setenv("PREDICT_LSP_SAMPLES", "3")
	lsptest.Model(t, modeltest.Text("describe the basket", "polish the checkout page", "open missing.go"))
	t.Setenv("PREDICT_LSP_INPUT_PRICE", "2")
	report := replayed(t, optionsFor(t, oneAfterAnother("add a basket", "polish the checkout page", "open missing.go", "describe the basket")))

	wantRate(t, "hit at 1", report.EmptyPrompt.HitAt1, 1, 4)
	wantRate(t, "hit at 3", report.EmptyPrompt.HitAt3, 2, 4)
	wantRate(t, "the confident hit rate", report.EmptyPrompt.Confident, 1, 3)
	wantRate(t, "reaching the reading threshold", report.Ahead.Read.Reached, 3, 4)
	wantRate(t, "being right there", report.Ahead.Read.Right, 1, 3)
	wantRate(t, "reaching the drafting threshold", report.Ahead.Draft.Reached, 0, 4)
	if len(report.Guards) == 0 || report.Guards[0].Reason != "unknown-path" || report.Guards[0].Right.Count != 1 {
		t.Errorf("the guards are %+v, want unknown-path to have dropped one right answer", report.Guards)
	}
	if m := report.Model; m.Asked != 3 || m.Requests != 9 || m.InputTokens != 9*modeltest.InputTokens || m.Cost <= 0 {
		t.Errorf("the model's use is %+v", m)
	}
}

func TestAModelIsAskedAtEveryScoredTurnAndNoOther(t *testing.T) {
	lsptest.Home(t)
	server := lsptest.Model(t, modeltest.Text("paint the fence"))
	options := optionsFor(t, oneAfterAnother(slices.Repeat([]string{"next item"}, 30)...))
	options.Last = 25 // more than an editor would ask about before it backs off
	if replayed(t, options); len(server.Requests()) != 25 {
		t.Errorf("the model got %d requests, want 25", len(server.Requests()))
	}
}

func TestAFailingModelIsReported(t *testing.T) {
	lsptest.Home(t)
	lsptest.Model(t, modeltest.Error(401, "bad key"))
	report := replayed(t, optionsFor(t, oneAfterAnother("add a basket", "run the tests", "commit this")))
	failed := 0
	for _, turns := range report.Model.Failures {
		failed += turns
	}
	if failed != 2 {
		t.Errorf("the failures are %v, want two turns", report.Model.Failures)
	}
}

func TestAProjectsOwnSettingsKeepItFromTheModel(t *testing.T) {
	lsptest.Home(t)
	server := lsptest.Model(t)
	options := optionsFor(t, oneAfterAnother("add a basket", "run the tests"))
	options.Project = t.TempDir()
	if _, err := settings.Set(options.Project, "incognito", "true"); err != nil {
		t.Fatal(err)
	}
	if _, err := Prepare(t.Context(), options); err == nil || !strings.Contains(err.Error(), "incognito") || len(server.Requests()) > 0 {
		t.Errorf("got the error %v and %d requests", err, len(server.Requests()))
	}
}

func TestReadingAheadSeesTheProjectAsItWas(t *testing.T) {
	lsptest.Home(t)
	t.Setenv("PREDICT_LSP_SAMPLES", "3")
	server := lsptest.Model(t)
	server.Handle(func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), "The request: ") {
			return modeltest.Text("basket.go", "price.go", "later.go")
		}
		return modeltest.Text("add discounts to the basket")
	})
	t.Setenv("GIT_COMMITTER_DATE", epoch.Add(-time.Hour).Format(time.RFC3339))
	project := gittest.Repo(t, map[string]string{"basket.go": "package shop\n", "price.go": "package shop\n", "tax.go": "package shop\n"})
	t.Setenv("GIT_COMMITTER_DATE", epoch.Add(time.Hour).Format(time.RFC3339))
	gittest.Write(t, project, "later.go", "package shop\n")
	gittest.Commit(t, project)
	untouched := gittest.Contents(t, project)

	turns := slices.Concat(exchange(0, "add a basket", "Done."), exchange(1, "add discounts", "Done.", filepath.Join(project, "basket.go"), "later.go"))
	turns[3].Read = []string{"tax.go", "basket.go"}
	options := optionsFor(t, turns)
	options.Project, options.ReadAhead = project, true
	got := replayed(t, options).ReadAhead
	wantRate(t, "the files found", got.Found, 1, 2)
	wantRate(t, "the useful files", got.Useful, 1, 2)
	if got.Jobs != 1 || got.Requests != 1 || got.OnTodaysFiles != 0 || len(got.Failures) > 0 {
		t.Errorf("got %+v", got)
	}
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "later.go") {
			t.Error("a file from a later commit was sent")
		}
	}
	if fmt.Sprint(gittest.Contents(t, project)) != fmt.Sprint(untouched) {
		t.Error("the project changed")
	}

	options.Project = gittest.Folder(t, map[string]string{"tax.go": "package shop\n"})
	if got := replayed(t, options).ReadAhead; got.OnTodaysFiles != 1 {
		t.Errorf("with no history, got %+v, want the job marked as having seen today's files", got)
	}
}

func TestTheTypingModelIsScoredBesideItsAbsence(t *testing.T) {
	lsptest.Home(t)
	past := slices.Concat(exchange(0, "run the tests", "Done."), exchange(1, "run the tests", "Done."), exchange(2, "then run the tests", "Done."))
	without := replayed(t, optionsFor(t, past)).Keystrokes
	t.Setenv("PREDICT_LSP_TYPING_MODEL", smollmtest.Folder(t))
	with := replayed(t, optionsFor(t, past)).Keystrokes
	if without.Unaided != (Keystrokes{}) || with.Unaided != without.Engine || with.Engine.Saved.Count == 0 {
		t.Errorf("got %+v with it and %+v without", with, without)
	}
}

// A transcript that names no project counts as the current one's, whose own file may be the only one to name the model.
func TestWhatWasForgottenDoesNotReachAProjectsOwnModel(t *testing.T) {
	lsptest.Home(t)
	server, project := modeltest.New(t), gittest.Repo(t, nil)
	for name, value := range map[string]string{"model": server.Settings().Model, "base_url": server.URL} {
		if _, err := settings.Set(project, name, value); err != nil {
			t.Fatal(err)
		}
	}
	own, err := settings.Load(project, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := admin.Forget(t.Context(), own.Settings, admin.Selection{Text: "otter"}); err != nil {
		t.Fatal(err)
	}
	options := optionsFor(t, slices.Concat(
		exchange(0, "rename the otter module", "Renamed it."), exchange(1, "run the tests", "They pass."), exchange(2, "commit this", "Committed."),
	))
	options.Project, options.Settings = project, own.Settings
	replayed(t, options)

	if len(server.Requests()) == 0 {
		t.Fatal("the model was not asked")
	}
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "otter") {
			t.Fatalf("a forgotten prompt was sent: %s", request.Body)
		}
	}
}
