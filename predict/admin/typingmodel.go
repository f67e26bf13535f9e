package admin

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/hub"
	"predict-lsp/predict/internal/smollm/kernel"
)

// TypingModelDownload is how many bytes InstallTypingModel downloads.
func TypingModelDownload() int64 { return hub.SmolLM2.Size() }

// InstallTypingModel fetches the typing model unless it is already here and sound, turns it on, and returns its folder.
// A from that is not empty is a folder of the published files, and nothing is downloaded. progress hears how many bytes have come.
func InstallTypingModel(ctx context.Context, from string, progress func(have int64)) (string, error) {
	data, err := settings.DataDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(data, "typing-model")
	switch {
	case from != "" && isTypingModel(from): // set up on another machine
		folder, err = filepath.Abs(from)
	case from != "":
		err = hub.SmolLM2.Copy(ctx, from, folder)
	case !isTypingModel(folder):
		if err = hub.SmolLM2.Download(ctx, folder, progress); err != nil {
			err = fmt.Errorf("%w\nRun this again to resume. HTTPS_PROXY, HF_ENDPOINT and --from FOLDER are other ways to get it", err)
		}
	}
	if err == nil {
		_, err = settings.Set("", "typing_model", folder)
	}
	return folder, err
}

func isTypingModel(folder string) bool {
	m, err := smollm.Open(folder)
	return err == nil && m.Close() == nil
}

func checkTypingModel(ctx context.Context, config settings.Settings) (Health, string) {
	if config.TypingModel == "" {
		return Healthy, fmt.Sprintf("No typing model. `predict-lsp setup --typing-model` downloads it (%d MB), for better suggestions as you type.", TypingModelDownload()/1e6)
	}
	m, err := smollm.Open(config.TypingModel)
	if err != nil {
		return Problem, "Suggestions go on without it, but " + err.Error() + "."
	}
	defer m.Close()

	var state *smollm.State
	fastest := time.Hour // the others met whatever else the machine was doing
	for _, token := range m.Encode("Run the tests, then commit.") {
		start := time.Now()
		if state, err = m.Read(ctx, state, []smollm.Token{token}); err != nil {
			return Warning, "Not checked: " + err.Error()
		}
		m.Logits(state)
		fastest = min(fastest, time.Since(start))
	}
	message := fmt.Sprintf("The typing model in %s is sound. A step takes %.0f ms.", config.TypingModel, fastest.Seconds()*1000)
	if !kernel.Accelerated() {
		return Warning, message + " This processor has no AVX2, so it will seldom be in time. `predict-lsp config unset typing_model` turns it off."
	}
	return Healthy, message
}
