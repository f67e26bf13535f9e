package transcript

import (
	"fmt"
	"strings"
)

const (
	maxPreambleLines = 200 // before the first marker, counting front matter and a plugin's header
	maxProseLines    = 8   // of those, lines of ordinary text
)

// A preamble is what comes before a text transcript's first marker.
type preamble struct {
	headings int
	prose    int  // lines that are no heading, comment, front matter or plugin setting
	ruled    bool // it ends with a rule, as the headers of gp.nvim and parrot.nvim do
}

// open settles the dialect of a text transcript and splits it. It gives up on other text within the first lines.
func (d *dialect) open(text string) ([]section, bool) {
	if f := headlessFormat(text); f != nil {
		d.settle(marker{format: f, family: family(f.Name)}, text)
		d.host = f.Name
		return d.splitAll(text), true
	}
	start, before, first := d.findFirstMarker(text)
	plain := first.family == headings || first.family == ruledHeadings || first.family == labels
	if first.kind == 0 || before.prose > maxProseLines && (plain || !before.ruled) {
		return nil, false
	}
	d.settle(first, text[start:])
	sections := d.split(text, start)
	last := sections[len(sections)-1]
	if d.host == "" && (first.name == "me" || first.family == unsettled) && strings.Contains(last.body(text), "> Context:") {
		d.host = hostCodeCompanion
	}
	plugin := d.host != "" && before.prose == 0 && first.kind == opensPrompt
	return sections, !plain || plugin || readsAsChat(text, before, sections)
}

func (d *dialect) findFirstMarker(text string) (start int, before preamble, first marker) {
	var f fence
	closer := "" // what ends the front matter or comment being skipped
	start = len(text) - len(strings.TrimPrefix(text, "\uFEFF"))
	for lines := 0; start < len(text) && lines < maxPreambleLines; {
		raw, next := lineAt(text, start)
		line := strings.TrimSpace(raw)
		if m, ok := d.match(raw); ok && m.kind != endsFences && !f.open() && closer == "" {
			return start, before, m
		}
		if start = next; line == "" {
			continue
		}
		lines++
		f.step(raw)
		before.ruled = line == "---"
		switch {
		case closer != "":
			if strings.HasSuffix(line, closer) {
				closer = ""
			}
		case lines == 1 && (line == "---" || line == "```yaml"):
			closer = line[:3]
		case strings.HasPrefix(line, "<!--"):
			if !strings.HasSuffix(line, "-->") {
				closer = "-->"
			}
		case headingLevel(line) > 0:
			before.headings++
		case strings.Trim(line, "-=") == "" && before.prose == 1 && before.headings == 0:
			before.headings, before.prose = 1, 0 // an underlined title
		case !before.ruled && !hasAnyPrefix(line, "[chat", "options."):
			before.prose++
		}
	}
	return start, before, marker{}
}

func whyUnknown(text string) error {
	if first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n"); opensFence(first) && hasAnyPrefix(strings.TrimSpace(rest), "{", "[") {
		return fmt.Errorf("the JSON is inside a code fence; remove the fence's two lines, or it is %w", ErrUnknown)
	}
	return ErrUnknown
}
