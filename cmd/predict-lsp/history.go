package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"predict-lsp/internal/project"
	"predict-lsp/predict/admin"
)

type historyFlags struct {
	project         string
	last            uint
	digests, export bool
}

func newHistoryCommand() *cobra.Command {
	var flags historyFlags
	command := &cobra.Command{
		Use:               "history [TEXT]",
		Short:             "List or export the prompts that are remembered",
		Long:              "Lists the remembered prompts, oldest first. With TEXT, only those that hold it, whatever the case.",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return runHistory(cmd, args, flags) },
	}
	addProjectFlag(command, &flags.project)
	command.Flags().UintVar(&flags.last, "last", 0, "only the newest `N`")
	command.Flags().BoolVar(&flags.digests, "digests", false, "also show every other text that is kept: digests and notes")
	command.Flags().BoolVar(&flags.export, "export", false, "print JSON Lines that import reads, in clear text")
	return command
}

func addProjectFlag(command *cobra.Command, project *string) {
	command.Flags().StringVar(project, "project", "", "only the prompts of the project that holds `DIR`")
	_ = command.MarkFlagDirname("project") // it fails only for a flag that does not exist
}

// selectionOf refuses blank text and a blank folder: an unset shell variable must not select everything.
func selectionOf(cmd *cobra.Command, words []string, dir string) (selection admin.Selection, err error) {
	if selection.Text = strings.TrimSpace(strings.Join(words, " ")); len(words) > 0 && selection.Text == "" {
		return selection, errors.New("the text is blank")
	}
	if !cmd.Flags().Changed("project") {
		return selection, nil
	}
	if dir == "" {
		return selection, errors.New("--project needs a folder, such as --project=. for this one")
	}
	selection.Project, err = filepath.Abs(dir)
	return selection, err
}

func runHistory(cmd *cobra.Command, args []string, flags historyFlags) error {
	selection, err := selectionOf(cmd, args, flags.project)
	if err != nil {
		return err
	}
	s, err := loadSettings()
	if err != nil {
		return err
	}
	whole, read := selection == (admin.Selection{}), admin.History
	var notes []admin.Note
	if flags.export {
		read = admin.Export
	} else if selection.Derived = flags.digests; flags.digests {
		if notes, err = admin.Notes(cmd.Context(), s, selection); err != nil {
			return err
		}
	}
	entries, err := read(cmd.Context(), s, selection)
	if err != nil {
		return err
	}
	if flags.last > 0 && flags.last < uint(len(entries)) {
		entries = entries[uint(len(entries))-flags.last:]
		notes = slices.DeleteFunc(notes, func(note admin.Note) bool { return note.Time.Before(entries[0].Time) })
	}
	if len(entries) == 0 && whole {
		cmd.PrintErrln("No prompt is remembered yet. predict-lsp import learns from past chats.")
	} else if len(entries) == 0 {
		cmd.PrintErrln("No remembered prompt matches.")
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, entry := range entries {
		if !flags.export {
			printEntry(out, entry, flags.digests)
		} else if err := printJSON(out, entry); err != nil {
			return err
		}
	}
	for _, note := range notes {
		printHeading(out, note.Time, note.Project, "("+note.Kind+" note)")
		for _, text := range note.Value {
			fmt.Fprintf(out, "    %s\n", printable(text))
		}
	}
	return out.Flush()
}

func printHeading(w io.Writer, at time.Time, folder, text string) {
	fmt.Fprintf(w, "%s  %-12s  %s\n", at.Local().Format("2006-01-02 15:04"), printable(cmp.Or(project.Named(folder).Name, "-")), printable(text))
}

func printEntry(w io.Writer, entry admin.Entry, withDigest bool) {
	printHeading(w, entry.Time, entry.Project, entry.Content)
	if !withDigest || entry.Digest == nil {
		return
	}
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "    %-7s %s\n", label, printable(text))
		}
	}
	detail("goal:", entry.Digest.Goal)
	detail("result:", entry.Digest.Result)
	for _, gap := range entry.Digest.Gaps {
		detail("open:", gap)
	}
}
