package main

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"predict-lsp/lsp"
)

func serve(cmd *cobra.Command, _ []string) error {
	if isTerminal(cmd.InOrStdin()) {
		return errors.New("this serves LSP on stdio and is meant to be started by an editor; see predict-lsp --help")
	}
	// Without this a client that vanishes would kill the process before it has saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), lsp.Options{Version: buildVersion(), Log: newLog(cmd.ErrOrStderr())})
}

// newLog returns the log, which quotes control characters.
func newLog(w io.Writer) *slog.Logger {
	level := slog.LevelInfo
	if s, _ := loadSettings(); s.Debug { // the engine reports a mistake in the settings
		level = slog.LevelDebug
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
}
