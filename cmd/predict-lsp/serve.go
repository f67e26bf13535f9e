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
	log := newLog(cmd.ErrOrStderr(), isTerminal(cmd.ErrOrStderr()))
	return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), lsp.Options{Version: buildVersion(), Log: log, OnLoaded: keepMemoryLow})
}

// newLog returns the log, which quotes control characters. Where a person may be reading w, it is written only for debugging.
func newLog(w io.Writer, read bool) *slog.Logger {
	level := slog.LevelInfo
	if s, _ := loadSettings(); s.Debug { // the engine reports a mistake in the settings
		level = slog.LevelDebug
	} else if read {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
}
