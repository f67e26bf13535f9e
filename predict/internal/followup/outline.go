package followup

import (
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// readOfReply is how many bytes at the end of a reply are read.
const readOfReply = 32 << 10

type blockKind int

const (
	paragraph blockKind = iota
	heading
	list
	code
)

// A block is one top-level part of a reply. Its text has no Markdown but the backticks around code.
type block struct {
	kind    blockKind
	lines   []string // a paragraph's sentences, or the lines of code
	entries []entry
}

// An entry is one item of a list.
type entry struct {
	text     string // its first sentence
	label    string // the bold words that lead it
	number   int    // 0 in a list of bullets
	ticked   bool
	unticked bool
}

// ending returns as much of a turn as is read, from the start of a word.
func ending(content string) string {
	if len(content) <= readOfReply {
		return content
	}
	return strings.TrimLeftFunc(content[len(content)-readOfReply:], func(r rune) bool { return !unicode.IsSpace(r) })
}

func outline(reply string) []block {
	source := []byte(strings.ToValidUTF8(reply, ""))
	document := goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList)).Parser().Parse(text.NewReader(source))
	var blocks []block
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			blocks = append(blocks, block{kind: heading, lines: []string{undecorated(inline(node, source))}})
		case *ast.Paragraph:
			kind := paragraph
			if bold, ok := node.FirstChild().(*ast.Emphasis); ok && bold.Level == 2 && node.ChildCount() == 1 && !endsInColon(inline(node, source)) {
				kind = heading
			}
			if said := sentencesOf(inline(node, source)); len(said) > 0 {
				blocks = append(blocks, block{kind: kind, lines: said})
			}
		case *ast.List:
			blocks = append(blocks, block{kind: list, entries: entriesIn(node, source)})
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			blocks = append(blocks, block{kind: code, lines: strings.Split(strings.TrimSpace(string(node.Lines().Value(source))), "\n")})
		}
	}
	return blocks
}

func entriesIn(node *ast.List, source []byte) []entry {
	var entries []entry
	for item, n := node.FirstChild(), node.Start; item != nil; item, n = item.NextSibling(), n+1 {
		if item.FirstChild() == nil {
			continue
		}
		written := inline(item.FirstChild(), source)
		said := sentencesOf(written)
		if len(said) == 0 {
			continue
		}
		e := entry{text: said[0], ticked: strings.ContainsAny(written, "✅✓✔")}
		if node.IsOrdered() {
			e.number = n
		}
		if bold, ok := item.FirstChild().FirstChild().(*ast.Emphasis); ok {
			e.label = undecorated(inline(bold, source))
		}
		if box, ok := item.FirstChild().FirstChild().(*gfm.TaskCheckBox); ok {
			e.ticked, e.unticked = box.IsChecked, !box.IsChecked
		}
		entries = append(entries, e)
	}
	return entries
}

func inline(parent ast.Node, source []byte) string {
	var written strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if written.Write(node.Value(source)); node.SoftLineBreak() || node.HardLineBreak() {
				written.WriteByte('\n')
			}
		case *ast.CodeSpan:
			written.WriteString("`" + inline(node, source) + "`")
		case *ast.AutoLink:
			written.Write(node.Label(source))
		case *ast.RawHTML:
			written.Write(node.Segments.Value(source))
		default:
			written.WriteString(inline(node, source))
		}
	}
	return written.String()
}

var abbreviation = lazily(`(?:\b(?:e\.g|i\.e|vs)|^\w|^\p{L}+ [A-E1-9])\. $`)

// sentencesOf never ends a sentence inside code, or after the label of an option.
func sentencesOf(prose string) []string {
	var said []string
	for line := range strings.Lines(prose) {
		begun := ""
		for parts := sentences.FromString(line); parts.Next(); {
			begun += parts.Value()
			if parts.End() < len(line) && (strings.Count(begun, "`")%2 != 0 || abbreviation().MatchString(parts.Value())) {
				continue
			}
			if sentence := undecorated(begun); sentence != "" {
				said = append(said, sentence)
			}
			begun = ""
		}
	}
	return said
}

// undecorated drops emoji, and the bold marks that Markdown does not read as such next to Chinese or Japanese.
func undecorated(text string) string {
	return oneLine(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.So, unicode.Variation_Selector, unicode.Join_Control) {
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "**", "")))
}
