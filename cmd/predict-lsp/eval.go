package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/replay"
)

type evalFlags struct {
	last                                              uint
	pairs, labels                                     string
	asJSON, fit, readAhead, noGrounding, noModel, yes bool
	noTypingModel                                     bool
}

func newEvalCommand() *cobra.Command {
	var flags evalFlags
	command := &cobra.Command{
		Use:   "eval [PATH...]",
		Short: "Replay past transcripts and score the predictions",
		Long: "Replays transcripts, or folders of them (- is stdin), in time order and scores the predictions. With no path it reads\n" +
			"the agents' usual log folders. It starts from an empty memory, and only --fit and --labels change the store.\n" +
			"With a language model it says what it will send and asks first.",
		RunE: func(cmd *cobra.Command, args []string) error { return runEval(cmd, args, flags) },
	}
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	command.Flags().UintVar(&flags.last, "last", 0, "score only the newest `N` prompts; earlier ones are still learnt")
	command.Flags().BoolVar(&flags.noGrounding, "no-grounding", false, "ignore the files that the transcripts say were edited")
	command.Flags().BoolVar(&flags.noModel, "no-model", false, "ask no language model, even if one is named")
	command.Flags().BoolVar(&flags.noTypingModel, "no-typing-model", false, "leave out the typing model, which takes about a second a prompt")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "send to the language model without asking")
	command.Flags().BoolVar(&flags.readAhead, "read-ahead", false, "read ahead on confident predictions, and count the needed files it finds")
	command.Flags().BoolVar(&flags.fit, "fit", false, "save a calibration fitted on this replay")
	command.Flags().StringVar(&flags.pairs, "pairs", "", "write guesses and sent prompts to a new `FILE`, for you to label")
	command.Flags().StringVar(&flags.labels, "labels", "", "save the similarity cut that fits the labelled `FILE`; with no PATH, replay nothing")
	command.MarkFlagsMutuallyExclusive("no-model", "read-ahead")
	command.MarkFlagsMutuallyExclusive("pairs", "labels")
	return command
}

func runEval(cmd *cobra.Command, paths []string, flags evalFlags) error {
	s, err := loadSettings()
	if err != nil {
		return err
	}
	// These are checked first, since a replay can take long and cost money.
	if _, err := os.Lstat(flags.pairs); err == nil {
		return fmt.Errorf("%s exists and may hold your labels; name a new file for --pairs", flags.pairs)
	}
	if flags.fit && s.Private() {
		return errors.New("--fit can save nothing while predict-lsp is off or incognito")
	}
	if flags.labels != "" {
		alone := len(paths) == 0 && !flags.fit && !flags.readAhead
		if err := saveCut(cmd, s, flags, alone); err != nil || alone {
			return err
		}
	}
	report, err := replayPaths(cmd, paths, s, flags)
	if cmd.Context().Err() != nil {
		return errors.New("stopped")
	} else if err != nil {
		return err
	}
	if flags.fit {
		err = report.SaveFit(cmd.Context(), s)
	}
	if flags.asJSON {
		err = errors.Join(err, printJSON(cmd.OutOrStdout(), report))
	} else {
		err = errors.Join(err, printReport(cmd.OutOrStdout(), report))
	}
	if flags.pairs != "" {
		err = errors.Join(err, writePairs(cmd.ErrOrStderr(), flags.pairs, report.Pairs()))
	}
	return err
}

func replayPaths(cmd *cobra.Command, paths []string, s settings.Settings, flags evalFlags) (*replay.Report, error) {
	if s.Grounding = s.Grounding && !flags.noGrounding; flags.noModel {
		s.Model = ""
	}
	if flags.noTypingModel {
		s.TypingModel = ""
	}
	past, err := replay.Prepare(cmd.Context(), replay.Options{
		Paths: paths, Stdin: cmd.InOrStdin(), Project: currentProject(), Settings: s, Last: int(min(flags.last, math.MaxInt32)),
		ReadAhead: flags.readAhead, Warn: func(message string) { cmd.PrintErrln(printable(message)) },
	})
	if err != nil {
		return nil, err
	}
	if disclosure := past.Disclosure(); disclosure != "" {
		if cmd.PrintErr(printableLines(disclosure)); !flags.yes && !confirm(cmd, "Send it?") {
			return nil, errors.New("nothing was sent; --yes agrees, --last N sends less, and --no-model replays without the model")
		}
	}
	bar := newProgress(cmd.ErrOrStderr(), "Replaying", int64(past.Len()), false)
	defer bar.clear()
	return past.Run(cmd.Context(), func() { bar.add(1) })
}

func writePairs(notes io.Writer, name string, pairs []any) error {
	if len(pairs) == 0 {
		return errors.New("no pair was written: no guess was near enough to its prompt to be in doubt")
	}
	var lines bytes.Buffer
	for _, pair := range pairs {
		if err := printJSON(&lines, pair); err != nil {
			return err
		}
	}
	if err := os.WriteFile(name, lines.Bytes(), 0o600); err != nil {
		return err
	}
	_, err := fmt.Fprintf(notes, "Wrote %s to %s. Change each null to true if the two mean the same, or to false; then pass the file to eval --labels.\n",
		counted(len(pairs), "pair"), printable(name))
	return err
}

// saveCut leaves stdout to the report, if one follows.
func saveCut(cmd *cobra.Command, s settings.Settings, flags evalFlags, alone bool) error {
	file, err := os.Open(flags.labels)
	if err != nil {
		return err
	}
	defer file.Close()
	cut, err := replay.SaveCut(cmd.Context(), s, file)
	if err != nil {
		return fmt.Errorf("%s: %w", flags.labels, err)
	}
	out := cmd.OutOrStdout()
	if !alone {
		out = cmd.ErrOrStderr()
	} else if flags.asJSON {
		return printJSON(out, cut)
	}
	_, err = fmt.Fprintf(out, "Saved the similarity cut %.2f. It agrees with %d of your %d labels, and the default with %d.\n",
		cut.Value, cut.Agrees.Count, cut.Agrees.Of, cut.Default.Count)
	return err
}
