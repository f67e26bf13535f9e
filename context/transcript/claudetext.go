package transcript

import (
	"strings"
	"unicode"
)

// A claudeKind says what the text of a Claude Code user message is. SpecStory copies these messages too.
type claudeKind int

const (
	claudePrompt claudeKind = iota
	claudeCommand
	claudeCommandOutput
	claudeInterruption
	claudeInjected
)

// claudeTyped returns what the person typed to produce a user message.
func claudeTyped(text string) (string, claudeKind) {
	text = withoutContextBlocks(text)
	switch {
	case strings.HasPrefix(text, "[Request interrupted"):
		return "", claudeInterruption
	case hasAnyPrefix(text, "<local-command-", "<bash-stdout", "<bash-stderr"):
		return "", claudeCommandOutput
	case text == "" || text == "Continue from where you left off." || hasAnyPrefix(text, claudeInjections...):
		return "", claudeInjected
	case strings.HasPrefix(text, "<bash-input>"):
		command, _ := between(text, "<bash-input>", "</bash-input>")
		return "!" + strings.TrimSpace(command), claudeCommand
	case hasAnyPrefix(text, "<command-name>", "<command-message>", "<command-args>"):
		name, ok := between(text, "<command-name>", "</command-name>")
		if !ok {
			return "", claudeInjected
		}
		args, _ := between(text, "<command-args>", "</command-args>")
		return strings.TrimSpace("/" + strings.TrimPrefix(strings.TrimSpace(name), "/") + " " + strings.TrimSpace(args)), claudeCommand
	default:
		return withoutElements(text, "pasted_content"), claudePrompt
	}
}

// claudeInjections start messages that a program wrote and no field gives away.
var claudeInjections = []string{
	"<task-notification",
	"<teammate-message",
	"<user-prompt-submit-hook",
	"Base directory for this skill:",
	"Caveat: The messages below were generated",
	"Implement the following plan:",
	"Stop hook feedback:",
	"This session is being continued from a previous conversation",
	"Tool loaded.",
	"[Image: source:",
}

// withoutContextBlocks removes the reminders and editor state that are wrapped around typed text.
func withoutContextBlocks(text string) string {
	for {
		text = strings.TrimSpace(text)
		if hasAnyPrefix(text, "<system-reminder>", "<ide_") {
			name, _ := between(text, "<", ">")
			_, text, _ = strings.Cut(text, "</"+name+">")
			continue
		}
		if !strings.HasSuffix(text, "</system-reminder>") {
			return text
		}
		start := strings.LastIndex(text, "<system-reminder>")
		if start < 0 {
			return text
		}
		text = text[:start]
	}
}

// claudeRule is in the line that ends the prompt file's quotation of the last reply.
const claudeRule = "Write your reply below this line"

// claudePromptStart also returns the end of the quoted reply, without white space.
func claudePromptStart(text string) (prompt int, quote string) {
	const enough = 300
	var quoted strings.Builder
	text = withoutLoneCR(text)
	for start := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); start < len(text); {
		line, next := lineAt(text, start)
		start = next
		// The reply may itself quote the rule, so the last one among the comment lines counts.
		switch before, _, ruled := strings.Cut(line, claudeRule); {
		case ruled && (line[0] == '#' || !strings.ContainsFunc(before, unicode.IsLetter)):
			prompt, quote = next, quoted.String()[max(0, quoted.Len()-enough):]
			quoted.Reset()
		case !strings.HasPrefix(line, "#") && (prompt > 0 || !isBlank(line)):
			return prompt, quote
		case strings.Contains(line, "earlier output truncated"), strings.Contains(line, "last response") && quoted.Len() == 0:
			quoted.Reset()
		case !strings.HasPrefix(line, "# ─"):
			quoted.WriteString(withoutSpace(strings.TrimPrefix(line, "#")))
		}
	}
	return prompt, quote
}
