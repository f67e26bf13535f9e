package followup

import (
	"io/fs"
	"slices"
	"strings"

	"predict-lsp/context/text"
)

// Commands are the /commands, @participants and $skills that exist. The zero value has none.
type Commands struct {
	names   []string
	aliases map[string]string // a skill as other tools spell it, to how this one does
}

var (
	commandFiles = []string{
		".claude/commands/*.md", ".claude/commands/*/*.md", ".cursor/commands/*.md", ".github/prompts/*.prompt.md",
		".codex/prompts/*.md", ".pi/prompts/*.md", ".gemini/commands/*.toml", ".opencode/command*/*.md",
	}
	skillFolders = []string{".claude", ".agents", ".codex", ".github", ".cursor", ".pi"}
	// skillSigils is for the tools that know one way to call a skill.
	skillSigils = map[string]string{"claude-code": "/", "vscode": "/", "cursor": "/", "codex": "$", "pi": "/skill:"}
)

// FindCommands returns those that are known already, and after them those in the project's folders. project may be nil.
func FindCommands(known []string, project fs.FS, host string) Commands {
	c := Commands{aliases: map[string]string{}}
	for _, name := range known {
		c.add(name)
	}
	if project == nil {
		return c
	}
	for _, pattern := range commandFiles {
		paths, _ := fs.Glob(project, pattern) // the patterns are well formed, and a folder that cannot be read is empty
		for _, path := range paths {
			parts := strings.Split(strings.TrimSuffix(path, pattern[strings.LastIndex(pattern, "*")+1:]), "/")[2:]
			c.add("/" + strings.Join(parts, ":"))
			c.add("/" + parts[len(parts)-1])
		}
	}
	for _, folder := range skillFolders {
		paths, _ := fs.Glob(project, folder+"/skills/*/SKILL.md")
		for _, path := range paths {
			c.addSkill(strings.Split(path, "/")[2], host)
		}
	}
	return c
}

func (c *Commands) add(name string) {
	if found, rest := text.Command(name); found != "" && rest == "" && !slices.Contains(c.names, found) {
		c.names = append(c.names, found)
	}
}

func (c *Commands) addSkill(name, host string) {
	sigil, known := skillSigils[host]
	for _, usual := range []string{"/", "$"} {
		if known {
			c.add(sigil + name)
			c.aliases[usual+name] = sigil + name
		} else {
			c.add(usual + name)
		}
	}
}

// Names lists them.
func (c Commands) Names() []string { return c.names }

// has reports whether an item's command, if it has one, exists.
func (c Commands) has(command string) bool {
	return !slices.ContainsFunc(strings.Fields(command), func(name string) bool { return c.spelling(name) != name })
}

// spelling returns name as the chat tool knows it, or "" if there is no such command.
func (c Commands) spelling(name string) string {
	for _, wanted := range []string{name, c.aliases[name], "/" + name} {
		if i := slices.IndexFunc(c.names, func(known string) bool { return strings.EqualFold(known, wanted) }); i >= 0 {
			return c.names[i]
		}
	}
	return ""
}

// leadingCommands also reads the second of a pair such as "@workspace /fix".
func leadingCommands(prompt string) (names []string, rest string) {
	for {
		name, rest := text.Command(prompt)
		if name == "" {
			return names, rest
		}
		names, prompt = append(names, name), rest
	}
}

// check removes invented commands from an item, and makes its text and its command agree.
func (c Commands) check(item Item) Item {
	names, rest := leadingCommands(item.Text)
	if len(names) == 0 {
		names = strings.Fields(item.Command)
	}
	var existing []string
	for _, name := range names {
		if name = c.spelling(name); name != "" {
			existing = append(existing, name)
		}
	}
	item.Command = strings.Join(existing, " ")
	item.Text = strings.TrimSpace(item.Command + " " + rest)
	if name, title := text.Command(item.Title); name != "" && c.spelling(name) == "" {
		item.Title = title
	}
	return item
}

// conversationCommands act on the turns so far, so they mean nothing in a new chat.
var conversationCommands = strings.Fields(`/btw /clear /compact /compress /context /continue /copy /cost /drop /export /fork /handoff
	/new /recap /redo /regenerate /rename /reset /resume /retry /rewind /save /saveprompt /share /summarise /summarize /tokens /tree /undo`)

func needsConversation(item Item) bool {
	names, _ := leadingCommands(item.Text)
	return slices.ContainsFunc(append(names, strings.Fields(item.Command)...), func(name string) bool {
		return slices.Contains(conversationCommands, "/"+strings.ToLower(strings.TrimPrefix(name, "/")))
	})
}
