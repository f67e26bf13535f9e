package transcript

import (
	"path/filepath"
	"strings"
	"time"

	"predict-lsp/context/chat"
)

const (
	hostAider = "aider"

	aider family = "aider"

	aiderHeader = "# aider chat started at "
	aiderPrompt = "####"
	aiderBreak  = "  " // ends every line that aider writes itself, and so tells them from a reply's
)

var aiderFormat = Format{
	Name: hostAider, Title: "aider", sent: true, unspoken: []string{"/editor", "/edit"},
	starts: "#",
	marker: func(line string) marker {
		if !strings.HasPrefix(line, aiderHeader) {
			return marker{} // the other markers count only after it
		}
		return aiderMarker(line, false)
	},
	ownMarkers: func(text string) func(string) marker {
		trimmed := lostTrailingSpaces(text)
		return func(line string) marker { return aiderMarker(line, trimmed) }
	},
	readSections: func(r *textReader, out *builder, text string, sections []section) {
		trimmed := r.dialect.own(aiderPrompt).kind != 0 // only then is a bare one a marker
		readAider(out, text, sections, trimmed)
	},
	project: func(path string) string {
		if filepath.Base(path) != ".aider.chat.history.md" {
			return ""
		}
		return filepath.Dir(path)
	},
}

func aiderMarker(line string, trimmed bool) marker {
	m := marker{family: aider, host: hostAider}
	switch {
	case strings.HasPrefix(line, aiderHeader):
		m.kind = opensChat
	case strings.HasPrefix(line, aiderPrompt+" ") && (trimmed || strings.HasSuffix(line, aiderBreak)), trimmed && line == aiderPrompt:
		m.kind = opensPrompt
	case hasAnyPrefix(line, "> Tokens: ", "> Applied edit to "):
		m.kind = endsFences
	}
	return m
}

// lostTrailingSpaces reports whether an editor or a commit hook stripped the history's line ends.
func lostTrailingSpaces(text string) bool {
	for line := range strings.Lines(text) {
		if hasAnyPrefix(line, "> ", aiderPrompt+" ") && strings.HasSuffix(strings.TrimRight(line, "\r\n"), aiderBreak) {
			return false
		}
	}
	return true
}

// readAider reads sections of a history, in which each line of a prompt is a section of its own.
func readAider(out *builder, text string, sections []section, trimmed bool) {
	var lines []string
	echo := "" // the argument of the command just read
	for i, s := range sections {
		if s.kind == opensChat {
			out.begin(Origin{Format: hostAider, Host: hostAider}, "aider "+strings.TrimSpace(s.head(text)[len(aiderHeader):]))
			echo = ""
			continue
		}
		line := strings.TrimPrefix(s.head(text)[len(aiderPrompt):], " ")
		lines = append(lines, strings.TrimRight(line, " "))
		if s.bodyStart == s.end && i+1 < len(sections) && sections[i+1].kind == opensPrompt {
			continue
		}
		echo = addAiderPrompt(out, strings.TrimSpace(strings.Join(lines, "\n")), echo)
		lines = lines[:0]
		readAiderReply(out, s.body(text), trimmed)
	}
}

// addAiderPrompt returns the text that aider will log again if the prompt is a command such as /ask.
func addAiderPrompt(out *builder, prompt, echo string) string {
	at := noTime
	if out.turns == 0 { // only the start of a chat is timed, by the local clock
		at, _ = time.ParseInLocation(time.DateTime, strings.TrimPrefix(out.conversation, "aider "), time.Local)
	}
	switch {
	case prompt == "" || prompt == "<blank>":
	case strings.Contains(prompt, "? (Y)es/(N)o") && !strings.Contains(prompt, "\n"): // an answer given for a whole group of questions
	case prompt == echo, hasAnyPrefix(prompt, "# Fix any errors below", "# Question:"):
		out.waiting = true
	case hasAnyPrefix(prompt, "/ask", "/code", "/architect", "/context", "/help"):
		out.command(prompt, at)
		return strings.TrimSpace(strings.TrimLeft(prompt, "/abcdefghijklmnopqrstuvwxyz"))
	case hasAnyPrefix(prompt, "/", "!"):
		out.command(prompt, at)
	default:
		out.prompt(prompt, at)
	}
	return ""
}

// readAiderReply parts the reply from aider's own output, which may hold a key and is never kept.
func readAiderReply(out *builder, body string, trimmed bool) {
	var reply strings.Builder
	owed := out.waiting
	own, runsOn := true, false // whether the line above was aider's, and left its message open
	for start := 0; start < len(body); {
		line, next := lineAt(body, start)
		start = next
		quoted := line == ">" || strings.HasPrefix(line, "> ")
		if runsOn = runsOn && (!trimmed || line != ""); quoted || runsOn {
			own = own || strings.HasPrefix(line, "> Tokens: ")
			runsOn = own && !strings.HasSuffix(line, aiderBreak)
			if quoted {
				readAiderOutput(out, strings.TrimSpace(line[1:]))
			}
			continue
		}
		if own = false; strings.HasPrefix(line, aiderPrompt) && body[next-1] != '\n' {
			break // a prompt that is still being written
		}
		if owed && !isBlank(line) && out.reply.status != chat.Cancelled {
			out.mark("") // a retry worked
		}
		reply.WriteString(line)
		reply.WriteByte('\n')
	}
	out.say(withoutThinking(reply.String()), noTime)
}

func readAiderOutput(out *builder, line string) {
	if path, ok := strings.CutPrefix(line, "Applied edit to "); ok {
		out.edited("", path)
		out.settle()
	}
	pending := out.waiting || out.reply.status != ""
	switch {
	case pending && strings.HasPrefix(line, "^C"):
		out.mark(chat.Cancelled)
	case pending && strings.HasPrefix(line, "Retrying in "):
		out.mark(chat.Unfinished)
	case pending && hasAnyPrefix(line, "litellm.", "Unexpected error", "Empty response", "BadRequestError", "The API provider"):
		out.mark(chat.Failed)
	}
}
