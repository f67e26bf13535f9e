package transcript

import "strings"

const (
	hostGP     = "gp"
	hostParrot = "parrot"

	emoji family = "emoji"
)

var gpFormat = Format{Name: hostGP, Title: "gp.nvim, parrot.nvim", starts: "💬"[:1], marker: emojiMarker}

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
