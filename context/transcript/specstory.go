package transcript

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

const specStory family = "specstory"

var specStoryFormat = Format{
	Name: string(specStory), Title: "SpecStory", sent: true,
	starts:  "_<",
	marker:  specStoryMarker,
	session: specStorySession,
	readSections: func(r *textReader, out *builder, text string, sections []section) {
		for _, s := range sections {
			r.story.read(out, s.kind, s.head(text), s.body(text))
		}
	},
	project: func(path string) string {
		if above := filepath.Dir(filepath.Dir(path)); filepath.Base(above) == ".specstory" {
			return filepath.Dir(above)
		}
		return ""
	},
}

// specStoryMarker reads "_**User (time)**_", "_**Agent (model time)**_" and the nameless "_****_".
func specStoryMarker(line string) marker {
	m := marker{family: specStory}
	if hasAnyPrefix(line, "</tool-use>", "</details>") {
		m.kind = endsFences // tool output is full of stray fences
		return m
	}
	title, opened := strings.CutPrefix(strings.TrimSpace(line), "_**")
	title, closed := strings.CutSuffix(title, "**_")
	if !opened || !closed {
		return m
	}
	switch name, _, _ := strings.Cut(strings.ToLower(title), " "); {
	case name != "user" && name != "assistant" && name != "agent" && name != "":
	case strings.Contains(title, "sidechain") || strings.Contains(title, "<synthetic>"):
		m.kind = opensAside
	case name == "user":
		m.kind = opensPrompt
	default:
		m.kind = opensReply
	}
	return m
}

var (
	specStoryComment = text.Lazy(`<!-- (.+?) Session (\S+)`)
	specStoryStamp   = text.Lazy(`\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:?\d\d)?`)
)

// specStorySession reads the comment that names the tool and its session.
// Without one, it names the conversation so that copies saved under other titles get the same name.
func specStorySession(text string, first section) (host, id string) {
	preamble := text[:first.start]
	found := specStoryComment().FindStringSubmatch(preamble)
	if found == nil {
		opening := strings.Join(strings.Fields(withoutRules(withUnixLines(first.body(text)))), " ")
		sum := sha256.Sum256([]byte(specStoryStamp().FindString(preamble) + opening))
		return "", fmt.Sprintf("specstory-%x", sum[:8])
	}
	switch tool := strings.ToLower(found[1]); {
	case strings.HasPrefix(tool, "claude"):
		host = hostClaude
	case strings.HasPrefix(tool, "codex"):
		host = hostCodex
	case strings.HasPrefix(tool, "gemini"):
		host = hostGemini
	case strings.HasPrefix(tool, "cursor"):
		host = "cursor"
	case strings.HasPrefix(tool, "vscode"), strings.Contains(tool, "copilot"):
		host = hostVSCode
	}
	return host, found[2]
}

func specStoryTime(head string) time.Time {
	const zone = 2
	if found := specStoryStamp().FindStringSubmatch(head); found != nil && found[zone] != "" {
		return parseTime(found[0])
	}
	return noTime
}

// specStoryState is what one section of a SpecStory file says about the next.
type specStoryState struct {
	command     bool // it was a slash command
	expands     bool // that command is known to expand into a prompt
	commandTime time.Time
	aside       bool // it was a sub-agent's, and so is a nameless section after it
}

func (s *specStoryState) read(out *builder, opens kind, head, body string) {
	before, at := *s, specStoryTime(head)
	*s = specStoryState{aside: opens == opensAside || before.aside && strings.HasPrefix(head, "_****_")}
	body = withoutRules(withUnixLines(body))
	if s.aside {
		return
	}
	if opens != opensPrompt {
		out.say(withoutRules(readSpecStoryReply(out, body)), at)
		out.mark("")
		return
	}
	switch typed, kind := claudeTyped(body); kind {
	case claudeCommand:
		out.command(typed, at)
		*s = specStoryState{command: typed[0] == '/', expands: strings.HasPrefix(body, "<command-message>"), commandTime: at}
	case claudePrompt:
		expansion := before.command && (before.expands || at.Equal(before.commandTime))
		if !expansion && !isVSCodeButton(typed) {
			out.command(codexTyped(typed), at) // a saved chat owes no reply
		}
	case claudeInterruption:
		out.mark(chat.Cancelled)
	case claudeCommandOutput, claudeInjected:
	}
}

