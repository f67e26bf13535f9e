package transcript

import (
	"strings"

	"predict-lsp/context/text"
)

// CodeCompanion and CopilotChat write Markdown with headings of their own.
const (
	hostCodeCompanion = "codecompanion"
	hostCopilotChat   = "copilot-chat"

	headings      family = "headings"
	ruledHeadings family = "ruled headings"
	labels        family = "labels"
)

var markdownFormat = Format{
	Name: "markdown", Title: "Markdown with ## User and ## Assistant, CodeCompanion, CopilotChat",
	starts: "#*UuMmYyHhAa",
	marker: func(line string) marker {
		if line[0] == '#' {
			return headingMarker(line)
		}
		return labelMarker(line)
	},
}

// roleNames are the names that plain Markdown gives the two roles.
var roleNames = map[string]kind{
	"user": opensPrompt, "me": opensPrompt, "you": opensPrompt, "human": opensPrompt,
	"assistant": opensReply, "ai": opensReply,
}

// headingLevel returns the level of a Markdown heading, or 0 for any other line.
func headingLevel(line string) int {
	level := len(line) - len(strings.TrimLeft(line, "#"))
	if level > 6 || !hasAnyPrefix(line[level:], " ", "\t", "\u00a0", "\u3000") {
		return 0
	}
	return level
}

// headingMarker reads "## User" and the headings of CodeCompanion and CopilotChat.
func headingMarker(line string) marker {
	level := headingLevel(line)
	if level == 0 || len(line) > 1000 {
		return marker{}
	}
	title, _, ruled := strings.Cut(line[level:], "─")
	name, _, detailed := strings.Cut(title, " (")
	name = strings.ToLower(strings.Trim(strings.TrimSpace(name), " #*:："))
	m := marker{family: headings, name: name, level: level}
	if ruled {
		m.family = ruledHeadings
	}
	switch {
	case name == "codecompanion":
		m.kind, m.host = opensReply, hostCodeCompanion
	case ruled && copilotChatNames[name] != 0:
		m.kind, m.host = copilotChatNames[name], hostCopilotChat
	case ruled || !detailed:
		m.kind = roleNames[name]
	}
	return m
}

// labelMarker reads "User:", "**User:**" and "**User**:".
func labelMarker(line string) marker {
	colon := strings.IndexByte(line[:min(len(line), len("**Assistant**:"))], ':')
	if colon < 0 || hasAnyPrefix(line[colon:], "::", "://") {
		return marker{}
	}
	name, end := line[:colon], colon+1
	if inner, bold := strings.CutPrefix(name, "**"); bold {
		var closed bool
		if name, closed = strings.CutSuffix(inner, "**"); !closed {
			if !strings.HasPrefix(line[end:], "**") {
				return marker{}
			}
			end += len("**")
		}
	}
	return marker{family: labels, kind: roleNames[strings.ToLower(name)], inline: end}
}

// withoutOwnHeadings folds back the role names that a turn uses as headings of its own, such as "### User" in a data model.
// Such a heading differs from the chat's first for that role, and breaks the alternation of turns.
func (d *dialect) withoutOwnHeadings(sections []section) []section {
	kept := sections[:0]
	for i, s := range sections {
		if s.family == headings {
			first := &d.first[s.kind]
			if first.kind == 0 {
				*first = s.marker
			}
			unusual := s.name != first.name || s.level > first.level
			repeats := len(kept) > 0 && kept[len(kept)-1].kind == s.kind || i+1 < len(sections) && sections[i+1].kind == s.kind
			if len(kept) > 0 && unusual && (repeats || d.host == hostCodeCompanion) {
				kept[len(kept)-1].end = s.end
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// settingLine matches a line of YAML or of mail headers, where "user:" is a key.
var settingLine = text.Lazy(`(?m)^[ \t]*[\w-]+:( |\r?$)`)

// readsAsChat tells a plain Markdown chat from a README, a script or a settings file that happens to hold a marker.
func readsAsChat(text string, before preamble, sections []section) bool {
	first := sections[0]
	firstBody := first.body(text)
	if first.family == labels && hasAnyPrefix(strings.TrimLeft(firstBody, " \r"), "\n ", "\n\t") && settingLine().MatchString(firstBody) {
		return false
	}
	changes := 0
	for i, s := range sections[1:] {
		if s.kind != sections[i].kind {
			changes++
		}
	}
	switch {
	case before.headings > 1 && before.prose > 0:
		return false
	case changes >= 2:
		return true
	case changes == 1 && first.kind != opensPrompt: // a greeting, unless it is the title of a page about an assistant
		return before.prose == 0 && (isBlank(firstBody) || first.level == sections[1].level) && !hasSiblingHeading(text[first.bodyStart:], sections[1].level)
	case changes == 1:
		return before.prose == 0 || first.level != 1 && !hasSiblingHeading(text[first.bodyStart:], first.level)
	case before.prose > 0 || first.kind != opensPrompt:
		return false
	case first.family == labels:
		_, below, _ := strings.Cut(firstBody, "\n")
		return !settingLine().MatchString(below)
	default:
		return !hasSiblingHeading(firstBody, first.level)
	}
}

// hasSiblingHeading reports whether text has a heading, other than a marker, that would end a section of this level.
func hasSiblingHeading(text string, level int) bool {
	var f fence
	for line := range strings.Lines(text) {
		f.step(line)
		if l := headingLevel(line); l > 0 && l <= level && !f.open() && headingMarker(line).kind == 0 {
			return true
		}
	}
	return false
}
