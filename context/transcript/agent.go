package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// claudeRule is in the line that ends Claude Code's quotation of its last reply.
const claudeRule = "Write your reply below this line"

// PromptFile reports whether path is the file that a terminal agent opens in the user's editor, and which agent's.
func PromptFile(path string) (host string, ok bool) {
	name, folder := filepath.Base(path), filepath.Dir(path)
	switch {
	case !strings.HasSuffix(name, ".md"):
		return "", false
	case strings.HasPrefix(name, "claude-prompt-") && isID(strings.TrimSuffix(name[len("claude-prompt-"):], ".md")):
		return hostClaude, true
	case strings.HasPrefix(name, "pi-editor-") && strings.HasSuffix(name, ".pi.md"),
		name == "prompt.md" && strings.HasPrefix(filepath.Base(folder), "pi-editor-"):
		return hostPi, true
	case filepath.Base(folder) == "editor" && (filepath.Base(filepath.Dir(folder)) == ".codex" || resolved(filepath.Dir(folder)) == resolved(codexHome())):
		return hostCodex, true
	default:
		return "", false
	}
}

// isID tells a generated name from one such as claude-prompt-guide.md.
func isID(text string) bool {
	return text != "" && (strings.Trim(text, "0123456789abcdefABCDEF-") == "")
}

// PromptStart returns the byte offset at which the prompt begins in the text of host's prompt file.
func PromptStart(host, text string) int {
	if host != hostClaude {
		return 0
	}
	prompt := 0
	for start := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); start < len(text); {
		line, next := lineAt(text, start)
		// The reply may itself quote the rule, so the last one among the comment lines counts.
		if before, _, ruled := strings.Cut(line, claudeRule); ruled && (line[0] == '#' || !strings.ContainsFunc(before, unicode.IsLetter)) {
			prompt = next
		} else if !strings.HasPrefix(line, "#") && (prompt > 0 || !isBlank(line)) {
			break
		}
		start = next
	}
	return prompt
}

// LogFolders returns the folders on this machine in which agents and VS Code keep their chats.
func LogFolders() []string {
	folders := []string{logFolder(hostClaude), logFolder(hostCodex), inFolder(codexHome(), "archived_sessions"), logFolder(hostPi)}
	for _, user := range vscodeUserFolders() {
		folders = append(folders, filepath.Join(user, "globalStorage", "emptyWindowChatSessions"))
		for _, workspace := range entries(filepath.Join(user, "workspaceStorage")) {
			folders = append(folders, filepath.Join(workspace, "chatSessions"))
		}
	}
	var existing []string
	for _, folder := range folders {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			existing = append(existing, folder)
		}
	}
	return existing
}

func vscodeUserFolders() []string {
	var folders []string
	if config, err := os.UserConfigDir(); err == nil {
		for _, product := range []string{"Code", "Code - Insiders", "Code - OSS", "VSCodium"} {
			folders = append(folders, filepath.Join(config, product, "User"))
		}
	}
	if home := homeFolder(); home != "" {
		folders = append(folders, filepath.Join(home, ".vscode-server", "data", "User"), filepath.Join(home, ".local", "share", "code-server", "User"))
	}
	// The extension names its window's own, which may have been moved anywhere.
	if own := variableFolder("PREDICT_LSP_VSCODE_USER"); own != "" && !slices.Contains(folders, own) {
		folders = append(folders, own)
	}
	return folders
}

// logFolder returns where host keeps the logs of all projects, or "" if that is unknown.
func logFolder(host string) string {
	switch host {
	case hostClaude:
		return inFolder(agentHome("CLAUDE_CONFIG_DIR", ".claude"), "projects")
	case hostCodex:
		return inFolder(codexHome(), "sessions")
	case hostPi:
		return cmp.Or(variableFolder("PI_CODING_AGENT_SESSION_DIR"), inFolder(agentHome("PI_CODING_AGENT_DIR", filepath.Join(".pi", "agent")), "sessions"))
	default:
		return ""
	}
}

func codexHome() string { return agentHome("CODEX_HOME", ".codex") }

func agentHome(variable, usual string) string {
	return cmp.Or(variableFolder(variable), inFolder(homeFolder(), usual))
}

func variableFolder(variable string) string {
	folder := os.Getenv(variable)
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		return inFolder(homeFolder(), rest)
	}
	return folder
}

func homeFolder() string {
	home, _ := os.UserHomeDir() // empty without one
	return home
}

// inFolder never turns an unknown folder into a relative path, which would lie in the workspace.
func inFolder(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, name)
}

// entries returns the paths in a folder, or none if it cannot be read.
func entries(folder string) []string {
	list, _ := os.ReadDir(folder)
	paths := make([]string, len(list))
	for i, entry := range list {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths
}

// resolved returns path without symbolic links, as far as it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
