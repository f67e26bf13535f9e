package transcript

import "strings"

// A fence tracks whether a line of Markdown is inside a code block.
type fence struct {
	char     byte
	length   int
	depth    int  // 0 outside a block
	markdown bool // models nest blocks in a markdown block without lengthening its fence
}

const maxFenceDepth = 3

// fenceLine splits a line such as "```go". The length is 0 for any other line.
func fenceLine(line string) (char byte, length int, info string) {
	text := strings.TrimLeft(line, " ")
	if len(line)-len(text) > 3 || len(text) < 3 || text[0] != '`' && text[0] != '~' {
		return 0, 0, ""
	}
	info = strings.TrimLeft(text, text[:1])
	if length = len(text) - len(info); length < 3 || strings.Contains(info, text[:1]) {
		return 0, 0, ""
	}
	return text[0], length, strings.TrimSpace(info)
}

func opensFence(line string) bool {
	_, length, _ := fenceLine(line)
	return length > 0
}

func (f *fence) open() bool { return f.depth > 0 }

// step moves past a line. It reports whether the line names a language, and so can only have opened a block.
func (f *fence) step(line string) (opened bool) {
	char, length, info := fenceLine(line)
	switch {
	case length == 0, f.open() && (char != f.char || length < f.length):
		return false
	case f.open() && info == "":
		f.depth--
		return false
	case f.open() && f.markdown && f.depth < maxFenceDepth:
		f.depth++
		return false
	default:
		*f = fence{char: char, length: length, depth: 1, markdown: info == "md" || info == "markdown"}
		return info != ""
	}
}