// readSpecStoryReply returns a reply's text without reasoning and tool calls, and notes the files and to-dos in those.
func readSpecStoryReply(out *builder, body string) string {
	var kept strings.Builder
	var f fence
	for body != "" {
		if block, rest := cutHiddenBlock(body); block != "" && !f.open() {
			readSpecStoryTool(out, block)
			body = rest
			continue
		}
		line, next := lineAt(body, 0)
		body = body[next:]
		f.step(line)
		if !noteSpecStoryFile(out, line) && (!isBlank(line) || f.open() || !strings.HasSuffix(kept.String(), "\n\n")) {
			kept.WriteString(line)
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}

// cutHiddenBlock cuts a think, details or tool-use element off the start of text. One that is never closed takes the rest.
func cutHiddenBlock(text string) (block, rest string) {
	for _, name := range [...]string{"think", "thinking", "details", "tool-use"} {
		if open := "<" + name; hasAnyPrefix(strings.TrimLeft(text, " "), open+">", open+" ") {
			end := elementEnd(text, open, "</"+name+">")
			return text[:end], text[end:]
		}
	}
	return "", text
}

// elementEnd returns the offset after the tag that closes the element at the start of text.
func elementEnd(text, open, closing string) int {
	depth := 0
	for start := 0; start < len(text); {
		line, next := lineAt(text, start)
		// A tool's output may quote these tags in a diff or a listing, where they do not start a line.
		if strings.HasPrefix(open, "<think") || strings.HasPrefix(strings.TrimLeft(line, " "), "<") || open == "<details" && strings.HasSuffix(line, closing) {
			depth += strings.Count(line, open) - strings.Count(line, closing)
		}
		if at := strings.LastIndex(line, closing); depth <= 0 && at >= 0 {
			return start + at + len(closing)
		}
		start = next
	}
	return len(text)
}

func readSpecStoryTool(out *builder, block string) {
	if strings.HasPrefix(block, "<think") {
		return
	}
	tool, _ := between(block, `data-tool-name="`, `"`)
	summary, _ := between(block, "<summary>", "</summary>")
	_, action, _ := strings.Cut(summary, "• ")
	if noteSpecStoryFile(out, strings.TrimSpace(summary)) || noteSpecStoryFile(out, strings.TrimSpace(action)) {
		return
	}
	switch tool = strings.ToLower(tool); {
	case tool == "read":
		path, _ := between(block, "</summary>\n `", "`")
		out.looked(path)
	case strings.Contains(tool, "todo") || tool == "update_plan":
		out.todos = nil
		for line := range strings.Lines(block) {
			if box, todo, _ := strings.Cut(line, "] "); strings.HasPrefix(box, "- [") && !strings.EqualFold(box, "- [x") {
				out.todos = append(out.todos, clean(strings.TrimSpace(strings.TrimLeftFunc(todo, isPriorityIcon))))
			}
		}
	case tool == "" || strings.Contains(tool, "edit") || strings.Contains(tool, "write"):
		for line := range strings.Lines(block) {
			noteSpecStoryFile(out, strings.TrimSpace(line))
		}
	}
}

func isPriorityIcon(r rune) bool { return unicode.In(r, unicode.So, unicode.Variation_Selector) }

// noteSpecStoryFile reports whether a line is a tool's note of a file that it edited or read.
func noteSpecStoryFile(out *builder, line string) bool {
	_, named, _ := strings.Cut(line, ": ")
	switch {
	case strings.HasPrefix(line, "Read file: "):
		out.looked(named)
	case hasAnyPrefix(line, "Edit file: ", "File created successfully at: "):
		path, _, _ := strings.Cut(named, " (file state")
		out.edited("", path)
	case strings.HasPrefix(line, "The file "):
		path, ok := between(line, "The file ", " has been updated")
		if ok = ok && strings.ContainsAny(path, `/\.`) && !strings.Contains(path, "`"); ok {
			out.edited("", path)
		}
		return ok
	default:
		return false
	}
	return true
}
