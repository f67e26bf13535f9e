package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"predict-lsp/predict/admin"
)

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, store, git, agents and model, and say how to fix what is wrong",
		Long: "Checks the settings, store, git, agents and model for the current directory, and exits 1 if one has a problem.\n" +
			"A model that may be asked gets a made-up conversation, never one of yours.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd, asJSON) },
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func runDoctor(cmd *cobra.Command, asJSON bool) (err error) {
	var result struct {
		Findings []admin.Finding `json:"findings"`
	}
	var failed []string
	admin.Doctor(cmd.Context(), currentProject(), func(f admin.Finding) {
		if result.Findings = append(result.Findings, f); f.Health == admin.Problem {
			failed = append(failed, f.Check)
		}
		if !asJSON { // at once, since the model can take a while
			_, printErr := fmt.Fprintf(cmd.OutOrStdout(), "%-8s %-9s %s\n", f.Health, f.Check, printable(f.Message))
			err = errors.Join(err, printErr)
		}
	})
	if asJSON {
		err = printJSON(cmd.OutOrStdout(), result)
	}
	if len(failed) > 0 {
		return errors.Join(err, errors.New("needs fixing: "+strings.Join(failed, ", ")))
	}
	return err
}
