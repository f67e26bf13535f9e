package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"predict-lsp/context/transcript"
	"predict-lsp/internal/settings"
	"predict-lsp/predict"
)

type predictFlags struct {
	typed                          string
	asJSON, followUps, showRequest bool
}

func newPredictCommand() *cobra.Command {
	var flags predictFlags
	command := &cobra.Command{
		Use:   "predict FILE",
		Short: "Predict the next prompt of a transcript (- is stdin)",
		Long:  "Predicts the next prompt of a transcript (- is stdin), with the current directory as the workspace. It learns nothing.",
		Args:  oneFile,
		RunE:  func(cmd *cobra.Command, args []string) error { return runPredict(cmd, args[0], flags) },
	}
	command.Flags().StringVar(&flags.typed, "typed", "", "the start of the prompt, in place of any in the file")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON, with the candidates that were dropped and why")
	command.Flags().BoolVar(&flags.followUps, "follow-ups", false, "also list next steps to pick from")
	command.Flags().BoolVar(&flags.showRequest, "show-request", false, "print what would be sent to the model, and send nothing")
	return command
}

func runPredict(cmd *cobra.Command, name string, flags predictFlags) error {
	var read transcript.Chat
	err := readTranscript(cmd, name, func(r io.Reader, markers transcript.Markers) (err error) {
		read, err = transcript.Latest(r, markers)
		return err
	})
	if err != nil {
		return err
	}
	// An editor ends a file with a line break, which is not part of the prompt.
	typed := strings.TrimRight(read.Typed, "\n")
	if cmd.Flags().Changed("typed") {
		typed = strings.TrimLeft(flags.typed, " \t\r\n")
	}
	workspace, err := os.Getwd()
	if err != nil {
		return err
	}
	var told sync.Map // a lasting fault of the model is also reported as a problem
	tell := func(message string) {
		if _, again := told.LoadOrStore(message, true); !again {
			cmd.PrintErrln("predict-lsp:", printable(message))
		}
	}
	engine := predict.New(predict.Options{
		Log: newLog(cmd.ErrOrStderr(), true), Folders: []string{workspace}, Memory: predict.Consult,
		OnProblem: tell,
	})
	defer engine.Close()
	path, _ := filepath.Abs(name) // Getwd has just worked
	box := engine.Open(path, path)
	options := predict.BoxOptions{Busy: read.Busy, Host: read.Host, Root: workspace, Origin: read.Root}
	if own, _ := settings.Load(read.Root, nil); read.Root != "" && own.Private() { // the log is of another project
		options.Incognito = new(true)
	}
	box.SetConversation(cmp.Or(read.ID, path), read.Turns, options)
	if flags.showRequest {
		return showRequest(cmd, box, typed, flags.asJSON)
	}
	var result prediction
	if result.Answer, err = box.Forecast(cmd.Context(), typed); err != nil {
		return err
	}
	if failure := box.Status(-1).ModelFailure; failure.Reason != "" && failure.Reason != result.Reason {
		tell(failure.Message)
	}
	if flags.followUps {
		list, err := box.FollowUps(predict.Want{})(cmd.Context())
		if err != nil {
			return err
		}
		result.FollowUps = append([]predict.FollowUp{}, list.Items...)
	}
	if flags.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), result.String())
	return err
}

type prediction struct {
	predict.Answer
	FollowUps []predict.FollowUp `json:"followUps,omitzero"`
}

func (p prediction) String() string {
	var text strings.Builder
	for _, s := range p.Suggestions {
		fmt.Fprintf(&text, "%s  (%.0f%%, %s)\n", printable(s.Text), 100*s.P, s.Source)
	}
	if len(p.Suggestions) == 0 {
		fmt.Fprintf(&text, "No suggestion. %s\n", printable(p.Message))
	}
	if len(p.FollowUps) > 0 {
		text.WriteString("\nFollow-ups:\n")
	}
	for _, f := range p.FollowUps {
		fmt.Fprintf(&text, "  %-8s %s\n", printable(f.Category), printable(f.Text))
	}
	return text.String()
}

// showRequest keeps stdout for the body alone, so that it can be piped.
func showRequest(cmd *cobra.Command, box *predict.Box, typed string, asJSON bool) error {
	preview, err := box.Preview(cmd.Context(), typed)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), preview)
	}
	cmd.PrintErrf("%d x %d bytes to %s\n", preview.Times, len(preview.Body), printable(preview.URL))
	if preview.NotSent != "" {
		cmd.PrintErrln("As things stand it would not be sent:", printable(preview.NotSent))
	}
	return printJSON(cmd.OutOrStdout(), preview.Body)
}
