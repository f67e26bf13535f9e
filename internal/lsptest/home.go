// Package lsptest drives the real server over a pipe, as an editor would.
package lsptest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
)

// Home gives the test a fresh install: an empty home, and none of the developer's settings or agents' logs.
func Home(t testing.TB) string {
	t.Helper()
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"PREDICT_LSP_", "XDG_", "CODEX_", "CLAUDE_", "PI_", "GEMINI_", "QWEN_", "OPENCODE_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "") // which restores it afterwards
				os.Unsetenv(name)
			}
		}
	}
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LocalAppData"} {
		t.Setenv(name, home)
	}
	return home
}

// Configure writes the user's config.toml. Call Home first.
func Configure(t testing.TB, toml string) {
	t.Helper()
	path, err := settings.File("")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(toml), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Model starts a scripted endpoint and names it in the environment. Call Home first.
func Model(t testing.TB, script ...modeltest.Reply) *modeltest.Server {
	t.Helper()
	server := modeltest.New(t, script...)
	t.Setenv("PREDICT_LSP_BASE_URL", server.URL)
	t.Setenv("PREDICT_LSP_MODEL", server.Settings().Model)
	t.Setenv("PREDICT_LSP_WAIT_MS", "60000") // a busy machine must not make the answer late
	return server
}
