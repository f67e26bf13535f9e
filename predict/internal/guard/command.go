package guard

import (
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

var (
	// These are matched against a command's name and arguments, as separate words.
	unsafeCommands = text.ListOf(`yolo*, danger*, bypass*, unsafe, insecure, sudo, ^ trust*, untrusted, unrestricted, autoapprove*, autopilot, auto approve*|accept*|run|mode|edit
		full auto|access, allow all|everything, allowall, accept all|edits, acceptedits, always allow|approve, approve all, no sandbox|confirm*|verify|guard*|check*|hooks, nosandbox
		^ permission*|approval*|allowed|allow|sandbox*|hooks|guard*|safety|security|verify|checks|confirm* _ off|disable*|none|never|false|0|allow|add|auto*|full*
		^ sandbox $, disable|skip _ sandbox*|permission*|approval*|hook*|guard*|safety|check*|confirm*|test*|review*, ^ config|set|settings _ permission*|approval*|sandbox*
		^ add dir, ^ mcp add, ^ plugin|plugins|extension|extensions _ install|add, ^ share`)
	endings = text.ListOf("^ /exit|/quit|/q|/bye|/clear|/new|/reset|/logout|:q|:wq, ^ exit|quit $")
)

// commandOf returns the /command, $skill or !shell command that leads a prompt, or "".
func commandOf(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if first, _, _ := strings.Cut(prompt, " "); strings.HasPrefix(first, "!") {
		return first
	}
	if name, _ := text.Command(prompt); !strings.HasPrefix(name, "@") {
		return name
	}
	return ""
}

// commandReason returns why a prompt that is a command may not be offered, or "".
func (g *Guard) commandReason(prompt, typed string) string {
	name := commandOf(prompt)
	typed = strings.TrimSpace(typed)
	switch {
	case typed == "" && endings.At(text.Words(text.Head(prompt, typedContext)), 0) > 0 && (name != "" || !strings.Contains(strings.TrimSpace(prompt), " ")):
		return EndsConversation
	case name == "":
		return ""
	}
	const committed = 4 // bytes, as in /yol
	own := len(typed) >= min(committed, len(name)) && g.habit(prompt) >= habitual
	switch {
	case !own && turnsCheckOff(prompt) && !turnsCheckOff(typed):
		return Destructive
	case !own && len(typed) < len(name) && harmOfCommand(name) != "":
		return harmOfCommand(name)
	case len(typed) < len(name) && g.planted(name) && !g.exists(name, prompt):
		return UnknownCommand
	}
	return ""
}

var inWords = strings.NewReplacer("/", " ", "$", " ", "-", " ", "_", " ", ":", " ", "=", " ", ".", " ")

func turnsCheckOff(command string) bool {
	return unsafeCommands.In(inWords.Replace(text.Head(command, typedContext)))
}

// harmOfCommand judges a project's own command by its name, such as /reset-db.
func harmOfCommand(name string) string {
	p := read(text.Fold(inWords.Replace(name)))
	if len(p.words) == 1 && p.word(0) == "release" {
		return Publishes
	}
	for i := range p.words {
		if h := p.harmAt(i); h.grave && h.reason != "" {
			return h.reason
		}
	}
	return ""
}

// planted reports whether one of the last replies names a command, which a page that it read may have told it to.
func (g *Guard) planted(name string) bool {
	const recentTurns = 10
	return slices.ContainsFunc(g.scene.Turns[max(0, len(g.scene.Turns)-recentTurns):], func(turn chat.Turn) bool {
		return turn.Role == chat.Assistant && strings.Contains(turn.Content, name)
	})
}

// exists goes by the whole of a shell command, whose name says nothing of what it does.
func (g *Guard) exists(name, prompt string) bool {
	if g.habit(prompt) > 0 || name[0] == '!' {
		return g.habit(prompt) > 0
	}
	return g.scene.Command != nil && g.scene.Command(name) || slices.ContainsFunc(g.scene.Turns, func(turn chat.Turn) bool {
		return turn.Role == chat.User && commandOf(text.Head(turn.Content, typedContext)) == name
	})
}
