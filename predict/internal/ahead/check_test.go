package ahead

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/internal/git/gittest"
)

// TestMain lets the test binary stand in for a project's check command, and for a server that is killed.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "act" {
		os.Exit(m.Run())
	}
	switch args := os.Args[3:]; os.Args[2] {
	case "report":
		status, _ := exec.Command("git", "status", "--porcelain").Output()
		source, _ := os.ReadFile("math.go")
		guide, _ := os.ReadFile("docs/guide.md")
		_, dependency := os.Stat("node_modules/dep/index.js")
		_, ignored := os.Stat("build")
		fmt.Printf("%s%s%v %v %v %q", status, guide, strings.Contains(string(source), "return 1"), dependency == nil, ignored == nil, os.Getenv("SERVICE_TOKEN"))
		_ = errors.Join(os.Remove("math.go"), os.WriteFile("node_modules/cache", nil, 0o600), exec.Command("git", "add", "--all").Run(), os.Chmod("docs", 0o500))
		os.Exit(1)
	case "spawn":
		_ = exec.Command(os.Args[0], "act", "hang", args[0]).Run()
	case "hang":
		if conn, err := net.Dial("tcp", args[0]); err == nil {
			dir, _ := os.Getwd()
			fmt.Fprintln(conn, dir)
			_, _ = io.Copy(io.Discard, conn)
		}
	case "serve":
		_, _ = Prepare(context.Background(), scripted(fixOne, says("Done.")), checkedJob(args[0], "spawn", args[1]))
	}
}

func checkedJob(root string, act ...string) Job {
	job := jobIn(root)
	program, _ := os.Executable()
	job.Settings.AheadRunChecks, job.Settings.AheadCheckCommand = true, append([]string{program, "act"}, act...)
	return job
}

// ownCache gives the test its own folder for worktrees, which must be empty when it ends.
func ownCache(t *testing.T) string {
	t.Helper()
	if goCache, err := exec.Command("go", "env", "GOCACHE").Output(); err == nil {
		t.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
	}
	t.Setenv(map[bool]string{true: "HOME", false: "XDG_CACHE_HOME"}[runtime.GOOS == "darwin"], t.TempDir())
	t.Setenv("LocalAppData", t.TempDir())
	dir, err := worktreesDir()
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
	return dir
}

func TestWorktreeHoldsHeadChangesAndDraft(t *testing.T) {
	ownCache(t)
	t.Setenv("SERVICE_TOKEN", "hunter2")
	job, announced := checkedJob(sampleProject(t), "report"), false
	job.checking = func() { announced = true }
	draft := prepare(t, scripted(fixOne, says("Done.")), job)
	want := Check{Failed, "M docs/guide.md\n D gone.txt\n M math.go\n?? \"my notes\"\nunstaged\ntrue true false \"\""}
	if draft.Check != want || !announced || draft.Label() != "draft: 1 file, +1 -1, tests fail" {
		t.Errorf("check = %q, label = %q", draft.Check, draft.Label())
	}
}

func TestGoTestsRunOnTheDraft(t *testing.T) {
	ownCache(t)
	top := gittest.Repo(t, map[string]string{
		"app/go.mod": "module app\n", "app/math.go": mathGo,
		"app/math_test.go": "package app\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) {\n\tif One() != 1 {\n\t\tt.Fail()\n\t}\n}\n",
	})
	untouched(t, top)
	job := jobIn(filepath.Join(top, "app"))
	job.Settings.AheadRunChecks = true
	if draft := prepare(t, scripted(fixOne, says("Done.")), job); draft.Label() != "draft: 1 file, +1 -1, tests pass" {
		t.Errorf("check = %+v", draft.Check)
	}
}

func TestWhenChecksRun(t *testing.T) {
	ownCache(t)
	for name, test := range map[string]struct {
		adjust func(*Job)
		want   Verdict
	}{
		"asked for":       {func(*Job) {}, Passed},
		"no opt-in":       {func(j *Job) { j.Settings.AheadRunChecks = false }, ""},
		"not named":       {func(j *Job) { j.Prompt = "fix the latest checkout page" }, ""},
		"unknown project": {func(j *Job) { j.Settings.AheadCheckCommand = nil }, NotRun},
		"missing program": {func(j *Job) { j.Settings.AheadCheckCommand = []string{"no-such-check"} }, NotRun},
		"no repository":   {func(j *Job) { j.Root = gittest.Folder(t, map[string]string{"math.go": mathGo}) }, Passed},
	} {
		job := checkedJob(sampleProject(t), "pass")
		if test.adjust(&job); prepare(t, scripted(fixOne, says("Done.")), job).Check.Verdict != test.want {
			t.Errorf("%s: want %q", name, test.want)
		}
	}
	for marker, want := range map[string]string{"Cargo.toml": "cargo test", "mix.exs": "mix test", "package.json": "npm test", "pyproject.toml": "pytest"} {
		if got := usualCheck(gittest.Folder(t, map[string]string{marker: ""})); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: %q", marker, got)
		}
	}
}

// grandchild listens for a process that a check started. started waits for it, and returns a function that waits for its death.
func grandchild(t *testing.T) (address string, started func() (died func())) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String(), func() func() {
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = bufio.NewReader(conn).ReadString('\n')
		return func() {
			defer conn.Close()
			_, _ = io.Copy(io.Discard, conn)
		}
	}
}

func TestCancellingACheckEndsItsProcesses(t *testing.T) {
	ownCache(t)
	address, started := grandchild(t)
	ctx, cancel := context.WithCancel(t.Context())
	job, done := checkedJob(sampleProject(t), "spawn", address), make(chan error)
	go func() {
		_, err := Prepare(ctx, scripted(fixOne, says("Done.")), job)
		done <- err
	}()
	died := started()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	died()
}

func TestCheckHasATimeLimit(t *testing.T) {
	ownCache(t)
	address, _ := grandchild(t)
	job := checkedJob(sampleProject(t), "hang", address)
	job.Settings.AheadCheckSeconds = 1
	if check := prepare(t, scripted(fixOne, says("Done.")), job).Check; check.Verdict != TimedOut {
		t.Errorf("check = %+v", check)
	}
}

func TestKilledServerLeavesNothing(t *testing.T) {
	worktrees := ownCache(t)
	address, started := grandchild(t)
	server := exec.Command(os.Args[0], "act", "serve", sampleProject(t), address)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	died := started()
	removals, err := fsnotify.NewWatcher()
	if err != nil {
		t.Fatal(err)
	}
	defer removals.Close()
	if err := errors.Join(removals.Add(worktrees), server.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = server.Wait()
	died()
	if runtime.GOOS == "windows" {
		Sweep()
	}
	for event := range removals.Events {
		if event.Has(fsnotify.Remove) {
			break
		}
	}
}

func TestSweepRemovesOnlyTheWorktreesOfDeadServers(t *testing.T) {
	worktrees := ownCache(t)
	dead := exec.Command(os.Args[0], "act", "pass")
	if err := dead.Run(); err != nil {
		t.Fatal(err)
	}
	alive := fmt.Sprint(os.Getpid(), "-1")
	gittest.Write(t, worktrees, fmt.Sprint(dead.Process.Pid, "-1/a"), "")
	gittest.Write(t, worktrees, alive+"/a", "")
	Sweep()
	if _, err := os.Stat(filepath.Join(worktrees, alive)); err != nil {
		t.Error("a running server's worktree was removed")
	}
	removeAll(filepath.Join(worktrees, alive))
}
