package transcript

import "strings"

// What CodeCompanion and CopilotChat add to Markdown. Their headings are read by headingMarker.

var copilotChatNames = map[string]kind{
	"user": opensPrompt, "copilot": opensReply, "tool": opensWork, "error": opensFailure, "system": opensAside,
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
