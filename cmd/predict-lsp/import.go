package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"predict-lsp/context/transcript"
	"predict-lsp/predict/admin"
)

func newImportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import [PATH...]",
		Short: "Learn from past transcripts",
		Long: "Learns your prompts from transcripts, folders of them, or the output of history --export (- is stdin).\n" +
			"With no path it reads the usual log folders of " + transcript.Tools() + ".\nRepeating it is harmless.",
		RunE: runImport,
	}
}

func runImport(cmd *cobra.Command, paths []string) error {
	s, err := loadSettings()
	if err != nil {
		return err
	}
	list := importList{out: cmd.OutOrStdout(), errOut: cmd.ErrOrStderr()}
	err = admin.Importer{
		Settings: s, Stdin: cmd.InOrStdin(), Report: list.add,
		Progress: func(size int64) io.Writer {
			list.bar = newProgress(cmd.ErrOrStderr(), "Reading", size, true)
			return list.bar
		},
	}.Import(cmd.Context(), paths)
	list.bar.clear()
	switch {
	case cmd.Context().Err() != nil:
		return errors.New("stopped; import again to finish")
	case err != nil:
		return err
	case list.files+list.skipped+list.empty+list.failed == 0 && len(paths) == 0:
		_, err = fmt.Fprintf(list.out, "Found no logs in the usual folders of %s. Name your transcripts, or their folder.\n", transcript.Tools())
		return err
	}
	if _, err := fmt.Fprintln(list.out, list.summary()); err != nil || list.failed == 0 {
		return err
	}
	return fmt.Errorf("%s could not be read", counted(list.failed, "file"))
}

// An importList prints each file as it is read, and adds them up.
type importList struct {
	out, errOut                   io.Writer
	bar                           progress
	files, skipped, empty, failed int
	total                         admin.Tally
}

func (l *importList) add(file admin.Imported) {
	if file.Skipped {
		l.skipped++
		return
	}
	l.bar.clear()
	if file.Err != nil {
		l.failed++
		fmt.Fprintln(l.errOut, printable(file.Err.Error()))
		return
	}
	if file.Empty != nil {
		l.empty++
		fmt.Fprintln(l.out, printable(file.Empty.Error()))
		return
	}
	l.files++
	l.total = l.total.Plus(file.Tally)
	host := ""
	if file.Host != "" {
		host = " (" + file.Host + ")"
	}
	fmt.Fprintf(l.out, "%s: %s\n", printable(file.Path+host), describeTally(file.Tally))
}

func (l *importList) summary() string {
	text := fmt.Sprintf("Read %s: %s.", counted(l.files, "file"), describeTally(l.total))
	if l.empty > 0 {
		text += fmt.Sprintf(" Found no turns in %s.", counted(l.empty, "log"))
	}
	if l.skipped > 0 {
		text += fmt.Sprintf(" Skipped %s in no known chat format.", counted(l.skipped, "file"))
	}
	return text
}

func describeTally(tally admin.Tally) string {
	text := counted(tally.New, "new prompt")
	if tally.Known > 0 {
		text += fmt.Sprintf(", %d already known", tally.Known)
	}
	if tally.Forgotten > 0 {
		text += fmt.Sprintf(", %d left forgotten", tally.Forgotten)
	}
	if tally.Withheld > 0 {
		text += fmt.Sprintf(", %d left out as incognito or off", tally.Withheld)
	}
	return text
}
