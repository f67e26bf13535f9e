package main

import (
	"encoding/json"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

func TestPredictListsFollowUpsAndKeepsNone(t *testing.T) {
	lsptest.Home(t)
	t.Chdir(t.TempDir())
	const transcript = "## User\n\nfix the parser\n\n## Assistant\n\nFixed. Want me to add tests for empty input?\n\n## User\n\n"
	first := func() string {
		t.Helper()
		stdout, _, err := invoke(t, transcript, "predict", "-", "--follow-ups", "--json")
		var result prediction
		if err != nil || json.Unmarshal([]byte(stdout), &result) != nil || len(result.FollowUps) == 0 {
			t.Fatalf("got %s, %v; want follow-ups", stdout, err)
		}
		return result.FollowUps[0].Text
	}
	model := lsptest.Model(t)
	for _, want := range []string{"make the parser report line numbers", "let the parser skip blank lines"} {
		model.Script(modeltest.Text(`{"follow_ups": ["` + want + `"]}`))
		if got := first(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	model.Script(modeltest.Error(400, "no"))
	if got := first(); got != "Add tests for empty input" {
		t.Errorf("with a model that fails got %q", got)
	}
}
