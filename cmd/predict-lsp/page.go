package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"predict-lsp/predict/setup"
)

const indent = "  "

// A page prints setup's prose, wrapped to a terminal. It keeps the first error.
type page struct {
	w     io.Writer
	width int // 0 leaves lines whole
	err   error
}

func newPage(w io.Writer) *page {
	const widest = 100
	p := &page{w: w}
	if file, ok := w.(*os.File); ok {
		columns, _, _ := term.GetSize(int(file.Fd()))
		p.width = min(columns, widest)
	}
	return p
}

func (p *page) say(margin, text string) {
	if text = printableLines(text); p.width > 2*len(margin) {
		text = lipgloss.Wrap(text, p.width-len(margin), "")
	}
	p.write(margin, text)
}

// code prints what is to be copied, so it is never wrapped.
func (p *page) code(text string) { p.write(indent+indent, printableLines(text)) }

func (p *page) write(margin, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		_, err := fmt.Fprintln(p.w, strings.TrimRight(margin+line, " "))
		p.err = cmp.Or(p.err, err)
	}
}

func (p *page) heading(title string) {
	_, err := lipgloss.Fprintln(p.w, "\n"+lipgloss.NewStyle().Bold(true).Render(printable(title)))
	p.err = cmp.Or(p.err, err)
}

func (p *page) describe(offer setup.Offer) {
	if offer.Done {
		offer.Title += ": done"
	}
	p.heading(offer.Title)
	if p.say(indent, offer.Detail); offer.Manual != "" {
		p.code(offer.Manual)
	}
}
