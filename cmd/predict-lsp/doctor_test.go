package main

import (
	"encoding/json"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/predict/admin"
)

func TestDoctor(t *testing.T) {
	lsptest.Home(t)
	t.Chdir(t.TempDir())
	server := lsptest.Model(t, modeltest.Text("yes"))
	doctor := func(flags ...string) (string, error) {
		var out strings.Builder
		command := newRootCommand()
		command.SetArgs(append([]string{"doctor"}, flags...))
		command.SetOut(&out)
		err := command.ExecuteContext(t.Context())
		return out.String(), err
	}

	out, err := doctor()
	for _, want := range []string{"ok       settings", "ok       store", "ok       git", "ok       model", "latency", "Cache share"} {
		if err != nil || !strings.Contains(out, want) {
			t.Errorf("want %q and no error, got %v and:\n%s", want, err, out)
		}
	}

	server.Script(modeltest.Error(401, "no\x1b[2J"))
	out, err = doctor()
	if err == nil || err.Error() != "needs fixing: model" || !strings.Contains(out, "Set PREDICT_LSP_API_KEY") || strings.Contains(out, "\x1b") {
		t.Errorf("with a bad key, got %v and %q", err, out)
	}

	out, err = doctor("--json")
	var result struct{ Findings []admin.Finding }
	if json.Unmarshal([]byte(out), &result) != nil || err == nil || len(result.Findings) < 4 || result.Findings[3].Health != admin.Problem {
		t.Errorf("as JSON, got %v and %s", err, out)
	}
}
