package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"predict-lsp/predict/admin"
)

type forgetFlags struct {
	project  string
	all, yes bool
}

func newForgetCommand() *cobra.Command {
	var flags forgetFlags
	command := &cobra.Command{
		Use:   "forget [TEXT]",
		Short: "Erase remembered prompts by text, by project or all",
		Long: "Erases the prompts that hold TEXT, whatever the case, from the disk and from running servers.\n" +
			"They stay forgotten if their log is imported again. history, with the same TEXT and --project, shows what would go.",
		Example:           "  predict-lsp forget \"staging password\"\n  predict-lsp forget --project .\n  predict-lsp forget --all",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return runForget(cmd, args, flags) },
	}
	addProjectFlag(command, &flags.project)
	command.Flags().BoolVar(&flags.all, "all", false, "every prompt, with the statistics and the calibration")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask first on a terminal")
	return command
}

func runForget(cmd *cobra.Command, args []string, flags forgetFlags) error {
	selection, err := selectionOf(cmd, args, flags.project)
	switch everything := selection == (admin.Selection{}); {
	case err != nil:
		return err
	case everything && !flags.all:
		return errors.New("say what to forget: TEXT, --project DIR or --all")
	case !everything && flags.all:
		return errors.New("--all forgets everything, so it takes no text and no --project")
	}
	s, err := loadSettings()
	if err != nil {
		return err
	}
	if !flags.yes && isTerminal(cmd.InOrStdin()) {
		doomed, err := admin.History(cmd.Context(), s, selection)
		if err != nil {
			return err
		}
		if len(doomed) > 1 && !confirm(cmd, fmt.Sprintf("Forget %d prompts for good?", len(doomed))) {
			return errors.New("nothing was forgotten")
		}
	}
	count, err := admin.Forget(cmd.Context(), s, selection)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Forgot %s.\n", counted(count, "prompt"))
	return err
}
