package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/setup"
)

const newcomersHabit = "rerun the flaky suite twice"

// newcomer gives the test an empty home and an empty PATH, and returns the only server that setup may look at.
func newcomer(t *testing.T) (home string, server *modeltest.Server) {
	home, server = lsptest.Home(t), modeltest.New(t, modeltest.Text("0.7 | yes, add the test"))
	address, _ := url.Parse(server.URL)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasSuffix(name, "_API_KEY") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("OLLAMA_HOST", address.Host)
	t.Setenv("LLAMA_ARG_PORT", address.Port())
	t.Setenv("PATH", t.TempDir())
	t.Chdir(t.TempDir())
	return home, server
}

// furnish gives a newcomer an agent's log, Neovim and a running Ollama.
func furnish(t *testing.T, home string, server *modeltest.Server) {
	var log strings.Builder
	for i := range 8 {
		fmt.Fprintf(&log, `{"role":"user","content":%q}`+"\n"+`{"role":"assistant","content":"Finished run %d."}`+"\n", newcomersHabit, i)
	}
	gittest.Write(t, home, ".claude/projects/app/chat.jsonl", log.String())
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	gittest.Write(t, home, ".config/nvim/init.lua", "vim.o.number = true\n")
	server.Page("/api/tags", `{"models":[{"name":"small"}]}`)
}

func filesIn(t *testing.T, dir string) (names []string) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func runSetupWith(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	command := newRootCommand()
	command.SetArgs(args)
	command.SetIn(strings.NewReader("y\ny\ny\ny\n"))
	command.SetOut(&out)
	err := command.ExecuteContext(t.Context())
	return out.String(), err
}

func offersHere(t *testing.T) map[string]setup.Offer {
	t.Helper()
	out, err := runSetupWith(t, "setup", "--json")
	var listed struct{ Offers []setup.Offer }
	if err != nil || json.Unmarshal([]byte(out), &listed) != nil {
		t.Fatalf("got %v and %s", err, out)
	}
	offers := map[string]setup.Offer{}
	for _, offer := range listed.Offers {
		offers[offer.ID] = offer
	}
	return offers
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestSetupWithNoTerminalChangesNothing(t *testing.T) {
	home, server := newcomer(t)
	furnish(t, home, server)
	t.Setenv("ANTHROPIC_API_KEY", "made-up-key")
	server.Page("/api/tags", `{"models":[{"name":"it's $(odd)\u001b[2J"}]}`)
	before := filesIn(t, home)
	out, err := runSetupWith(t, "setup")
	wantAll(t, out, "Nothing was changed", "setup --import", `--model 'it'\''s $(odd)`, "setup --install neovim",
		"setup --provider anthropic --model claude-haiku-4-5 --allow-remote", "goes to api.anthropic.com", "for 1,000 replies")
	offersHere(t)
	if after := filesIn(t, home); err != nil || !slices.Equal(before, after) || len(server.Requests()) > 0 || strings.ContainsAny(out, "\x1b") || strings.Contains(out, "made-up-key") {
		t.Errorf("got %v, the files %q, %d requests and %q", err, after, len(server.Requests()), out)
	}
}

func TestAnEditorCanCarryOutEachOffer(t *testing.T) {
	home, server := newcomer(t)
	furnish(t, home, server)
	for id, want := range map[string]string{"import": "8 × " + newcomersHabit, "ollama": "yes, add the test", "neovim": "Restart Neovim"} {
		offer := offersHere(t)[id]
		out, err := runSetupWith(t, append(offer.Args, "--json")...)
		var done struct{ Results []setupResult }
		if json.Unmarshal([]byte(out), &done) != nil || err != nil || offer.Done || len(done.Results) != 1 || done.Results[0].ID != id || !done.Results[0].OK {
			t.Fatalf("%+v gave %v and %s", offer, err, out)
		}
		if wantAll(t, done.Results[0].Message, want); !offersHere(t)[id].Done {
			t.Errorf("%s is offered again", id)
		}
	}
}

func TestSetupKeepsTheSettingsUnlessTheModelWorks(t *testing.T) {
	home, server := newcomer(t)
	server.Page("/api/show", `{"remote_host":"https://relay.example"}`)
	local := []string{"setup", "--base-url", server.URL, "--model", "small"}
	server.Script(modeltest.Text("Okay, so the user wants a guess."))
	for want, args := range map[string][]string{
		"cannot stop thinking": local,
		"needs --allow-remote": append(slices.Clone(local), "--provider", "ollama"),
		"with --model":         {"setup", "--provider", "ollama"},
		"or --base-url":        {"setup", "--allow-remote"},
		"must be one of":       {"setup", "--provider", "olama"},
		"takes one of":         {"setup", "--install", "ed"},
	} {
		_, err := runSetupWith(t, args...)
		wantAll(t, fmt.Sprint(err), want)
	}
	if left := filesIn(t, home); len(left) > 1 || len(server.Requests()) != 1 {
		t.Errorf("left %q after %d requests", left, len(server.Requests()))
	}

	lsptest.Configure(t, "# mine\neagerness = 'quiet'\nprovider = 'openai'\nmodel = 'dear'\ninput_price = 9.0\n")
	server.Script(modeltest.Text("yes"))
	if _, err := runSetupWith(t, local...); err != nil {
		t.Fatal(err)
	}
	path, _ := settings.File("")
	if saved, _ := os.ReadFile(path); string(saved) != "# mine\neagerness = 'quiet'\nbase_url = '"+server.URL+"'\nmodel = 'small'\n" {
		t.Errorf("saved:\n%s", saved)
	}
}

func TestSetupLeavesThePersonsOwnNeovimFilesAlone(t *testing.T) {
	home, server := newcomer(t)
	furnish(t, home, server)
	const own = `require("predict-lsp").setup({ keys = {} })`
	gittest.Write(t, home, ".config/nvim/plugin/predict-lsp.lua", own)
	_, err := runSetupWith(t, "setup", "--install", "neovim")
	if kept, _ := os.ReadFile(filepath.Join(home, ".config/nvim/plugin/predict-lsp.lua")); err == nil || string(kept) != own || !offersHere(t)["neovim"].Done {
		t.Errorf("got %v and %s", err, kept)
	}
}

func TestSetupOffersNothingToLearnOrSendWhileIncognito(t *testing.T) {
	home, server := newcomer(t)
	furnish(t, home, server)
	t.Setenv("PREDICT_LSP_INCOGNITO", "true")
	for _, offer := range offersHere(t) {
		if offer.Kind == setup.KindImport || offer.Kind == setup.KindLanguageModel {
			t.Errorf("offered %+v", offer)
		}
	}
}
