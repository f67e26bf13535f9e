package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"predict-lsp/files"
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
	command.Flags().BoolVar(&flags.digests, "digests", false, "also show what is kept of each exchange")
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
	if selection.Project, err = filepath.Abs(dir); err != nil {
		return selection, err
	}
	// A project that is gone goes by its old path, not by the repository around it.
	if _, err := os.Stat(selection.Project); err == nil {
		selection.Project = files.Root(selection.Project)
	}
	return selection, nil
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
	entries, err := admin.History(cmd.Context(), s, selection)
	if err != nil {
		return err
	}
	if flags.last > 0 && flags.last < uint(len(entries)) {
		entries = entries[uint(len(entries))-flags.last:]
	}
	if len(entries) == 0 && selection == (admin.Selection{}) {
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
	return out.Flush()
}

func printEntry(w io.Writer, entry admin.Entry, withDigest bool) {
	project := "-"
	if entry.Project != "" {
		project = filepath.Base(entry.Project)
	}
	fmt.Fprintf(w, "%s  %-12s  %s\n", entry.Time.Local().Format("2006-01-02 15:04"), printable(project), printable(entry.Content))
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
