package lsp_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/lsp"
	"predict-lsp/predict/admin"
)

// withStoreKey has git, the one program that tests may rely on, print the key.
func withStoreKey(t *testing.T, key string) {
	lsptest.Configure(t, fmt.Sprintf(`store_key_command = ["git", "-c", "store.key=%s", "config", "store.key"]`, key))
}

func withHabitStored(t *testing.T) {
	c := lsptest.Start(t, "")
	c.Teach("earlier", memoryHabit, memoryHabit)
	c.Stop()
}

func storeFile(t *testing.T) string { return filepath.Join(memoryDir(t), "store.db") }

// openStoreAsOutsider runs a statement on a connection that stays open until it is closed or the test ends.
func openStoreAsOutsider(t *testing.T, statement string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", storeFile(t)+"?_pragma=busy_timeout(60000)")
	if err == nil {
		t.Cleanup(func() { db.Close() })
		db.SetMaxOpenConns(1)
		_, err = db.Exec(statement)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func wantToldOnce(t *testing.T, c *lsptest.Client, cause string) {
	t.Helper()
	told := append([]object{c.Next("window/showMessage")}, c.Drain("window/showMessage")...)
	if len(told) != 1 || !strings.Contains(fmt.Sprint(told), cause) {
		t.Errorf("the person was told %v, want one message with %q", told, cause)
	}
}

func TestAKeyEncryptsWhatIsStored(t *testing.T) {
	lsptest.Home(t)
	withHabitStored(t)
	withStoreKey(t, "right")
	c := lsptest.Start(t, "")
	c.Teach("a", "feed the wombat")
	wantHabit(t, c, true)
	if untilStored(t, c, 3); memoryOnDisk(t, memoryWord) || memoryOnDisk(t, "wombat") {
		t.Error("a prompt is on the disk in clear text")
	}
}

func TestAServerLeftWithoutTheKeyCannotMissAForget(t *testing.T) {
	lsptest.Home(t)
	withHabitStored(t)
	c := lsptest.Start(t, "")
	withStoreKey(t, "new")
	memoryForget(t, admin.Selection{Text: memoryWord})
	untilKnows(c, 0)
	wantHabit(t, c, false)
	wantToldOnce(t, c, "restart")
}

func TestAStoreThatCannotBeUsedIsLeftAloneAndTheServerCarriesOn(t *testing.T) {
	for cause, spoil := range map[string]func(*testing.T){
		"wrong key": func(t *testing.T) { withStoreKey(t, "wrong") },
		"encrypted": func(t *testing.T) { lsptest.Configure(t, "") },
		"damaged":   func(t *testing.T) { gittest.Write(t, memoryDir(t), "store.db", strings.Repeat("junk ", 2000)) },
		"newer":     func(t *testing.T) { openStoreAsOutsider(t, "PRAGMA user_version = 99").Close() },
	} {
		t.Run(cause, func(t *testing.T) {
			lsptest.Home(t)
			withStoreKey(t, "right")
			lsptest.Start(t, "").Stop()
			spoil(t)
			before := fmt.Sprint(gittest.Contents(t, memoryDir(t)))

			c := lsptest.Start(t, "")
			c.Teach("a", memoryHabit, memoryHabit)
			wantHabit(t, c, true)
			wantToldOnce(t, c, cause)
			c.Stop()
			if _, err := admin.Forget(t.Context(), memorySettings(t), admin.Selection{}); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("forget gave the error %v", err)
			}
			if fmt.Sprint(gittest.Contents(t, memoryDir(t))) != before {
				t.Error("the store's files changed")
			}
		})
	}
}

func TestALockedStoreDelaysNoAnswerAndLosesNothing(t *testing.T) {
	lsptest.Home(t)
	withHabitStored(t)
	outsider := openStoreAsOutsider(t, "BEGIN EXCLUSIVE")
	c := lsptest.Start(t, "")
	c.Teach("a", "feed the wombat")
	wantHabit(t, c, true)
	if _, err := outsider.Exec("COMMIT"); err != nil {
		t.Fatal(err)
	}
	untilStored(t, c, 3)
}

func TestAReadOnlyStoreIsStillRead(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("file modes bind neither root nor Windows")
	}
	lsptest.Home(t)
	withHabitStored(t)
	dir := memoryDir(t)
	t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
	if os.Chmod(storeFile(t), 0o400) != nil || os.Chmod(dir, 0o500) != nil {
		t.Fatal("cannot take away write access")
	}
	c := lsptest.Start(t, "")
	wantHabit(t, c, true)
	c.Teach("a", "feed the wombat")
	untilKnows(c, 3)
	wantToldOnce(t, c, "cannot be written")
}

func TestAFolderThatCannotBeMadeLeavesTheServerLearning(t *testing.T) {
	home := lsptest.Home(t)
	gittest.Write(t, home, "file", "")
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "file"))
	c := lsptest.Start(t, "")
	c.Teach("a", memoryHabit, memoryHabit)
	wantHabit(t, c, true)
	wantToldOnce(t, c, "in memory only")
}

const serveVariable = "LSP_TEST_SERVE"

func TestEightServersWhileSomeAreKilled(t *testing.T) {
	if os.Getenv(serveVariable) != "" {
		_ = lsp.Serve(context.Background(), os.Stdin, os.Stdout, lsp.Options{})
		os.Stdout.Close() // the test's own verdict is no protocol
		return
	}
	lsptest.Home(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const servers, each = 8, 10
	var processes [servers]*exec.Cmd
	var clients [servers]*lsptest.Client
	for i := range servers {
		processes[i] = exec.Command(self, "-test.run=^"+t.Name()+"$")
		processes[i].Env = append(os.Environ(), serveVariable+"=1")
		clients[i] = lsptest.StartProcess(t, processes[i])
	}
	teach := func(server int, kind string) (prompts []string) {
		for n := range each {
			prompts = append(prompts, fmt.Sprint(kind, " task ", n, " of editor ", server))
		}
		clients[server].Teach(fmt.Sprint(kind, server), prompts...)
		clients[server].Status("") // so that the server is not killed in the middle of a message
		return prompts
	}
	var promised []string
	for i := range servers {
		promised = append(promised, teach(i, "early")...)
	}
	untilStored(t, clients[0], len(promised))
	for i := range servers {
		if late := teach(i, "late"); i%2 == 0 {
			promised = append(promised, late...)
		} else if err := processes[i].Process.Kill(); err != nil {
			t.Fatal(err)
		}
	}
	for i := range servers {
		if i%2 == 0 {
			clients[i].Stop()
		} else if clients[i].Exit() == nil {
			t.Error("a killed server ended well")
		}
	}

	var kept []string
	for _, entry := range memoryHistory(t) {
		if slices.Contains(kept, entry.Content) {
			t.Errorf("%q is stored twice", entry.Content)
		}
		kept = append(kept, entry.Content)
	}
	for _, prompt := range promised {
		if !slices.Contains(kept, prompt) {
			t.Errorf("%q was lost", prompt)
		}
	}
	next := lsptest.Start(t, "")
	next.Teach("next", memoryHabit)
	untilStored(t, next, len(kept)+1)
}
