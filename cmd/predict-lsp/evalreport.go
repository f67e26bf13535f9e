package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"predict-lsp/predict/replay"
)

// A reportPage lays out eval's report. Columns line up within each section.
type reportPage struct {
	table *tabwriter.Writer
	*replay.Report
}

func printReport(w io.Writer, report *replay.Report) error {
	p := reportPage{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), report}
	for i, section := range []func(){p.scope, p.keystrokes, p.emptyPrompt, p.calibration, p.thresholds, p.guards, p.spending} {
		if i > 0 {
			p.line("")
		}
		section()
	}
	p.readAhead()
	p.fit()
	return p.table.Flush()
}

func (p reportPage) line(format string, args ...any) { fmt.Fprintf(p.table, format+"\n", args...) }

func percent(r replay.Rate) string {
	if r.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*r.Share)
}

func outOf(r replay.Rate) string { return fmt.Sprintf("%s\t%d of %d", percent(r), r.Count, r.Of) }

func (p reportPage) scope() {
	grounding := "on"
	if !p.Grounding {
		grounding = "off"
	}
	p.line("Replayed %s in %s, with grounding %s.", counted(p.Prompts, "prompt"), counted(p.Conversations, "conversation"), grounding)
	var left []string
	note := func(n int, noun, why string) {
		if n > 0 {
			left = append(left, counted(n, noun)+why)
		}
	}
	note(p.Earlier, "earlier prompt", "")
	note(p.Pasted, "paste", "")
	note(p.Copies, "prompt", " copied from another transcript")
	note(p.Private, "conversation", " that a project's settings keep from this model")
	if len(left) > 0 {
		p.line("Not scored: %s.", strings.Join(left, ", "))
	}
}

func (p reportPage) keystrokes() {
	p.line("Keystrokes\tsaved\tby phrases\tsuggestions taken")
	row := func(name string, k replay.Keystrokes) {
		p.line("  %s\t%s\t%s\t%s of %d", name, percent(k.Saved), percent(k.Phrases), percent(k.Taken), k.Taken.Of)
	}
	row("predict-lsp", p.Keystrokes.Engine)
	if unaided := p.Keystrokes.Unaided; unaided.Saved.Of > 0 {
		row("without the typing model", unaided)
	}
	row("shell history", p.Keystrokes.Shell)
	row("n-gram", p.Keystrokes.Ngram)
}

func (p reportPage) emptyPrompt() {
	e := p.EmptyPrompt
	p.line("Empty prompt (right from a similarity of %.2f)", p.Cut)
	p.line("  coverage\t%s", outOf(e.Coverage))
	p.line("  right when shown\t%s", outOf(e.Right))
	p.line("  exact when shown\t%s", outOf(e.Exact))
	p.line("  right at p >= 0.7\t%s", outOf(e.Confident))
	p.line("  hit at 1\t%s", outOf(e.HitAt1))
	p.line("  hit at 3\t%s", outOf(e.HitAt3))
	p.line("  hit at 5\t%s", outOf(e.HitAt5))
}

func (p reportPage) calibration() {
	const width = 30
	c := p.Calibration
	if len(c.Bins) == 0 {
		p.line("Calibration: no suggestion was shown.")
		return
	}
	p.line("Calibration error %.3f; at p >= 0.7, %d of %d suggestions were right (%s)", c.Error, c.Confident.Count, c.Confident.Of, percent(c.Confident))
	p.line("  p\t# right, | promised\tright\tsuggestions")
	for _, bin := range c.Bins {
		filled := int(math.Round(bin.Right.Share * width))
		bar := []byte(strings.Repeat("#", filled) + strings.Repeat(".", width-filled))
		bar[min(int(bin.MeanP*width), width-1)] = '|'
		p.line("  %.1f-%.1f\t%s\t%s\t%d", bin.From, bin.To, bar, percent(bin.Right), bin.Right.Of)
	}
}

func (p reportPage) thresholds() {
	p.line("Working ahead\treached\t\tthen right")
	p.line("  read, p >= %g\t%s\t%s", p.Ahead.Read.From, outOf(p.Ahead.Read.Reached), percent(p.Ahead.Read.Right))
	p.line("  draft, p >= %g\t%s\t%s", p.Ahead.Draft.From, outOf(p.Ahead.Draft.Reached), percent(p.Ahead.Draft.Right))
}

func (p reportPage) guards() {
	if len(p.Guards) == 0 {
		p.line("The guards dropped nothing.")
		return
	}
	p.line("Guards\tdropped\tof which right")
	for _, guard := range p.Guards {
		p.line("  %s\t%d\t%d", printable(guard.Reason), guard.Right.Of, guard.Right.Count)
	}
}

func (p reportPage) spending() {
	p.line("Latency\tp50\tp99")
	p.line("  each key\t%.2f ms\t%.2f ms", p.Latency.Key.P50, p.Latency.Key.P99)
	p.line("  empty prompt\t%.2f ms\t%.2f ms", p.Latency.EmptyPrompt.P50, p.Latency.EmptyPrompt.P99)
	m := p.Model
	if m.Name == "" {
		p.line("\nCost: none, as no language model was asked.")
		return
	}
	p.line("\nAsked %s about %s", printable(m.Name), counted(m.Asked, "turn"))
	p.line("  %s", describeUsage(m.Usage))
	p.failures(m.Failures, "turn")
}

func (p reportPage) failures(byMessage map[string]int, noun string) {
	for _, message := range slices.Sorted(maps.Keys(byMessage)) {
		p.line("  %s failed: %s", counted(byMessage[message], noun), printable(message))
	}
}

func (p reportPage) readAhead() {
	r := p.ReadAhead
	if r == nil {
		return
	}
	if r.Jobs == 0 {
		p.line("\nNo prediction reached p >= %g, so nothing was read ahead. ahead_read_from lowers that.", p.Ahead.Read.From)
		return
	}
	p.line("\nRead ahead %s, in %s for $%.4f", counted(r.Jobs, "time"), counted(r.Requests, "request"), r.Cost)
	p.line("  used files that it had found\t%s", outOf(r.Found))
	p.line("  found files that were used\t%s", outOf(r.Useful))
	if r.OnTodaysFiles > 0 {
		p.line("  %s saw today's files, for want of a commit from that time, which flatters the result.", counted(r.OnTodaysFiles, "job"))
	}
	p.failures(r.Failures, "job")
}

func (p reportPage) fit() {
	if f := p.Fit; f != nil {
		p.line("\nSaved a calibration from %s and %s. Editors use it from their next start.",
			counted(f.Suggestions, "local suggestion"), counted(f.ModelCandidates, "model candidate"))
		p.line("Fitted on the older two thirds, it takes the newest third's error from %.3f to %.3f.", f.ErrorBefore, f.ErrorAfter)
	}
}
