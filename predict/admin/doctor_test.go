package admin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/store"
)

// patient gives the test an empty home and returns it.
func patient(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA", "LOCALAPPDATA", "USERPROFILE"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR", "GEMINI_CLI_HOME", "QWEN_HOME", "QWEN_RUNTIME_DIR", "OPENCODE_DB"} {
		t.Setenv(name, "")
	}
	for _, key := range settings.Keys() {
		t.Setenv(key.Variable(), "")
	}
	return home
}

// diagnose runs the doctor and wants a line that holds each of the wanted texts.
func diagnose(t *testing.T, project string, wanted ...string) string {
	t.Helper()
	var report strings.Builder
	Doctor(t.Context(), project, func(f Finding) { fmt.Fprintf(&report, "%s %s: %s\n", f.Health, f.Check, f.Message) })
	for _, want := range wanted {
		if !strings.Contains(report.String(), want) {
			t.Errorf("no %q in:\n%s", want, &report)
		}
	}
	return report.String()
}

func TestDoctorOnAFreshInstall(t *testing.T) {
	project := gittest.Repo(t, map[string]string{"a.go": "package a\n"})
	gittest.Write(t, project, "a.go", "package b\n")
	home := patient(t)
	diagnose(t, project, "ok settings", "ok store: Nothing is stored yet", "ok git: Uncommitted changes in "+project+": 1.", "ok model: No language model")
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("the doctor left %v", left)
	}
}

func TestDoctorProbesTheModel(t *testing.T) {
	patient(t)
	server := modeltest.New(t, modeltest.Text("yes"))
	t.Setenv("PREDICT_LSP_BASE_URL", server.URL)
	t.Setenv("PREDICT_LSP_MODEL", "small")
	t.Setenv("PREDICT_LSP_API_KEY", "plain-words-for-a-key")
	diagnose(t, t.TempDir(), "ok model: small at 127.0.0.1", "latency", "Cache share of the repeat: 60%", "Used today: 2 of 1000 requests")

	t.Setenv("PREDICT_LSP_JUDGE_MODEL", "wise")
	server.Script(modeltest.Text("yes"), modeltest.Text("yes"), modeltest.Error(404, "no such model"))
	diagnose(t, t.TempDir(), "ok model: small", "problem model", "for wise")

	server.Script(modeltest.Error(401, "plain-words-for-a-key is wrong"))
	if report := diagnose(t, t.TempDir(), "problem model", "Set PREDICT_LSP_API_KEY"); strings.Contains(report, "plain-words") {
		t.Errorf("the key was shown:\n%s", report)
	}

	sent := len(server.Requests())
	t.Setenv("PREDICT_LSP_INCOGNITO", "true")
	diagnose(t, t.TempDir(), "warning settings: Incognito is on", "Nothing is sent")
	t.Setenv("PREDICT_LSP_INCOGNITO", "")
	t.Setenv("PREDICT_LSP_MODEL", "big:cloud")
	diagnose(t, t.TempDir(), "problem model", "config set allow_remote true")
	t.Setenv("PREDICT_LSP_SAMPLES", "many")
	diagnose(t, t.TempDir(), "problem settings", "warning model: Not checked")
	if len(server.Requests()) != sent {
		t.Error("the doctor sent a request that the settings forbid")
	}
}

func TestDoctorJudgesTheAnswer(t *testing.T) {
	patient(t)
	server := modeltest.New(t)
	t.Setenv("PREDICT_LSP_BASE_URL", server.URL)
	t.Setenv("PREDICT_LSP_MODEL", "small")
	const thoughts = "Okay, so the user wants a guess.\nMaybe\n"
	for answer, want := range map[string][]string{
		"0.7 | yes, add the test":         {"ok model: small", `it guessed "yes, add the test"`},
		"yes, add the test":               {"ok model: small", "no probability"},
		thoughts:                          {"problem model: small", "cannot stop thinking"},
		thoughts + "0.7 | yes":            {"warning model: small", "cannot stop thinking"},
		"I'll add the test for you.":      {"problem model: small", "assistant-voice"},
		"I'll add the test for you.\nyes": {"warning model: small", "assistant-voice"},
		"NONE":                            {"warning model: small", "no guess"},
		" ":                               {"problem model: small", "empty"},
	} {
		server.Script(modeltest.Text(answer))
		diagnose(t, t.TempDir(), want...)
	}
}

func TestDoctorTriesAToolCall(t *testing.T) {
	patient(t)
	server := modeltest.New(t, modeltest.Text("yes"))
	t.Setenv("PREDICT_LSP_BASE_URL", server.URL)
	t.Setenv("PREDICT_LSP_PROVIDER", "ollama")
	t.Setenv("PREDICT_LSP_MODEL", "small")
	t.Setenv("PREDICT_LSP_AHEAD", "read")
	t.Setenv("PREDICT_LSP_AHEAD_MODEL", "strong")
	diagnose(t, t.TempDir(), "problem model: strong called no tool")

	yes, call := modeltest.Text("yes"), modeltest.Call("read", map[string]string{"path": "notes.txt"})
	server.Script(yes, yes, call, modeltest.Error(400, "a signature is missing"))
	diagnose(t, t.TempDir(), "problem model: strong cannot work ahead", "a signature is missing")
	server.Script(yes, yes, call, yes)
	diagnose(t, t.TempDir(), "ok model: strong called a tool")
	server.Script(yes, yes, call, yes)
	server.Page("/api/ps", `{"models":[{"name":"strong:latest","context_length":4096}]}`)
	diagnose(t, t.TempDir(), "warning model: strong called a tool", "4096 tokens", "OLLAMA_CONTEXT_LENGTH")
}

func TestDoctorFindsADamagedStore(t *testing.T) {
	patient(t)
	dir, err := settings.DataDir()
	if err != nil {
		t.Fatal(err)
	}
	s, err := store.Open(t.Context(), store.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	path := s.Path()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	diagnose(t, t.TempDir(), "ok store: "+path+" is sound")
	gittest.Write(t, dir, filepath.Base(path), strings.Repeat("not a database ", 500))
	diagnose(t, t.TempDir(), "problem store", "move it aside")

	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	gittest.Write(t, filepath.Dir(dir), filepath.Base(dir), "a file in the folder's place")
	diagnose(t, t.TempDir(), "problem store")
}

func TestDoctorFindsGitTrouble(t *testing.T) {
	project := gittest.Repo(t, map[string]string{"a.go": "package a\n"})
	patient(t)
	gittest.Write(t, project, ".git/index", "broken")
	diagnose(t, project, "problem git", "Run `git status`")
	t.Setenv("PATH", t.TempDir())
	diagnose(t, project, "warning git: git is not on PATH")
}
