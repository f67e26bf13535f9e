package transcript

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"predict-lsp/internal/project"
)

// emptyHome points every place where logs are looked for at a new folder.
func emptyHome(t *testing.T) string {
	home := project.Real(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "AppData"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR",
		"XDG_DATA_HOME", "GEMINI_CLI_HOME", "QWEN_HOME", "QWEN_RUNTIME_DIR", "OPENCODE_DB", "PREDICT_LSP_VSCODE_USER"} {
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
		"tmp/gemini-edit-Ab3/buffer.txt":                            hostGemini,
		"tmp/qwen-edit-Ab3/buffer.txt":                              hostQwen,
		"tmp/1772359200000.md":                                      hostOpenCode,
		"tmp/20260301.md":                                           "",
		"docs/buffer.txt":                                           "",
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
		{hostClaude, strings.ReplaceAll(quoting("Done."), "\n", "\r"), "go on"},
		{hostClaude, "", "why does it say " + claudeRule + "?\n"},
		{hostCodex, "", quoting("pasted")},
	} {
		if got := PromptStart(test.host, test.before+test.prompt); got != len(test.before) {
			t.Errorf("%q: got %d, want %d", test.before+test.prompt, got, len(test.before))
		}
	}
}

var fileAgents = []string{hostClaude, hostCodex, hostPi, hostGemini, hostQwen}

// writeLog files a log where host would, for an agent started in cwd, last written some time ago.
func writeLog(t *testing.T, host, cwd, id string, age time.Duration, records string) string {
	t.Helper()
	name, header := filepath.Join("renamed", id+".jsonl"), `{"type":"progress","sessionId":"s","cwd":%q}`
	folder := formatNamed(host).folders("")
	switch host {
	case hostCodex:
		name, header = filepath.Join("2026", "03", "01", "rollout-"+id+".jsonl"), `{"type":"session_meta","payload":{"source":"cli","cwd":%q}}`
	case hostPi:
		folder, header = folder[1:], `{"type":"session","cwd":%q}`
	case hostQwen:
		folder, name = folder[1:], filepath.Join("project", "chats", id+".jsonl")
	case hostGemini:
		name, header = filepath.Join(id, "chats", "session-"+id+".jsonl"), `{"sessionId":"s","projectHash":%q}`
		write(t, filepath.Join(folder[0], id, ".project_root"), cwd)
	}
	path := filepath.Join(folder[0], name)
	write(t, path, fmt.Sprintf(header, cwd)+"\n"+records)
	touch(t, path, age)
	return path
}

func touch(t *testing.T, path string, age time.Duration) {
	t.Helper()
	if err := os.Chtimes(path, noon, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
}

// wantLog wants no log if path is empty.
func wantLog(t *testing.T, host, folder, promptText, path string, doubtful bool) {
	t.Helper()
	if log, found := FindLog(host, folder, promptText); log.Path != path || found != (path != "") || log.Doubtful != doubtful || log.Evidence == "" {
		t.Errorf("got %+v, want %q, doubtful %v", log, path, doubtful)
	}
}

// runAgent starts a process in folder that goes by the agent's name, and does nothing until the test ends.
func runAgent(t *testing.T, host, folder string) (pid int) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	agent := exec.CommandContext(t.Context(), self)
	agent.Args, agent.Dir, agent.Env = []string{formatNamed(host).Program, "-idle"}, folder, []string{"BE_IDLE=1"}
	output, err := agent.StdoutPipe()
	if err := errors.Join(err, os.MkdirAll(folder, 0o700), agent.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = agent.Wait() }) // it was killed

	// A process that has only just started shows no command line.
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	return agent.Process.Pid
}

