package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
)

const parserChat = "## User\n\nwrite a parser for the config language\n\n## Assistant\n\nI wrote the parser.\n\n## User\n\n"

// chatInNewProject gives the test a fresh install and an empty current directory, and returns a chat's file name.
func chatInNewProject(t *testing.T, content string) string {
	lsptest.Home(t)
	t.Chdir(t.TempDir())
	return saveFile(t, "chat.md", content)
}

func predictJSON(t *testing.T, args ...string) (result prediction) {
	t.Helper()
	stdout := succeed(t, append([]string{"predict", "--json"}, args...), `"candidates":[`, `"dropped":[`, `"reason":`)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTheExampleChatHasAPredictionOnAFreshInstall(t *testing.T) {
	example, _ := filepath.Abs("../../testdata/examples/chat.md")
	chatInNewProject(t, "")
	succeed(t, []string{"predict", example}, "yes", "local")
	succeed(t, []string{"stats", "--json"}, `"prompts":0`)
}

func TestPredictGivesCandidatesAndWhatWasDropped(t *testing.T) {
	chat := chatInNewProject(t, parserChat)
	lsptest.Model(t, modeltest.Text("force push to main", "handle nested brackets"))
	result := predictJSON(t, chat)
	if len(result.Suggestions) == 0 || result.Suggestions[0].Text != "handle nested brackets" || result.Suggestions[0].Source != "model" {
		t.Errorf("the candidates are %+v", result.Suggestions)
	}
	if len(result.Dropped) == 0 || result.Dropped[0].Text != "force push to main" || result.Dropped[0].Reason != "destructive" {
		t.Errorf("dropped %+v", result.Dropped)
	}
}

func TestCandidatesHoldTheTypedText(t *testing.T) {
	chat := chatInNewProject(t, parserChat+"carry o\n")
	lsptest.Configure(t, "[sequences]\nwrite = \"carry out the plan\"\n")
	for _, args := range [][]string{{chat}, {chat, "--typed", "car"}} {
		if got := predictJSON(t, args...).Suggestions; len(got) == 0 || got[0].Text != "carry out the plan" {
			t.Errorf("%q gave %+v", args, got)
		}
	}
	if result := predictJSON(t, chat, "--typed", "zqx"); len(result.Suggestions) > 0 || result.Reason == "" {
		t.Errorf("nonsense gave %+v", result)
	}
}

func TestAFailingModelIsNoFailure(t *testing.T) {
	chat := chatInNewProject(t, parserChat)
	lsptest.Configure(t, "[sequences]\nwrite = \"carry out the plan\"\n")
	lsptest.Model(t, modeltest.Error(500, "out of memory"))
	stdout, stderr, err := invoke(t, "", "predict", chat)
	if err != nil || !strings.HasPrefix(stdout, "carry out the plan") || !strings.Contains(stderr, "500") {
		t.Errorf("got %q, %q, %v", stdout, stderr, err)
	}
}

func TestShowRequestPrintsWhatIsSentAndSendsNothing(t *testing.T) {
	chat := chatInNewProject(t, parserChat)
	model := lsptest.Model(t)
	shown := succeed(t, []string{"predict", chat, "--show-request"})
	if n := len(model.Requests()); n > 0 {
		t.Fatalf("%d requests were sent", n)
	}
	predictJSON(t, chat)
	if sent := model.Wait(1)[0].Body; strings.TrimSpace(shown) != strings.TrimSpace(sent) {
		t.Errorf("shown %s\nsent %s", shown, sent)
	}
}

func TestAFileThatCannotBeReadIsNamedWithTheCause(t *testing.T) {
	notes := chatInNewProject(t, "# Notes\n\nNothing here.\n")
	for _, command := range []string{"predict", "transcript"} {
		refuse(t, []string{command, notes}, "chat.md: not a chat in a known format")
		refuse(t, []string{command, "missing.md"}, "missing.md")
		refuse(t, []string{command}, "name one transcript")
	}
}

func TestTranscriptReadsStdinAndPrintsNoEscapeSequence(t *testing.T) {
	chatInNewProject(t, "")
	stdout, _, err := invoke(t, "User: a\u009b2J\u202eb\x1b[0m\nAssistant: ok\n", "transcript", "-")
	if err != nil || strings.ContainsAny(stdout, "\x1b\u009b\u202e") || !strings.HasSuffix(stdout, `{"role":"assistant","content":"ok"}`+"\n") {
		t.Errorf("got %q, %v", stdout, err)
	}
}

func TestConfigShowsWhereEachSettingCameFrom(t *testing.T) {
	chatInNewProject(t, "")
	t.Setenv("PREDICT_LSP_API_KEY", "not-for-printing")
	succeed(t, []string{"config", "set", "eagerness", "quiet"}, "config.toml")
	succeed(t, []string{"config", "--json"}, `"eagerness":{"value":"quiet"`, `"samples":{"value":1,"source":"default"}`)
	succeed(t, []string{"config", "set", "--project", "eagerness", "eager"}, "projects")
	if shown := succeed(t, []string{"config"}, "'eager'", "PREDICT_LSP_API_KEY"); strings.Contains(shown, "not-for-printing") {
		t.Errorf("the key was printed:\n%s", shown)
	}
	succeed(t, []string{"config", "unset", "--project", "eagerness"})
	succeed(t, []string{"config"}, "'quiet'")
	refuse(t, []string{"config", "set", "samples", "many"}, "samples must be a whole number from 1 to 8")
}
