package reply

import (
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	markdown "github.com/yuin/goldmark/text"

	"predict-lsp/context/text"
)

// A Sentence is also a heading, a line of code or a row of a table.
type Sentence struct {
	Text    string // without Markdown, but for the backticks around code
	Kind    SentenceKind
	Block   int  // sentences of one paragraph, list or table have the same number
	Asks    bool // it is a question
	Offers  bool // it offers to do something
	Closing bool // it is near the end

	after  int // words that follow it
	parsed []text.Word
}

// A SentenceKind says where a sentence stands.
type SentenceKind int

// The kinds of sentence.
const (
	Prose SentenceKind = iota
	Heading
	Listed
	Code
	Row
)

// words leaves out code, in which a word such as "error" is only a name. The offsets are those of Text.
func (s *Sentence) words() []text.Word {
	if s.parsed == nil && s.Kind != Code {
		s.parsed = text.Words(withoutCode(s.Text))
	}
	return s.parsed
}

var markdownParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList)).Parser()
})

// An outliner turns Markdown into sentences, and gathers the series among them.
type outliner struct {
	*reader
	source []byte
	block  int
}

func (r *reader) outline() {
	o := outliner{reader: r, source: []byte(r.content)}
	for node := markdownParser().Parse(markdown.NewReader(o.source)).FirstChild(); node != nil; node = node.NextSibling() {
		o.walk(node, Prose)
		o.block++
	}
}

func (o *outliner) walk(node ast.Node, kind SentenceKind) {
	switch node := node.(type) {
	case *ast.Heading:
		o.lines(o.inline(node), Heading)
	case *ast.Paragraph, *ast.TextBlock:
		o.lines(o.inline(node), kind)
	case *ast.HTMLBlock:
		o.lines(tag().ReplaceAllString(string(node.Lines().Value(o.source)), ""), kind)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		for line := range strings.Lines(string(node.Lines().Value(o.source))) {
			if line = strings.TrimSpace(line); line != "" {
				o.Sentences = append(o.Sentences, Sentence{Text: line, Kind: Code, Block: o.block})
			}
		}
	case *ast.List:
		o.list(node, kind == Listed)
	case *gfm.TableRow, *gfm.TableHeader:
		var cells []string
		for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, undecorated(o.inline(cell)))
		}
		o.row(cells)
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			o.walk(child, kind)
		}
	}
}

func (o *outliner) list(list *ast.List, nested bool) {
	var bullets *series
	for item, n := list.FirstChild(), list.Start; item != nil; item, n = item.NextSibling(), n+1 {
		first := len(o.Sentences)
		for child := item.FirstChild(); child != nil; child = child.NextSibling() {
			o.walk(child, Listed)
		}
		if nested || first == len(o.Sentences) || o.labelledAt(first) {
			continue
		}
		written := o.inline(item.FirstChild())
		e := entry{first: first, end: len(o.Sentences), title: boldLead(written), done: strings.ContainsAny(written, "✅✓✔")}
		if box, ok := item.FirstChild().FirstChild().(*gfm.TaskCheckBox); ok {
			e.done, e.open = box.IsChecked, !box.IsChecked
		}
		if list.IsOrdered() {
			e.label = strconv.Itoa(n)
			o.add(numbered, e)
			continue
		}
		if bullets == nil {
			bullets = &series{style: bulleted}
			o.series = append(o.series, bullets)
		}
		bullets.entries = append(bullets.entries, e)
	}
}

// lines reads each line by itself, since a line break in a reply is meant.
func (o *outliner) lines(written string, kind SentenceKind) {
	for line := range strings.Lines(written) {
		first, kind := len(o.Sentences), kind
		if title := boldLead(line); kind == Prose && title != "" && title == undecorated(line) && !endsInColon(title) {
			kind = Heading
		}
		style, label, rest := cutLabel(undecorated(line))
		for _, sentence := range Split(rest) {
			o.Sentences = append(o.Sentences, Sentence{Text: sentence, Kind: kind, Block: o.block, Asks: isQuestion(sentence)})
		}
		if label != "" && first < len(o.Sentences) {
			_, _, title := cutLabel(boldLead(line))
			if title == boldLead(line) { // only the label is bold
				title = ""
			}
			o.add(style, entry{label: label, title: title, first: first, end: len(o.Sentences)})
		}
	}
}

func (o *outliner) row(cells []string) {
	first := len(o.Sentences)
	o.Sentences = append(o.Sentences, Sentence{Text: strings.Join(cells, " | "), Kind: Row, Block: o.block})
	if len(cells) > 1 {
		if style, label, title := cutLabel(strings.TrimRight(cells[0], ".)") + ") " + cells[1]); label != "" {
			title, _, _ = strings.Cut(title, ") ")
			o.add(style, entry{label: label, title: title, first: first, end: first + 1})
		}
	}
}

// inline keeps the marks of code and of bold type.
func (o *outliner) inline(parent ast.Node) string {
	var written strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if written.Write(node.Value(o.source)); node.SoftLineBreak() || node.HardLineBreak() {
				written.WriteByte('\n')
			}
		case *ast.CodeSpan:
			written.WriteString("`" + strings.ReplaceAll(o.inline(node), "\n", " ") + "`")
		case *ast.Emphasis:
			mark := strings.Repeat("**", node.Level-1)
			written.WriteString(mark + o.inline(node) + mark)
		case *ast.AutoLink:
			written.Write(node.Label(o.source))
		case *ast.RawHTML:
			written.Write(node.Segments.Value(o.source))
		default:
			written.WriteString(o.inline(node))
		}
	}
	return written.String()
}

// boldLead returns the bold words that start a line.
func boldLead(line string) string {
	before, rest, _ := strings.Cut(line, "**")
	bold, _, closed := strings.Cut(rest, "**")
	if !closed || strings.ContainsFunc(before, unicode.IsLetter) {
		return ""
	}
	return undecorated(bold)
}

// undecorated drops emoji and bold marks, which Markdown does not read as such next to Chinese or Japanese.
func undecorated(written string) string {
	var plain strings.Builder
	for i, part := range strings.Split(written, "`") {
		if i > 0 {
			plain.WriteByte('`')
		}
		if i%2 == 0 {
			part = strings.ReplaceAll(part, "**", "")
		}
		plain.WriteString(part)
	}
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if r > unicode.MaxLatin1 && r != '⚠' && unicode.In(r, unicode.So, unicode.Variation_Selector, unicode.Join_Control) {
			return -1
		}
		return r
	}, plain.String())), " ")
}

var (
	tag          = text.Lazy(`</?\w[^<>]*>`)
	abbreviation = text.Lazy(`(?:\b(?:e\.g|i\.e|vs)|^\w)\. $`)
)

// Split returns the sentences of one line. It never ends one inside code or a short aside.
func Split(line string) []string {
	const longestAside = 400 // bytes
	var said []string
	begun := 0
	for parts := sentences.FromString(line); parts.Next(); {
		sentence := line[begun:parts.End()]
		if parts.End() < len(line) && len(sentence) < longestAside && (!balanced(sentence) || abbreviation().MatchString(text.Tail(sentence, 6))) {
			continue
		}
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			said = append(said, sentence)
		}
		begun = parts.End()
	}
	return said
}
