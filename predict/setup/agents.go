package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/predict/admin"
)

const (
	pi         plugin = "pi"
	claudeCode plugin = "claude-code" // which also holds the client that pi's shares
	// serverNote is a file in a plugin's copy that tells it how to start this program.
	serverNote = "server.txt"
)

func agents() []tool {
	return []tool{
		withPlugin(pi, "pi", "pi", []string{"install", pi.folder()}),
		withPlugin(claudeCode, "claude", "Claude Code",
			[]string{"plugin", "marketplace", "add", claudeCode.folder()}, []string{"plugin", "install", "predict-lsp@predict-lsp"}),
		throughEditor("codex", "Codex", "Ctrl+G"),
		throughEditor("gemini", "Gemini CLI", "its external-editor key"),
		throughEditor("qwen", "Qwen Code", "its external-editor key"),
		throughEditor("opencode", "OpenCode", "/editor"),
	}
}

// withPlugin describes an agent that takes a plugin. Its own commands do the installing, so its settings stay its own to write.
func withPlugin(p plugin, program, name string, commands ...[]string) tool {
	offer := func() Offer {
		offer := Offer{Title: "Install the " + name + " plugin", Detail: fmt.Sprintf(
			"Shows suggestions in its own prompt. Copies the plugin to %s and has `%s` install it.", short(p.folder()), program)}
		noted, _ := os.ReadFile(filepath.Join(p.folder(), serverNote))
		switch {
		case !slices.ContainsFunc(admin.FindAgents(""), func(a admin.Agent) bool { return a.Name == string(p) && a.Plugin != "" }):
		case noted == nil || string(noted) == server() && p.current() && claudeCode.current():
			offer.Done, offer.Detail = true, "It is installed."
		default:
			offer.Title = "Update the " + name + " plugin"
		}
		return offer
	}
	install := func(ctx context.Context) (string, error) {
		if !onPath(program) {
			return "", fmt.Errorf("%s is not on PATH, and it has to install its own plugins", program)
		}
		if err := unpackAgentPlugins(); err != nil {
			return "", err
		}
		for _, args := range commands {
			if said, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
				return "", fmt.Errorf("`%s %s` failed (%w): %.500q", program, strings.Join(args, " "), err, strings.TrimSpace(string(said)))
			}
		}
		return "Installed the " + name + " plugin. Restart " + name + "; `/predict` there checks it.", nil
	}
	return tool{id: string(p), programs: []string{program}, offer: offer, install: install}
}

// unpackAgentPlugins keeps the two at one version, since they share code.
func unpackAgentPlugins() error {
	for _, p := range []plugin{claudeCode, pi} {
		if err := p.unpack(); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(p.folder(), serverNote), []byte(server()), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// throughEditor describes an agent in whose own input nothing can draw.
func throughEditor(program, name, opener string) tool {
	return tool{id: program, programs: []string{program}, offer: func() Offer {
		return Offer{
			Title:  "Write prompts for " + name + " in your editor",
			Detail: "It lets no plugin draw in its input, but " + opener + " opens the prompt in an editor, where suggestions appear. Name one that has predict-lsp:",
			Manual: "export VISUAL=nvim",
		}
	}}
}
