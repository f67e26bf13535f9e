// Package git runs git in a repository that is not trusted. No program that a configuration names is started,
// nothing is fetched, and the index is never locked.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	timeLimit   = 20 * time.Second
	outputLimit = 32 << 20
)

// inert turns off each setting that has a fixed name and starts a program, or writes the index.
var inert = []string{
	"core.fsmonitor=",
	"core.hooksPath=" + os.DevNull,
	"core.quotePath=false",
	"diff.autoRefreshIndex=false", // git diff rewrites the index even with --no-optional-locks
	"diff.ignoreSubmodules=all",   // a submodule has a configuration of its own
	"diff.submodule=short",
	"status.submoduleSummary=false",
	"submodule.recurse=false",
	"log.showSignature=false",
	"format.pretty=medium", // a format can ask for a signature, which gpg.program checks
	"color.ui=false",
	"gc.auto=0",
	"maintenance.auto=false",
}

// inherited are the GIT_ variables that say where git and the user's own settings are. The others could redirect a command.
var inherited = []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"}

// Top returns the nearest folder at or above dir that holds .git.
func Top(dir string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Dir returns where the working tree at top keeps its HEAD and index. In a linked worktree .git is a file that points there.
func Dir(top string) string {
	dir := filepath.Join(top, ".git")
	if target, linked := strings.CutPrefix(readLine(dir), "gitdir:"); linked {
		return resolve(top, strings.TrimSpace(target))
	}
	return dir
}

// resolve returns a path that git gave either whole or from base.
func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// A Repo runs commands in one folder of a working tree. Open one for each piece of work, since it knows only the filters
// that were configured then. A command that prints a patch must also be given NoDiffPrograms.
type Repo struct {
	dir     string
	prefix  string // dir, from the top of the working tree: empty, or ending in a slash
	options []string

	hasRemote, hasFilters bool
}

// NoDiffPrograms returns the options that keep diff, log and show from starting a program.
func NoDiffPrograms() []string {
	return []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=all"}
}

// Open prepares to run git in dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	top, ok := Top(dir)
	if !ok {
		return nil, fmt.Errorf("%s is not in a git repository", dir)
	}
	// Naming the working tree overrides core.worktree, which could point anywhere.
	repo := &Repo{dir: dir, options: []string{"--no-pager", "--no-optional-locks", "--literal-pathspecs", "--work-tree=" + top}}
	if below, err := filepath.Rel(top, dir); err == nil && below != "." {
		repo.prefix = filepath.ToSlash(below) + "/"
	}
	for _, setting := range inert {
		repo.options = append(repo.options, "-c", setting)
	}
	keys, err := repo.Output(ctx, "config", "-z", "--name-only", "--list")
	if err != nil {
		return nil, err
	}
	for key := range strings.SplitSeq(keys, "\x00") {
		repo.hasRemote = repo.hasRemote || strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url")
		if strings.HasPrefix(key, "filter.") {
			repo.hasFilters = true
			// Unlike -c, --config-env copes with an equals sign in the filter's name.
			repo.options = append(repo.options, "--config-env="+key+"=GIT_EMPTY_VALUE")
		}
	}
	return repo, nil
}

// Output runs a command and returns what it printed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var stdout, stderr limited
	cmd := exec.CommandContext(ctx, "git", slices.Concat(r.options, args)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.dir, environment(), time.Second
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if stdout.full {
			err = errTooLong
		}
		return stdout.kept.String(), fmt.Errorf("git %s: %w: %.500s", args[0], errors.Join(err, ctx.Err()), bytes.TrimSpace(stderr.kept.Bytes()))
	}
	return stdout.kept.String(), nil
}

func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(inherited, name)
	})
	// A partial clone fetches missing objects through whatever its remote names. Git before 2.45 knows only the second guard.
	return append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "GIT_EMPTY_VALUE=", "LC_ALL=C")
}

var errTooLong = fmt.Errorf("printed more than the limit of %d MB", outputLimit>>20)

type limited struct {
	kept bytes.Buffer
	full bool
}

func (l *limited) Write(p []byte) (int, error) {
	if l.full = l.kept.Len()+len(p) > outputLimit; l.full {
		return 0, errTooLong
	}
	return l.kept.Write(p)
}
