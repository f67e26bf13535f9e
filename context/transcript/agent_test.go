package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// emptyHome points every place where logs are looked for at a new folder.
func emptyHome(t *testing.T) string {
	home := resolved(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "AppData"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"} {
		t.Setenv(name, "")
	}
	return home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// writeLog files a log where host would, for an agent started in cwd, last written some time before noon.
func writeLog(t *testing.T, host, cwd, name string, age time.Duration, records string) string {
	t.Helper()
	dashed := strings.NewReplacer("/", "-", `\`, "-", ":", "-", "_", "-").Replace(cwd)
	folder, header := dashed, `{"type":"progress","sessionId":"s","cwd":%q}`
	switch host {
	case hostCodex:
		folder, header = filepath.Join("2026", "03", "01"), `{"type":"session_meta","payload":{"source":"cli","cwd":%q}}`
	case hostPi:
		folder, header = "-"+dashed+"--", `{"type":"session","cwd":%q}`
	}
	path := filepath.Join(logFolder(host), folder, name+".jsonl")
	write(t, path, fmt.Sprintf(header, cwd)+"\n"+records)
	if err := os.Chtimes(path, noon, noon.Add(-age)); err != nil {
		t.Fatal(err)
	}
	return path
}

func quoting(reply string) string {
	return "# ─── Claude's last response ───\n# " + strings.ReplaceAll(reply, "\n", "\n# ") + "\n# ─── " + claudeRule + " ───\n"
}

func TestPromptFile(t *testing.T) {
	home := emptyHome(t)
	t.Setenv("CODEX_HOME", filepath.Join(home, "elsewhere"))
	for path, want := range map[string]string{
		"tmp/claude-prompt-0b1c2d3e-0000-4000-8000-000000000001.md": hostClaude,
		"tmp/pi-editor-1772359200000.pi.md":                         hostPi,
		"tmp/pi-editor-Ab3/prompt.md":                               hostPi,
		".codex/editor/.tmpAb3.md":                                  hostCodex,
		"elsewhere/editor/.tmpAb3.md":                               hostCodex,
		"docs/claude-prompt-guide.md":                               "",
		"docs/editor/notes.md":                                      "",
		"docs/prompt.md":                                            "",
		"tmp/tmpab3.md":                                             "",
	} {
		if host, ok := PromptFile(filepath.Join(home, path)); host != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", path, host, ok)
		}
	}
}

func TestPromptStart(t *testing.T) {
	for _, test := range []struct{ host, before, prompt string }{
		{hostClaude, "", "# a heading I typed\n"},
		{hostClaude, quoting("Done.\n\nMore?"), "\n# a heading I typed"},
		{hostClaude, strings.ReplaceAll(quoting("It says: "+claudeRule), "\n", "\r\n"), ""},
		{hostClaude, "", "why does it say " + claudeRule + "?\n"},
		{hostCodex, "", quoting("pasted")},
	} {
		if got := PromptStart(test.host, test.before+test.prompt); got != len(test.before) {
			t.Errorf("%q: got %d, want %d", test.before+test.prompt, got, len(test.before))
		}
	}
}

func TestLogsOfAProject(t *testing.T) {
	for _, host := range []string{hostClaude, hostCodex, hostPi} {
		t.Run(host, func(t *testing.T) {
			home := emptyHome(t)
			root := filepath.Join(home, "code", "tide_tables")
			write(t, filepath.Join(root, ".git", "HEAD"), "")
			if _, ok := FindLog(host, root, ""); ok {
				t.Error("found a log in an empty home")
			}
			old := writeLog(t, host, root, "old", 48*time.Hour, "")
			below := writeLog(t, host, filepath.Join(root, "web"), "below", 24*time.Hour, "")
			current := writeLog(t, host, root, "current", time.Minute, "")
			writeLog(t, host, root+"-2", "sibling", 0, "")
			writeLog(t, host, filepath.Dir(root), "above the repository", 0, "")
			write(t, filepath.Join(root, "vendored", ".git", "HEAD"), "")
			writeLog(t, host, filepath.Join(root, "vendored"), "another repository", 0, "")
			inHome := writeLog(t, host, home, "home", time.Second, "")

			for folder, want := range map[string]string{root: current, filepath.Join(root, "docs"): current, home: inHome} {
				if log, _ := FindLog(host, folder, ""); log.Path != want || log.Evidence == "" {
					t.Errorf("from %s: got %+v", folder, log)
				}
			}
			if got := ProjectLogs(host, root); !slices.Equal(got, []string{current, below, old}) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestFindLogWeighsTheEvidence(t *testing.T) {
	root := filepath.Join(emptyHome(t), "tides")
	check := func(promptText, want, evidence string) {
		t.Helper()
		if log, _ := FindLog(hostClaude, root, promptText); log.Path != want || !strings.Contains(log.Evidence, evidence) {
			t.Errorf("got %+v, want %s for %q", log, want, evidence)
		}
	}
	long := strings.Repeat(claudeUser("filler"), tailBytes/50)
	yesterday := writeLog(t, hostClaude, root, "yesterday", 24*time.Hour, long+claudeReply("Plotted.\n\n# Next\nLabel it?", "end_turn"))
	check("", yesterday, "only")
	working := writeLog(t, hostClaude, root, "working", time.Minute, claudeUser("hi"))
	check("", working, "newest")
	finished := writeLog(t, hostClaude, root, "finished", 5*time.Minute, claudeReply("Done.", "end_turn"))
	writeLog(t, hostClaude, filepath.Join(root, "web"), "below", 0, claudeReply("Done.", "end_turn"))
	check("", finished, "finished")
	check(quoting("… (earlier output truncated)\n# Next\nLabel it?"), yesterday, "quoted")
	check(quoting("Said in no log."), finished, "finished")
}

func TestFindLogSkipsUnattendedRuns(t *testing.T) {
	root := filepath.Join(emptyHome(t), "tides")
	claude := filepath.Dir(writeLog(t, hostClaude, root, "agent-1", 0, ""))
	writeLog(t, hostClaude, root, filepath.Join("s", "subagents", "1"), 0, "")
	write(t, filepath.Join(claude, "headless.jsonl"), fmt.Sprintf(`{"type":"user","entrypoint":"sdk-cli","cwd":%q}`, root))
	write(t, filepath.Join(claude, "side.jsonl"), fmt.Sprintf(`{"type":"user","isSidechain":true,"cwd":%q}`, root))
	write(t, filepath.Join(logFolder(hostCodex), "exec.jsonl"), fmt.Sprintf(`{"type":"session_meta","payload":{"source":"exec","cwd":%q}}`, root))
	for _, host := range []string{hostClaude, hostCodex} {
		if log, ok := FindLog(host, root, ""); ok {
			t.Errorf("found %s", log.Path)
		}
	}
}

func TestLogFolders(t *testing.T) {
	home := emptyHome(t)
	if got := LogFolders(); len(got) > 0 {
		t.Errorf("an empty home has %q", got)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, "claude"))
	t.Setenv("PI_CODING_AGENT_DIR", "~/pi")
	t.Setenv("PREDICT_LSP_VSCODE_USER", filepath.Join(home, "moved"))
	config, _ := os.UserConfigDir()
	want := []string{
		filepath.Join(home, "claude", "projects"),
		filepath.Join(home, ".codex", "sessions"),
		filepath.Join(home, "pi", "sessions"),
		filepath.Join(config, "Code", "User", "workspaceStorage", "a1", "chatSessions"),
		filepath.Join(home, "moved", "workspaceStorage", "b2", "chatSessions"),
	}
	for _, folder := range want {
		write(t, filepath.Join(folder, "log.jsonl"), "")
	}
	if got := LogFolders(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
