package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

func newStatsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "stats",
		Short: "Show what is remembered, what became of suggestions, and what they cost",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := loadSettings()
			if err != nil {
				return err
			}
			stats, err := admin.ReadStats(cmd.Context(), s)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), stats)
			}
			return printStats(cmd.OutOrStdout(), stats, s)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printStats(w io.Writer, stats admin.Stats, s settings.Settings) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, value any) { fmt.Fprintf(table, "%s\t%v\n", name, value) }
	count := func(name string, of func(admin.Settled) int) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", name, of(stats.EmptyPrompt), of(stats.Typing), of(stats.Settled))
	}
	fmt.Fprintln(table, "\tEmpty prompt\tTyping\tIn all")
	count("Keystrokes saved", func(s admin.Settled) int { return s.KeystrokesSaved })
	count("Outcomes", func(s admin.Settled) int {
		return s.Outcomes.Accepted + s.Outcomes.Edited + s.Outcomes.ChangedCourse + s.Outcomes.Ignored
	})
	count("  accepted exactly", func(s admin.Settled) int { return s.Outcomes.Accepted })
	count("  accepted and edited", func(s admin.Settled) int { return s.Outcomes.Edited })
	count("  changed course", func(s admin.Settled) int { return s.Outcomes.ChangedCourse })
	count("  ignored", func(s admin.Settled) int { return s.Outcomes.Ignored })

	fmt.Fprintln(table)
	row("Prompts remembered", stats.Prompts)
	row("Language model", describeUsage(stats.Usage))
	if s.Model != "" {
		row("  today", fmt.Sprintf("%d of %d requests, %d of %d tokens", stats.Today.Requests, s.DailyRequests, stats.Today.Tokens, s.DailyTokens))
	}
	if s.Ahead != "off" || stats.ReadAheads.Count+stats.Drafts.Count > 0 {
		row("  read-aheads", fmt.Sprintf("%d: %s", stats.ReadAheads.Count, describeUsage(stats.ReadAheads.Usage)))
		row("  drafts", fmt.Sprintf("%d: %s", stats.Drafts.Count, describeUsage(stats.Drafts.Usage)))
		row("  hand-overs", stats.HandOvers)
	}

	switch {
	case stats.Store == "":
		row("Store", "none yet")
	case stats.Encrypted:
		row("Store", printable(stats.Store)+" (encrypted)")
	default:
		row("Store", printable(stats.Store))
	}
	return table.Flush()
}

func describeUsage(u admin.Usage) string {
	if u.Requests == 0 {
		return "0 requests"
	}
	cost := fmt.Sprintf("$%.4f", u.Cost)
	if u.Cost == 0 {
		cost = "no cost (input_price and output_price set it)"
	}
	return fmt.Sprintf("%s, %d tokens in (%d cached), %d out, %s", counted(u.Requests, "request"), u.InputTokens, u.CachedTokens, u.OutputTokens, cost)
}