func TestWithoutEvidenceTheProjectsNewestLogIsDoubtful(t *testing.T) {
	for _, host := range fileAgents {
		t.Run(host, func(t *testing.T) {
			home := emptyHome(t)
			root := filepath.Join(home, "code", "tide_tables")
			write(t, filepath.Join(root, ".git", "HEAD"), "")
			wantLog(t, host, root, "", "", false)
			writeLog(t, host, root, "old", 48*time.Hour, "")
			wantLog(t, host, root, "", "", false)
			wantLog(t, host, root, "", writeLog(t, host, filepath.Join(root, "web"), "below", time.Hour, ""), true)

			current := writeLog(t, host, root, "current", time.Minute, "")
			writeLog(t, host, root+"-2", "sibling", 0, "")
			writeLog(t, host, filepath.Dir(root), "above", 0, "")
			write(t, filepath.Join(root, "vendored", ".git", "HEAD"), "")
			writeLog(t, host, filepath.Join(root, "vendored"), "nested", 0, "")
			inHome := writeLog(t, host, home, "home", time.Second, "")
			for folder, want := range map[string]string{root: current, filepath.Join(root, "docs"): current, home: inHome} {
				wantLog(t, host, folder, "", want, true)
			}

			runAgent(t, host, root)
			wantLog(t, host, root, "", "", false) // it started after the last log was written
		})
	}
}

func TestTheQuotedReplyNamesTheLog(t *testing.T) {
	root := filepath.Join(emptyHome(t), "tides")
	long := strings.Repeat(claudeUser("filler"), tailBytes/50)
	yesterday := writeLog(t, hostClaude, root, "yesterday", 24*time.Hour, long+claudeReply("Plotted.\n\n# Next\nLabel it?", "end_turn"))
	writeLog(t, hostClaude, root, "today", time.Minute, claudeReply("Done.", "end_turn"))
	wantLog(t, hostClaude, root, quoting("… (earlier output truncated)\n# Next\nLabel it?"), yesterday, false)
	wantLog(t, hostClaude, root, quoting("Said before a rewind."), "", false)
}

func TestAnAgentThatNotesItsConversation(t *testing.T) {
	for host, folder := range map[string]string{hostClaude: ".claude", hostQwen: ".qwen"} {
		t.Run(host, func(t *testing.T) {
			home := emptyHome(t)
			root := filepath.Join(home, "tides")
			note := func(pid int, id string) {
				write(t, filepath.Join(home, folder, "sessions", strconv.Itoa(pid)+".json"), fmt.Sprintf(`{"sessionId":%q,"cwd":%q}`, id, root))
			}
			first := runAgent(t, host, root)
			resumed, newest := writeLog(t, host, root, "resumed", 48*time.Hour, tree(host, "1 - user plot it")), writeLog(t, host, root, "newest", 0, "")
			note(1<<30, "newest") // left by a crash
			note(first, "resumed")
			wantLog(t, host, root, "", resumed, false)
			wantLog(t, host, root, "plot it\n", resumed, true)
			note(first, "cleared")
			wantLog(t, host, root, "", "", false)
			note(runAgent(t, host, root), "newest")
			wantLog(t, host, root, "", newest, true)
			note(os.Getppid(), "resumed")
			wantLog(t, host, root, "", resumed, false)
		})
	}
}

func TestCodexLocksItsThread(t *testing.T) {
	root := filepath.Join(emptyHome(t), "tides")
	lock := func(id string, in time.Duration) {
		path := filepath.Join(codexHome(), "thread-writer-locks", id+".lock")
		write(t, path, "")
		touch(t, path, -in)
	}
	runAgent(t, hostCodex, root)
	log := writeLog(t, hostCodex, root, "a1", -2*time.Second, "")
	wantLog(t, hostCodex, root, "", log, true)
	lock("a1", time.Second)
	writeLog(t, hostCodex, root+"-2", "b2", -3*time.Second, "")
	lock("b2", 3*time.Second)
	wantLog(t, hostCodex, root, "", log, false)
	lock("c3", 4*time.Second)
	wantLog(t, hostCodex, root, "", "", false)
}

func TestGeminiAloneWritesTheNewestLog(t *testing.T) {
	root := filepath.Join(emptyHome(t), "tides")
	runAgent(t, hostGemini, root)
	runAgent(t, hostGemini, root+"-2")
	log := writeLog(t, hostGemini, root, "a1", 0, "")
	touch(t, writeLog(t, hostGemini, root, "earlier", 0, `{"$set":{"lastUpdated":"2026-03-01T12:00:00Z"}}`+"\n"+`{"$set":{"summary":"Tides"}}`), -time.Second)
	wantLog(t, hostGemini, root, "", log, false)
	runAgent(t, hostGemini, root)
	wantLog(t, hostGemini, root, "", log, true)
}

