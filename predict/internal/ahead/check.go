package ahead

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/text"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/privacy"
)

// A Verdict says how a draft's checks went. It is empty when none were called for.
type Verdict string

// The verdicts, as a label shows them.
const (
	Passed   Verdict = "tests pass"
	Failed   Verdict = "tests fail"
	TimedOut Verdict = "tests timed out"
	NotRun   Verdict = "tests not run"
)

// A Check is the result of running the project's checks on a draft.
type Check struct {
	Verdict Verdict
	Detail  string // why they were not run, or the redacted end of what they printed when they failed
}

const (
	keptOutput  = 16 << 10
	shownOutput = 400
)

var (
	checkWords = text.NewList("language.checking")

	usualChecks = []struct{ marker, command string }{
		{"go.mod", "go test ./..."},
		{"Cargo.toml", "cargo test"},
		{"mix.exs", "mix test"},
		{"package.json", "npm test"},
		{"pytest.ini", "pytest"}, {"pyproject.toml", "pytest"}, {"conftest.py", "pytest"}, {"setup.py", "pytest"}, {"setup.cfg", "pytest"}, {"tox.ini", "pytest"},
	}

	// passedOn are the variables that tell tools where they and their caches are. Any other could hold a secret.
	passedOn = strings.Fields(`PATH HOME USER LOGNAME LANG LC_ALL TZ XDG_CACHE_HOME
		GOROOT GOPATH GOCACHE GOMODCACHE GOTOOLCHAIN CGO_ENABLED CARGO_HOME RUSTUP_HOME MIX_HOME HEX_HOME JAVA_HOME VIRTUAL_ENV CONDA_PREFIX
		SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES`)
)

// check runs the project's checks on the draft, in a worktree that is gone when it returns.
func (d *Draft) check(ctx context.Context, s settings.Settings) Check {
	command := s.AheadCheckCommand
	if len(command) == 0 {
		if command = usualCheck(d.root); command == nil {
			return Check{NotRun, "this project has no known check command; set ahead_check_command"}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(s.AheadCheckSeconds)*time.Second)
	defer cancel()
	output, err := d.runInWorktree(ctx, command)
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return Check{Verdict: Passed}
	case ctx.Err() != nil:
		return Check{TimedOut, fmt.Sprintf("ahead_check_seconds is %d", s.AheadCheckSeconds)}
	case exited && output != nil:
		text := strings.TrimSpace(privacy.Masked(string(output.bytes)))
		return Check{Failed, strings.ToValidUTF8(text[max(0, len(text)-shownOutput):], "")}
	default:
		return Check{NotRun, err.Error()}
	}
}

func usualCheck(root string) []string {
	for _, usual := range usualChecks {
		if _, err := os.Stat(filepath.Join(root, usual.marker)); err != nil {
			continue
		}
		if usual.command == "pytest" {
			for _, dir := range []string{".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"} {
				if program, err := exec.LookPath(filepath.Join(root, dir, "pytest")); err == nil {
					return []string{program}
				}
			}
		}
		return strings.Fields(usual.command)
	}
	return nil
}

// runInWorktree returns no output if the command never started.
func (d *Draft) runInWorktree(ctx context.Context, command []string) (*tail, error) {
	w, err := newWorktree()
	if err != nil {
		return nil, err
	}
	defer w.remove()
	project, err := w.fill(ctx, d)
	if err != nil {
		return nil, err
	}
	output := &tail{}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = project, output, output, time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(passedOn, strings.ToUpper(name))
	})
	cmd.Env = append(cmd.Env, "CI=true", "NO_COLOR=1", "PWD="+project, "TMPDIR="+w.temp(), "TEMP="+w.temp(), "TMP="+w.temp(),
		// A virtual environment lives in the project, and an editable install in it points back at the project's own code.
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+project+string(os.PathListSeparator)+filepath.Join(project, "src"))
	if err = runFamily(cmd); errors.Is(err, exec.ErrWaitDelay) {
		err = nil // it passed, but left a child holding its output
	}
	return output, err
}

// A tail keeps the end of what is written to it.
type tail struct{ bytes []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.bytes = append(t.bytes, p...)
	t.bytes = t.bytes[max(0, len(t.bytes)-keptOutput):]
	return len(p), nil
}
