package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
)

func newTranscriptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "transcript FILE",
		Short: "Print the turns of a transcript, one JSON object a line (- is stdin)",
		Args:  oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			out, turns := bufio.NewWriter(cmd.OutOrStdout()), 0
			err := readTranscript(cmd, args[0], func(r io.Reader, markers transcript.Markers) error {
				return transcript.Read(r, markers, func(_ transcript.Origin, turn chat.Turn) error {
					turns++
					return printJSON(out, turn)
				})
			})
			if err == nil && turns == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), printable(args[0]+": "+transcript.ErrNoTurns.Error()))
			}
			return errors.Join(err, out.Flush())
		},
	}
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one transcript, or - for stdin: %s", cmd.UseLine())
	}
	return nil
}

// readTranscript opens the file called name for read, and puts that name in any error.
func readTranscript(cmd *cobra.Command, name string, read func(io.Reader, transcript.Markers) error) error {
	s, err := loadSettings()
	if err != nil {
		return err
	}
	in := cmd.InOrStdin()
	if name == "-" {
		name = "stdin"
	} else {
		file, err := transcript.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	err = read(in, transcript.Markers{User: s.UserMarkers, Assistant: s.AssistantMarkers})
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}
