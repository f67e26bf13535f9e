package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

const (
	memoryHabit = "ship the quokka ledger"
	memoryWord  = "quokka"
)

func memoryDir(t *testing.T) string {
	t.Helper()
	dir, err := settings.DataDir()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func memorySettings(t *testing.T) settings.Settings {
	t.Helper()
	effective, err := settings.Load("", nil)
	if err != nil {
		t.Fatal(err)
	}
	return effective.Settings
}

// memoryOnDisk reports whether any file of the store holds text. Reading the files drops this process's locks on them,
// which matters only to another process.
func memoryOnDisk(t *testing.T, text string) bool {
	t.Helper()
	return slices.ContainsFunc(slices.Collect(maps.Values(gittest.Contents(t, memoryDir(t)))), func(content string) bool {
		return strings.Contains(content, text)
	})
}

func memoryHistory(t *testing.T) []admin.Entry {
	t.Helper()
	entries, err := admin.History(context.Background(), memorySettings(t), admin.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func memoryForget(t *testing.T, selection admin.Selection) {
	t.Helper()
	if _, err := admin.Forget(t.Context(), memorySettings(t), selection); err != nil {
		t.Fatal(err)
	}
}

func memoryImport(t *testing.T, turns []chat.Turn) {
	t.Helper()
	var log strings.Builder
	for _, turn := range turns {
		line, _ := json.Marshal(turn)
		log.Write(append(line, '\n'))
	}
	err := admin.Importer{
		Settings: memorySettings(t), Progress: func(int64) io.Writer { return io.Discard }, Report: func(admin.Imported) {},
	}.Import(t.Context(), []string{gittest.Folder(t, map[string]string{"log.jsonl": log.String()})})
	if err != nil {
		t.Fatal(err)
	}
}

func untilKnows(c *lsptest.Client, prompts int) {
	c.Until(fmt.Sprint("the server knows ", prompts, " prompts"), func() bool {
		return strings.HasPrefix(c.Status("").Memory, fmt.Sprint(prompts, " prompt"))
	})
}

func untilStored(t *testing.T, c *lsptest.Client, prompts int) {
	c.Until(fmt.Sprint("the store holds ", prompts, " prompts"), func() bool { return len(memoryHistory(t)) == prompts })
}

// wantHabit looks at every item that a new conversation gets.
func wantHabit(t *testing.T, c *lsptest.Client, want bool) {
	t.Helper()
	box := c.Box("probe")
	defer box.Close()
	box.Type("ship the ")
	if items := box.Items(); strings.Contains(fmt.Sprint(items), memoryWord) != want {
		t.Errorf("the items are %v; want the habit among them: %v", items, want)
	}
}

func TestEditorsSeeEachOthersPromptsAndImports(t *testing.T) {
	lsptest.Home(t)
	first, second := lsptest.Start(t, ""), lsptest.Start(t, "")
	wantHabit(t, second, false)
	first.Teach("a", memoryHabit, memoryHabit)
	untilKnows(second, 2)
	wantHabit(t, second, true)
	memoryImport(t, lsptest.Turns("write the release notes", "Written."))
	untilKnows(first, 3)
	untilKnows(second, 3)
}

func TestAPromptIsLearntOnceAcrossEditorsRestartsAndImport(t *testing.T) {
	lsptest.Home(t)
	prompts := []string{"add a basket", memoryHabit, memoryHabit}
	for range 2 {
		first, second := lsptest.Start(t, ""), lsptest.Start(t, "")
		first.Teach("a", prompts...)
		second.Teach("a", prompts...)
		first.Stop()
		second.Stop()
		memoryImport(t, lsptest.Turns(prompts[0], "Done.", prompts[1], "Done.", prompts[2], "Done."))
	}
	if history := memoryHistory(t); len(history) != len(prompts) {
		t.Errorf("the store holds %+v, want %q", history, prompts)
	}
}

func TestForgetReachesRunningServersAndTheDisk(t *testing.T) {
	for _, by := range []string{"text", "project", "all"} {
		t.Run(by, func(t *testing.T) {
			lsptest.Home(t)
			project := gittest.Folder(t, nil)
			teacher := lsptest.Start(t, project)
			teacher.Teach("a", memoryHabit, memoryHabit)
			untilStored(t, teacher, 2)
			incognito := lsptest.Start(t, project, object{"initializationOptions": object{"incognito": true}})
			servers := []*lsptest.Client{teacher, lsptest.Start(t, project), incognito}
			for _, c := range servers {
				wantHabit(t, c, true)
			}
			showing := teacher.Box("showing")
			if showing.Type("ship the "); !strings.Contains(showing.Ghost(), memoryWord) || !memoryOnDisk(t, memoryWord) {
				t.Fatal("the habit is not on the screen and the disk to begin with")
			}

			memoryForget(t, map[string]admin.Selection{"text": {Text: "QUOKKA"}, "project": {Project: project}}[by])
			for _, c := range servers {
				untilKnows(c, 0)
				wantHabit(t, c, false)
			}
			if ghost := showing.Ghost(); strings.Contains(ghost, memoryWord) {
				t.Errorf("the screen still shows %q", ghost)
			}

			// The conversation goes on, with the forgotten prompts still in it.
			turns := lsptest.Turns(memoryHabit, "Done.", memoryHabit, "Done.", "go on", "Done.")
			teacher.Box("a", turns[:4]...).Converse("a", turns)
			for _, c := range servers {
				c.Stop()
			}
			if history := memoryHistory(t); len(history) != 1 || memoryOnDisk(t, memoryWord) {
				t.Errorf("the store holds %+v, or the forgotten text is on the disk", history)
			}
		})
	}
}

func TestAForgottenPromptThatAClientTellsAgainStaysForgotten(t *testing.T) {
	lsptest.Home(t)
	before := lsptest.Start(t, "")
	before.Teach("a", memoryHabit, memoryHabit)
	before.Stop()
	memoryForget(t, admin.Selection{Text: memoryWord})

	after := lsptest.Start(t, "")
	after.Teach("a", memoryHabit, memoryHabit, "one", "two", "three")
	untilStored(t, after, 3)
	untilKnows(after, 3)
	wantHabit(t, after, false)
}

func TestPromptsSentWhileOthersAreForgottenAreKnownOnce(t *testing.T) {
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	const rounds = 8
	for i := range rounds {
		c.Teach(fmt.Sprint("before ", i), fmt.Sprint("task ", i))
		memoryForget(t, admin.Selection{Text: memoryWord})
		c.Teach(fmt.Sprint("after ", i), fmt.Sprint("chore ", i))
	}
	untilStored(t, c, 2*rounds)
	untilKnows(c, 2*rounds)
}

func TestSecretsAndPastesReachNeitherTheStoreNorTheLog(t *testing.T) {
	lsptest.Home(t)
	secret := "ghp_" + "wT9fK2mQ7xL4vB8nR1cZ6yH3jD5sA0pE7uGi"
	c := lsptest.Start(t, "")
	c.Teach("a", "push the "+memoryWord+" with "+secret, "push the "+memoryWord+" with "+secret, strings.Repeat("wombat ", 100))
	box := c.Box("b")
	if box.Type("push the " + memoryWord + " with "); strings.Contains(fmt.Sprint(box.Items()), "ghp_") {
		t.Errorf("the secret is offered: %v", box.Items())
	}
	c.Stop()
	if !memoryOnDisk(t, memoryWord) || memoryOnDisk(t, secret[:12]) || memoryOnDisk(t, "wombat") || strings.Contains(c.Log(), memoryWord) {
		t.Errorf("the store holds %+v", memoryHistory(t))
	}
}

func TestTheStoreIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the profile's access list does this")
	}
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	c.Teach("a", memoryHabit)
	untilStored(t, c, 1)
	for name := range gittest.Contents(t, memoryDir(t)) {
		if info, err := os.Stat(filepath.Join(memoryDir(t), name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v, %v", name, info, err)
		}
	}
}

func TestDigestsFollowTheLastTenTurns(t *testing.T) {
	lsptest.Home(t)
	c := lsptest.Start(t, "")
	box := c.Box("a")
	var contents []string
	for i := range 12 {
		contents = append(contents, fmt.Sprint("do step ", i), "The first try went well.")
		box.Converse("a", lsptest.Turns(contents...))
	}
	box.Converse("a", lsptest.Turns(contents[:len(contents)-1]...), object{"busy": true})
	contents[len(contents)-1] = "The retry went better."
	box.Converse("a", lsptest.Turns(contents...))
	c.Stop()
	history := memoryHistory(t)
	digested := slices.DeleteFunc(slices.Clone(history), func(entry admin.Entry) bool { return entry.Digest == nil })
	if len(history) != 12 || len(digested) != 10 || digested[0].Content != "do step 2" || !strings.Contains(digested[9].Digest.Result, "retry") {
		t.Errorf("%d of %d prompts have a digest: %+v", len(digested), len(history), digested)
	}
}

func TestOutcomesReachTheStats(t *testing.T) {
	withSequence(t)
	c := lsptest.Start(t, "")
	for i, test := range []struct {
		takes bool
		sent  string
	}{{true, "carry out the plan"}, {true, "carry out the plan carefully"}, {true, "don't carry out the plan"}, {false, "explain the grammar"}} {
		id := fmt.Sprint(i)
		box := c.Box(id, planTurns...)
		if items := box.Items(); test.takes {
			box.Accept(items[0])
		}
		box.Converse(id, append(slices.Clone(planTurns), lsptest.Turns(test.sent)...))
	}
	c.Stop()
	stats, err := admin.ReadStats(t.Context(), memorySettings(t))
	if want := (admin.Outcomes{Accepted: 1, Edited: 1, ChangedCourse: 1, Ignored: 1}); err != nil || stats.Outcomes != want {
		t.Errorf("got %+v and the error %v, want %+v", stats.Outcomes, err, want)
	}
	if want := 2 * (len("carry out the plan") - 1); stats.KeystrokesSaved != want {
		t.Errorf("%d keystrokes were saved, want %d", stats.KeystrokesSaved, want)
	}
}
