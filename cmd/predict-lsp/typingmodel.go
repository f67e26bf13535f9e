package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/setup"
)

// installTypingModel asks nothing, and returns what to tell the person. A from that is not empty is a folder to take the model from.
func installTypingModel(cmd *cobra.Command, from string) (string, error) {
	var bar progress
	var shown int64
	folder, err := setup.InstallTypingModel(cmd.Context(), from, func(have, total int64) {
		if shown == 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "Downloading the typing model, SmolLM2-135M (%d MB, Apache-2.0).\n", total/1e6)
			bar = newProgress(cmd.ErrOrStderr(), "Downloading", total, true)
		}
		if have > shown {
			bar.add(int(have - shown))
			shown = have
		}
	})
	bar.clear()
	if err != nil {
		return "", err
	}
	// A mistake elsewhere in the settings does not undo this, and doctor reports it.
	if now, _ := settings.Load(currentProject(), nil); now.TypingModel != folder {
		return fmt.Sprintf("The typing model is in %s, but here %s overrides it.", folder, now.Sources["typing_model"]), nil
	}
	return "The typing model is on. It is in " + folder + ".", nil
}