func TestFindLogSkipsUnattendedRuns(t *testing.T) {
	root := filepath.Join(emptyHome(t), "tides")
	claude := filepath.Dir(writeLog(t, hostClaude, root, "agent-1", 0, ""))
	writeLog(t, hostClaude, root, filepath.Join("s", "subagents", "1"), 0, "")
	write(t, filepath.Join(claude, "headless.jsonl"), fmt.Sprintf(`{"type":"user","entrypoint":"sdk-cli","cwd":%q}`, root))
	write(t, filepath.Join(claude, "side.jsonl"), fmt.Sprintf(`{"type":"user","isSidechain":true,"cwd":%q}`, root))
	write(t, filepath.Join(codexHome(), "sessions", "exec.jsonl"), fmt.Sprintf(`{"type":"session_meta","payload":{"source":"exec","cwd":%q}}`, root))
	write(t, writeLog(t, hostGemini, root, "helper", 0, ""), `{"sessionId":"s","projectHash":"h","kind":"subagent"}`)
	writeLog(t, hostQwen, root, "s.ledger", 0, "")
	for _, host := range fileAgents {
		wantLog(t, host, root, "", "", false)
	}
}

func TestLogsAreFoundWhereverTheyWereMoved(t *testing.T) {
	for _, test := range []struct{ host, variable, settings, text, log string }{
		{host: hostClaude, log: ".config/claude/projects/p/a.jsonl"},
		{host: hostClaude, variable: "XDG_CONFIG_HOME", log: "m[o]ved/claude/projects/p/a.jsonl"},
		{host: hostClaude, variable: "CLAUDE_CONFIG_DIR", log: "m[o]ved/projects/p/a.jsonl"},
		{host: hostCodex, log: ".codex/archived_sessions/rollout-a.jsonl.zst"},
		{host: hostCodex, variable: "CODEX_HOME", log: "m[o]ved/sessions/2026/03/01/rollout-a.jsonl"},
		{host: hostPi, variable: "PI_CODING_AGENT_DIR", log: "m[o]ved/sessions/p/a.jsonl"},
		{host: hostPi, variable: "PI_CODING_AGENT_SESSION_DIR", log: "m[o]ved/a.jsonl"},
		{host: hostPi, settings: ".pi/agent/settings.json", text: `{"sessionDir":"~/chats"}`, log: "chats/a.jsonl"},
		{host: hostPi, settings: ".pi/agent/settings.json", text: `{"sessionDir":".pi/chats"}`, log: "tides/.pi/chats/a.jsonl"},
		{host: hostGemini, variable: "GEMINI_CLI_HOME", log: "m[o]ved/.gemini/tmp/p/chats/session-a.json"},
		{host: hostQwen, variable: "QWEN_HOME", log: "m[o]ved/projects/p/chats/a.jsonl"},
		{host: hostQwen, variable: "QWEN_RUNTIME_DIR", log: "m[o]ved/projects/p/chats/a.jsonl"},
		{host: hostQwen, settings: ".qwen/settings.json", text: `{"advanced":{"runtimeOutputDir":"~/out"}}`, log: "out/projects/p/chats/a.jsonl"},
		{host: hostOpenCode, log: ".local/share/opencode/opencode-beta.db"},
		{host: hostOpenCode, variable: "XDG_DATA_HOME", log: "m[o]ved/opencode/opencode.db"},
		{host: hostOpenCode, variable: "OPENCODE_DB", log: "m[o]ved"},
		{host: hostVSCode, log: ".vscode-server/data/User/workspaceStorage/a1/chatSessions/a.jsonl"},
		{host: hostVSCode, variable: "PREDICT_LSP_VSCODE_USER", log: "m[o]ved/globalStorage/emptyWindowChatSessions/a.json"},
	} {
		t.Run(test.host+"/"+test.variable, func(t *testing.T) {
			home := emptyHome(t)
			if test.variable != "" {
				t.Setenv(test.variable, "~/m[o]ved")
			}
			if test.settings != "" {
				write(t, filepath.Join(home, test.settings), test.text)
			}
			write(t, filepath.Join(home, test.log), "")
			if got := formatNamed(test.host).Logs(filepath.Join(home, "tides")); len(got) != 1 || got[0].Path != filepath.Join(home, test.log) {
				t.Errorf("got %+v, want %s", got, test.log)
			}
		})
	}
}
