package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"predict-lsp/context/chat"
)

const (
	maxHeld    = 64 << 20 // bytes of one line, one turn or one JSON document
	headBytes  = 1 << 20  // bytes in which a format must show itself
	titleLines = 5        // lines that may come before the first JSON record
)

var errTooLong = fmt.Errorf("a line, turn or JSON document is over the limit of %d MiB", maxHeld>>20)

// A reader knows one format. Lines are pushed to it, so a log that grows is never read twice.
type reader interface {
	// line takes the next line, without its line ending.
	line(out *builder, text string) error
	// flush gives out what the reader has held back, as if the input ended with the unfinished line last.
	// It leaves the reader as it is.
	flush(out *builder, last string) error
}

// A parser cuts the bytes written to it into lines, detects their format and hands them to its reader.
type parser struct {
	out     *builder
	reader  reader      // nil until a JSON format shows itself or text has settled on a dialect
	text    *textReader // holds the lines meanwhile
	titles  int         // lines so far that are neither blank nor JSON
	records int         // lines so far that start like JSON
	partial []byte      // the line still being written
	lines   int
}

func newParser(markers Markers, each func(Origin, chat.Turn) error) *parser {
	return &parser{out: &builder{emit: each}, text: &textReader{dialect: dialect{custom: markers}}}
}

// decoded returns a writer that feeds p with UTF-8.
func (p *parser) decoded() io.WriteCloser {
	return transform.NewWriter(p, unicode.BOMOverride(transform.Nop))
}

func (p *parser) readAll(r io.Reader) error {
	r, err := unpacked(r)
	if err != nil {
		return err
	}
	w := p.decoded()
	if _, err := io.Copy(w, r); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return p.takeRest()
}

func (p *parser) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		line, after, ended := bytes.Cut(rest, []byte("\n"))
		rest = after
		if len(p.partial)+len(line) > maxHeld {
			return 0, fmt.Errorf("line %d: %w", p.lines+1, errTooLong)
		}
		if !ended || len(p.partial) > 0 {
			p.partial = append(p.partial, line...)
			line = p.partial
		}
		if !ended {
			break
		}
		p.partial = p.partial[:0]
		if err := p.take(strings.TrimRight(string(line), "\r")); err != nil {
			return 0, err
		}
	}
	if p.blank() && len(p.partial) > headBytes && !startsLikeJSON(string(p.partial[:80])) {
		return 0, ErrUnknown
	}
	return len(data), nil
}

// take reads text that holds no LF. A lone CR ends a line too.
func (p *parser) take(text string) error {
	for line := range strings.SplitSeq(text, "\r") {
		if err := p.line(line); err != nil {
			return err
		}
		p.lines++
	}
	return nil
}

// takeRest reads what is complete after the last LF: lines that end in CR, and a record that lacks only its line ending.
func (p *parser) takeRest() error {
	if end := bytes.LastIndexByte(bytes.TrimRight(p.partial, "\r"), '\r'); end >= 0 {
		lines := string(p.partial[:end])
		p.partial = p.partial[end+1:]
		if err := p.take(lines); err != nil {
			return err
		}
	}
	_, isText := p.reader.(*textReader)
	if isText || p.titles > titleLines || !bytes.HasSuffix(bytes.TrimSpace(p.partial), []byte("}")) || !json.Valid(p.partial) {
		return nil
	}
	line := string(p.partial)
	if p.reader == nil && lineReader(line) == nil {
		return nil
	}
	p.partial = p.partial[:0]
	return p.line(line)
}

func (p *parser) line(text string) error {
	if p.reader == nil {
		p.detect(text)
	}
	target := p.reader
	if target == nil {
		target = p.text
	}
	p.out.line = p.lines + 1
	if err := target.line(p.out, text); err != nil {
		return err
	}
	return p.out.err
}

// detect picks the reader if this line settles the format.
func (p *parser) detect(line string) {
	switch {
	case p.titles > titleLines || p.text.dialect.family != unsettled:
		p.reader = p.text
	case isBlank(line):
	case !startsLikeJSON(line):
		p.titles++
		if _, ok := p.text.dialect.match(line); ok || opensFence(line) || strings.HasPrefix(line, ">") || strings.HasPrefix(line, avanteHeader) {
			p.reader = p.text // JSON after this is quoted in a chat
		}
	case json.Valid([]byte(line)):
		p.records++
		p.reader = lineReader(line)
	case p.records+p.titles == 0 && strings.HasSuffix(strings.TrimSpace(line), "}"):
		p.reader = &turnsReader{}
	case p.records == 0 && (p.titles == 0 || len(strings.TrimSpace(line)) == 1):
		p.reader = &documentReader{}
	default:
		p.records++
	}
}

// lineReader returns the reader for input that has this line of JSON, or nil.
func lineReader(line string) reader {
	record := gjson.Parse(line)
	if record.IsArray() {
		return &documentReader{}
	}
	return recordReader(record)
}

// blank reports whether the input so far holds no whole line of text.
func (p *parser) blank() bool {
	return p.reader == nil && p.titles+p.records == 0
}

// empty reports whether the input so far is only white space.
func (p *parser) empty() bool { return p.blank() && len(bytes.TrimSpace(p.partial)) == 0 }

// flush gives out everything held back, the unfinished line included where the format can use it.
func (p *parser) flush(out *builder) error {
	if p.empty() {
		return fmt.Errorf("empty, so %w", ErrUnknown)
	}
	last := string(p.partial)
	switch {
	case p.reader != nil:
		return p.reader.flush(out, last)
	case p.blank() && startsLikeJSON(last):
		return readDocument(out, last)
	default:
		return p.text.flush(out, last)
	}
}

func startsLikeJSON(line string) bool {
	line = strings.TrimSpace(line)
	if list, ok := strings.CutPrefix(line, "["); ok {
		line = strings.TrimSpace(list)
		return line == "" || line == "]" || line[0] == '{'
	}
	return strings.HasPrefix(line, "{")
}
