package transcript

import (
	"slices"
	"strings"
)

// lookAhead is how many bytes a code block may run on after a marker that it quotes.
const lookAhead = 128 << 10

// A section is a marker and the text up to the next one. Its offsets are bytes in the text that was split.
type section struct {
	marker
	start, bodyStart, end int
}

func (s section) head(text string) string {
	return strings.TrimRight(text[s.start:s.bodyStart], "\r\n")
}
func (s section) body(text string) string { return text[s.bodyStart:s.end] }

// lineAt returns the line that begins at start, without its ending, and where the next one begins.
func lineAt(text string, start int) (line string, next int) {
	line, next = text[start:], len(text)
	if end := strings.IndexByte(line, '\n'); end >= 0 {
		line, next = line[:end], start+end+1
	}
	return strings.TrimSuffix(line, "\r"), next
}

// splitAll is split from the start of text, where a headless format has a section already.
func (d *dialect) splitAll(text string) []section {
	sections := d.split(text, 0)
	if len(sections) == 0 {
		return []section{{end: len(text)}}
	}
	if sections[0].start > 0 {
		sections = slices.Insert(sections, 0, section{end: sections[0].start})
	}
	return sections
}

// split cuts text into sections, from the line that begins at start, and notes what their markers reveal.
func (d *dialect) split(text string, start int) []section {
	return d.splitFrom(fence{}, text, start)
}

// splitFrom is split for text that may begin inside a code block.
func (d *dialect) splitFrom(f fence, text string, start int) []section {
	var sections []section
	for start < len(text) {
		line, next := lineAt(text, start)
		m, ok := d.match(line)
		if ok && m.kind != endsFences && f.open() {
			if after, quoted := d.quotes(f, text, next); quoted {
				start, f = after, fence{}
				continue
			}
		}
		switch {
		case !ok:
			f.step(line)
		case m.kind == endsFences:
			f = fence{}
		default:
			f = fence{}
			s := section{marker: m, start: start, bodyStart: next, end: len(text)}
			if m.inline > 0 {
				s.bodyStart = start + m.inline
				f.step(line[m.inline:])
			}
			if len(sections) > 0 {
				sections[len(sections)-1].end = start
			}
			sections = append(sections, s)
			d.note(m, text[start:])
		}
		start = next
	}
	return d.withoutOwnHeadings(sections)
}

// settle takes the dialect from the first marker, which starts text.
func (d *dialect) settle(first marker, text string) {
	if d.family, d.format = first.family, first.format; d.format != nil && d.format.ownMarkers != nil {
		d.own = d.format.ownMarkers(text)
	}
}

func (d *dialect) note(m marker, text string) {
	if d.family == unsettled {
		d.settle(m, text)
	}
	if m.host != "" && (d.host == "" || m.kind == opensReply) {
		d.host = m.host
	}
}

// quotes decides whether a marker met inside a code block is quoted there, or the block was never closed.
// A later fence proves little, as it may open a block of its own. So the text must read on as sound Markdown until
// a marker, a block with a language or the end is met outside any block. quotes returns where that is.
func (d *dialect) quotes(f fence, text string, start int) (after int, quoted bool) {
	for end := min(len(text), start+lookAhead); start < end; {
		line, next := lineAt(text, start)
		inside := f.open()
		if m, ok := d.match(line); ok && (!inside || m.kind == endsFences) || f.step(line) {
			return start, !inside
		}
		start = next
	}
	return start, !f.open()
}
