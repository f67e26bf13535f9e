// Package gittest makes real repositories for tests.
package gittest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Folder returns a new temporary folder that holds files, given as path and content.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		Write(t, dir, name, content)
	}
	return dir
}

// Repo returns a new repository with files in its one commit.
func Repo(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := Folder(t, files)
	Git(t, dir, "init", "--template=", "--initial-branch=main")
	Commit(t, dir)
	return dir
}

// Commit commits everything in dir.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--quiet", "--allow-empty", "--message=Change things")
}

// Git runs git as a person would, with none of the developer's settings.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := Command(t, dir, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// Command is Git for a command that may fail.
func Command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	options := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "gc.auto=0"}
	cmd := exec.CommandContext(t.Context(), "git", append(options, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	return cmd
}

// Write writes one file, and the folders above it.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Link makes a symbolic link, or skips the test where that is not allowed.
func Link(t testing.TB, dir, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
		t.Skip(err)
	}
}

// Contents maps everything under dir, .git included, to its bytes, for comparing before and after.
func Contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	tree := os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = fs.ReadFile(tree, name)
		}
		contents[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}
