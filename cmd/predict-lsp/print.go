package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// steersTerminal reports whether a terminal would act on r instead of showing it.
func steersTerminal(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// printable makes text from a transcript, a file name or a model safe to print on one line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return ' '
		case steersTerminal(r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, text)
}

// printableLines is printable for text whose line breaks should stay.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// printJSON writes value on one line. It also escapes the control characters that JSON lets through.
func printJSON(w io.Writer, value any) error {
	var raw, safe strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range raw.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}

// counted writes a count and its noun, such as "1 file" or "2 files".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
