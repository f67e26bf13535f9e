// Command predict-lsp is a language server that predicts the next prompt to an AI assistant.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the release build.
var version = ""

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process even if a command is blocked reading.
	context.AfterFunc(ctx, stop)
	err := newRootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "predict-lsp:", printableLines(err.Error()))
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "predict-lsp",
		Short: "Predicts your next prompt to an AI assistant, as ghost text",
		Long: "predict-lsp predicts your next prompt to an AI assistant and shows it as ghost text.\n" +
			"With no command it serves LSP on stdio, for an editor to start.",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          serve,
	}
	root.Flags().Bool("stdio", false, "serve LSP on stdio, which is the default")
	root.Flags().Int("clientProcessId", 0, "the editor's process, as LSP clients pass it; the server ends when its input does")
	root.AddCommand(
		newSetupCommand(),
		newPredictCommand(),
		newTranscriptCommand(),
		newImportCommand(),
		newHistoryCommand(),
		newForgetCommand(),
		newStatsCommand(),
		newEvalCommand(),
		newConfigCommand(),
		newDoctorCommand(),
	)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.1.0-dev"
}
