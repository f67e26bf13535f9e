package main

import (
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

func TestAClientMayPassItsProcessID(t *testing.T) {
	lsptest.Home(t)
	succeed(t, []string{"--stdio", "--clientProcessId=1"})
	succeed(t, []string{"--clientProcessId", "1"})
}

func TestPredictTellsOfProblemsInSentences(t *testing.T) {
	chat := chatInNewProject(t, parserChat)
	lsptest.Model(t, modeltest.Error(401, "no such key"))
	_, stderr, err := invoke(t, "", "predict", chat)
	if err != nil || !strings.HasPrefix(stderr, "predict-lsp: ") || strings.Contains(stderr, "level=") {
		t.Errorf("got %v and %q", err, stderr)
	}
}
