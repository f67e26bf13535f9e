package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

func newConfigCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "config",
		Short: "Show each setting in force here and where it came from",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			effective, err := settings.Load(currentProject(), nil)
			return errors.Join(printSettings(cmd.OutOrStdout(), effective, asJSON), err)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(
		newConfigGet(),
		newConfigEdit("set KEY VALUE", "Write one setting", 2, func(project string, args []string) (string, error) {
			return settings.Set(project, args[0], args[1])
		}),
		newConfigEdit("unset KEY", "Remove one setting", 1, func(project string, args []string) (string, error) {
			return settings.Unset(project, args[0])
		}),
	)
	return command
}

func newConfigGet() *cobra.Command {
	return &cobra.Command{
		Use:               "get KEY",
		Short:             "Print the value of one setting, bare",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			key, err := settings.Find(args[0])
			if err != nil {
				return err
			}
			effective, err := settings.Load(currentProject(), nil)
			_, printErr := fmt.Fprintln(cmd.OutOrStdout(), printable(key.Bare(withoutSecrets(effective.Settings))))
			return errors.Join(printErr, err)
		},
	}
}

func withoutSecrets(s settings.Settings) settings.Settings {
	if s.APIKey != "" {
		s.APIKey = "(set)"
	}
	return s
}

func newConfigEdit(use, short string, arguments int, edit func(project string, args []string) (string, error)) *cobra.Command {
	var forProject bool
	command := &cobra.Command{
		Use:               use,
		Short:             short,
		Args:              cobra.ExactArgs(arguments),
		ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			project := ""
			if forProject {
				project = currentProject()
			}
			admin.NoteSettings(project, cmd.ErrOrStderr()) // an edit by hand counts from the time that this one overwrites
			path, err := edit(project, args)
			admin.NoteSettings(project, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "Wrote", printable(path))
			return err
		},
	}
	command.Flags().BoolVar(&forProject, "project", false, "only for the project in the current directory")
	return command
}

func completeSetting(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	for _, key := range settings.Keys() {
		if len(args) == 0 {
			choices = append(choices, key.Name)
		} else if len(args) == 1 && key.Name == args[0] {
			choices = key.OneOf
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

func printSettings(w io.Writer, effective settings.Effective, asJSON bool) error {
	effective.Settings = withoutSecrets(effective.Settings)
	type entry struct {
		Value  any    `json:"value"`
		Source string `json:"source"`
	}
	entries := map[string]entry{}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, key := range settings.Keys() {
		source := cmp.Or(effective.Sources[key.Name], "default")
		if asJSON {
			entries[key.Name] = entry{key.Value(effective.Settings), source}
		} else if _, err := fmt.Fprintf(table, "%s\t= %s\t# %s\n", key.Name, printable(key.Format(effective.Settings)), printable(source)); err != nil {
			return err
		}
	}
	if asJSON {
		return printJSON(w, entries)
	}
	return table.Flush()
}
