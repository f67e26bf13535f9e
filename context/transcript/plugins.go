package transcript

import "strings"

// What the Vim and Neovim chat plugins add to Markdown. Their headings are read by headingMarker.

var copilotChatNames = map[string]kind{
	"user": opensPrompt, "copilot": opensReply, "tool": opensWork, "error": opensFailure, "system": opensAside,
}

// emojiMarker reads the markers of gp.nvim and parrot.nvim, which share the older "🗨:".
func emojiMarker(line string) marker {
	colon := strings.IndexByte(line[:min(len(line), len("🗨\uFE0F:"))], ':')
	if colon < 0 {
		return marker{}
	}
	m := marker{family: emoji, inline: colon + 1}
	switch strings.TrimSuffix(line[:colon], "\uFE0F") {
	case "💬":
		m.kind, m.host = opensPrompt, hostGP
	case "🗨":
		m.kind, m.host = opensPrompt, hostParrot
	case "🤖":
		m.kind, m.host = opensReply, hostGP
	case "🦜":
		m.kind, m.host = opensReply, hostParrot
	}
	if m.kind == opensReply && strings.HasPrefix(line[m.inline:], "[") {
		m.inline += strings.IndexByte(line[m.inline:], ']') + 1 // the agent's name
	}
	return m
}

var vimAINames = map[string]kind{
	">>> user": opensPrompt, ">>> system": opensAside, ">>> include": opensAside, ">>> exec": opensAside,
	"<<< assistant": opensReply, "<<< thinking": opensWork, "<<< tool_call": opensWork, "<<< tool_response": opensWork,
	"<<< info": opensAside, "<<< error": opensFailure,
}

func vimAIMarker(line string) marker {
	if !hasAnyPrefix(line, ">>> ", "<<< ") {
		return marker{}
	}
	if hasPrefixFold(line, "<<< error ") { // followed by the cause
		return marker{family: arrows, kind: opensFailure, host: hostVimAI, inline: len("<<< error")}
	}
	if strings.HasPrefix(line, "<<< answering") { // followed by a spinner
		line = "<<< thinking"
	}
	return marker{family: arrows, kind: vimAINames[strings.ToLower(strings.TrimSpace(line))], host: hostVimAI}
}

// isContext reports whether a line of a prompt was put there by the plugin. afterContext says that the line above was.
func (d *dialect) isContext(line string, afterContext bool) bool {
	if !strings.HasPrefix(line, "> ") {
		return false
	}
	if d.host == hostCopilotChat {
		return hasAnyPrefix(line, "> #", "> @", "> $", "> /")
	}
	if title := strings.TrimSpace(line); title == "> Context:" || title == "> Sharing:" {
		return true
	}
	return strings.HasPrefix(line, "> - ") && (afterContext || d.host == hostCodeCompanion)
}

// promptText returns what the person typed in a prompt's section, and whether the section ends on a context line.
func (d *dialect) promptText(body string) (typed string, onContext bool) {
	body = withUnixLines(body)
	if strings.Contains(body, "> ") {
		var kept strings.Builder
		for line := range strings.Lines(body) {
			if onContext = d.isContext(line, onContext); !onContext {
				kept.WriteString(line)
			}
		}
		onContext = onContext && !strings.HasSuffix(body, "\n")
		body = kept.String()
	}
	return strings.TrimLeft(body, " \t\r\n"), onContext
}

// replyText returns a reply's section without the model's reasoning.
func (d *dialect) replyText(body string) string {
	body = withoutThinking(withUnixLines(body))
	if d.host != hostCodeCompanion || !strings.Contains(body, "### Reasoning") {
		return body
	}
	var kept strings.Builder
	reasoning := false
	for line := range strings.Lines(body) {
		switch title := strings.TrimSpace(line); {
		case title == "### Reasoning":
			reasoning = true
		case title == "### Response" && reasoning:
			reasoning = false
		case !reasoning:
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// withoutThinking removes the element in which a model reasons before it answers: think, thinking or aider's thinking-content-ID.
func withoutThinking(reply string) string {
	reply = strings.TrimSpace(reply)
	if strings.HasPrefix(reply, "<think") {
		name, _ := between(reply, "<", ">")
		_, reply, _ = strings.Cut(reply, "</"+name+">")
	}
	return reply
}

func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
