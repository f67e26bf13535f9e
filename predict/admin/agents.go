package admin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/logs"
)

// An Agent is a chat tool that is installed here, or has left logs.
type Agent struct {
	Name    string
	Folders []string // empty if it has no logs
	Plugin  string   // the file that shows predict-lsp's plugin to be installed, or ""

	title     string
	program   string // its path; empty if it is not on PATH
	logs      []transcript.Log
	hasPlugin bool // predict-lsp has a plugin for it
	terminal  bool // it opens its prompt in $EDITOR
}

// FindAgents lists the chat tools that are here. It reads no log.
func FindAgents(project string) (agents []Agent) {
	for _, format := range transcript.Formats {
		agent := Agent{Name: format.Name, title: format.Title, logs: format.Logs(project), terminal: format.Program != ""}
		if path, err := exec.LookPath(format.Program); err == nil {
			agent.program = path
		}
		if len(agent.logs) > 0 {
			agent.Folders = format.Folders(project)
		}
		if agent.Plugin, agent.hasPlugin = format.Plugin(); agent.program != "" || agent.Plugin != "" || len(agent.logs) > 0 {
			agents = append(agents, agent)
		}
	}
	return agents
}

func checkAgents(ctx context.Context, project string, tell func(check string) func(Health, string)) {
	agents := FindAgents(project)
	if len(agents) == 0 {
		tell("agent")(Healthy, "Found none of "+transcript.Tools()+".")
	}
	needsEditor := false
	for _, agent := range agents {
		tell("agent")(checkLogs(ctx, agent))
		switch {
		case agent.Plugin != "":
			tell("plugin")(Healthy, fmt.Sprintf("%s has the plugin, by %s.", agent.title, agent.Plugin))
		case agent.hasPlugin && agent.program != "":
			tell("plugin")(Healthy, fmt.Sprintf("%s does not have the plugin, which draws in its own prompt. `predict-lsp setup` offers it.", agent.title))
		}
		needsEditor = needsEditor || agent.terminal && agent.Plugin == ""
	}
	health, message := checkEditor()
	if !needsEditor {
		health = Healthy
	}
	tell("editor")(health, message)
}

// checkLogs reads the newest logs until one has a turn, since a tool may change how it writes them.
func checkLogs(ctx context.Context, agent Agent) (Health, string) {
	const tried = 10
	found := agent.title
	if agent.program != "" {
		found += " (" + agent.program + ")"
	}
	if len(agent.logs) == 0 {
		return Healthy, found + " has no logs in its usual folders."
	}
	found += fmt.Sprintf(". Logs: %d, in %s.", len(agent.logs), strings.Join(agent.Folders, " and "))
	newest := agent.logs[max(0, len(agent.logs)-tried):]
	for _, log := range slices.Backward(newest) {
		if hasTurn(ctx, log.Path) {
			return Healthy, found
		}
	}
	return Warning, fmt.Sprintf("%s No turns were found in the newest. If you have chatted there, `predict-lsp transcript %s` says more; "+
		"predict-lsp may need an upgrade.", found, newest[len(newest)-1].Path)
}

func hasTurn(ctx context.Context, path string) bool {
	file, err := transcript.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	errFound := errors.New("found")
	return errors.Is(logs.Read(ctx, path, file, transcript.Markers{}, func(chat.Conversation, bool, chat.Turn) error { return errFound }), errFound)
}

// editors says, for those that predict-lsp works in, whether the command returns at once unless it is told to wait.
var editors = map[string]struct{ detaches bool }{
	"nvim": {}, "emacs": {}, "emacsclient": {}, "hx": {}, "helix": {}, "code": {true}, "code-insiders": {true}, "codium": {true}, "cursor": {true},
}

// checkEditor looks at the editor that agents open a prompt in, without starting it.
func checkEditor() (Health, string) {
	const advice = "Set it to nvim, hx or `code --wait` for suggestions when an agent opens its prompt in an editor."
	variable := "VISUAL"
	if os.Getenv(variable) == "" {
		variable = "EDITOR"
	}
	value := os.Getenv(variable)
	words, _ := shlex.Split(filepath.ToSlash(value)) // one that cannot be split has none
	if len(words) == 0 {
		return Warning, "$EDITOR names no editor. " + advice
	}
	is := fmt.Sprintf("$%s is %s", variable, value)
	path, err := exec.LookPath(words[0])
	if err != nil {
		return Warning, is + ", which is not on PATH. " + advice
	}
	target, _ := filepath.EvalSymlinks(path) // vim may be Neovim
	for _, program := range []string{path, target} {
		name := strings.TrimSuffix(filepath.Base(program), filepath.Ext(program))
		switch editor, known := editors[name]; {
		case known && editor.detaches && !slices.Contains(words, "--wait") && !slices.Contains(words, "-w"):
			return Warning, is + ", which returns before the prompt is written. Add --wait."
		case known:
			return Healthy, is + ", which suggests in an agent's prompt file once `predict-lsp setup` has set it up."
		}
	}
	return Warning, is + ", which is not known to work with predict-lsp. " + advice
}
