package admin

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
)

// installed leaves only these programs on PATH.
func installed(t *testing.T, programs ...string) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	for _, program := range programs {
		if runtime.GOOS == "windows" {
			program += ".exe"
		}
		if err := os.WriteFile(filepath.Join(folder, program), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDoctorListsAgentsLogsAndPlugins(t *testing.T) {
	home := patient(t)
	installed(t, "claude", "pi")
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "")
	gittest.Write(t, home, ".claude/projects/p/a.jsonl", `{"type":"user","message":{"content":"hi"}}`)
	gittest.Write(t, home, ".qwen/projects/p/chats/b.jsonl", `{"of":"a later release"}`)
	gittest.Write(t, home, ".pi/agent/settings.json", `{"packages":["/opt/predict-lsp/pi"]}`)
	var report strings.Builder
	checkAgents(t.Context(), "", func(check string) func(Health, string) {
		return func(health Health, message string) { fmt.Fprintf(&report, "%s %s: %s\n", health, check, message) }
	})
	for _, want := range []string{
		"ok agent: Claude Code (", "Logs: 1, in " + filepath.Join(home, ".claude", "projects"), "Claude Code does not have the plugin",
		"ok plugin: pi has the plugin", "warning agent: Qwen Code", "No turns were found", "warning editor: $EDITOR names no editor",
	} {
		if !strings.Contains(report.String(), want) || strings.Contains(report.String(), "Codex") {
			t.Errorf("want %q, and no Codex, in:\n%s", want, &report)
		}
	}
}

func TestDoctorChecksTheEditor(t *testing.T) {
	installed(t, "nvim", "code", "nano")
	for _, test := range []struct{ visual, editor, want string }{
		{"", "nvim --clean", "ok $EDITOR"},
		{"code --wait", "nano", "ok $VISUAL"},
		{"code", "nvim", "Add --wait"},
		{"", "nano", "not known to work"},
		{"", "hx", "not on PATH"},
	} {
		t.Setenv("VISUAL", test.visual)
		t.Setenv("EDITOR", test.editor)
		if health, message := checkEditor(); !strings.Contains(string(health)+" "+message, test.want) {
			t.Errorf("%+v: got %s: %s", test, health, message)
		}
	}
}
