package transcript

import (
	"strings"
	"time"
)

const (
	hostAvante = "avante"

	avanteRule   = "-------"
	avanteHeader = "- Datetime: "
)

var avanteFormat = Format{
	Name: hostAvante, Title: "avante", mention: "@",
	headless:   isAvante,
	ownMarkers: func(string) func(string) marker { return avanteMarker },
	readSections: func(_ *textReader, out *builder, text string, sections []section) {
		for _, s := range sections {
			readAvante(out, s.body(text))
		}
	},
}

// isAvante recognises avante's transcript. Its quoted prompts are ordinary Markdown, so it takes the header
// above the first one, or a second one after the rule.
func isAvante(text string) bool {
	text = strings.TrimSpace(withUnixLines(text[:min(len(text), lookAhead)]))
	if headingLevel(text) > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), avanteRule))
	if strings.HasPrefix(text, avanteHeader) {
		return strings.Contains(text, "\n> ")
	}
	_, second, ruled := strings.Cut(text+"\n", "\n"+avanteRule+"\n")
	return strings.HasPrefix(text, "> ") && ruled && (isBlank(second) || hasAnyPrefix(strings.TrimSpace(second), "> ", avanteHeader))
}

func avanteMarker(line string) marker {
	if strings.TrimRight(line, " ") != avanteRule {
		return marker{}
	}
	return marker{family: hostAvante, kind: opensPrompt}
}

// readAvante reads one exchange: a header, the quoted prompt and the reply.
func readAvante(out *builder, body string) {
	body = strings.TrimSpace(withUnixLines(body))
	if out.turns == 0 && headingLevel(body) > 0 { // a title
		_, body, _ = strings.Cut(body, "\n")
		body = strings.TrimSpace(body)
	}
	at := noTime
	if header, ok := strings.CutPrefix(body, avanteHeader); ok {
		stamp, _ := lineAt(header, 0)
		at, _ = time.ParseInLocation(time.DateTime, strings.TrimSpace(stamp), time.Local)
		body = afterAvanteHeader(body)
	}
	var prompt, reply strings.Builder
	inPrompt, thinking := true, false
	for line := range strings.Lines(body) {
		quoted := strings.HasPrefix(line, "> ") || strings.TrimSpace(line) == ">"
		inPrompt = inPrompt && quoted
		thinking = strings.Contains(line, "Thought content:") || thinking && (quoted || isBlank(line))
		switch {
		case inPrompt:
			prompt.WriteString(strings.TrimPrefix(line[1:], " "))
		case !thinking && !hasAnyPrefix(line, "╭─", "│", "╰─"): // tool calls are drawn as boxes
			reply.WriteString(line)
		}
	}
	out.prompt(prompt.String(), at)
	out.say(reply.String(), noTime)
}

// afterAvanteHeader skips to the prompt, past the selected code that the header may hold.
func afterAvanteHeader(body string) string {
	var f fence
	for start := 0; start < len(body); {
		line, next := lineAt(body, start)
		if f.step(line); !f.open() && strings.HasPrefix(line, "> ") {
			return body[start:]
		}
		start = next
	}
	return ""
}
