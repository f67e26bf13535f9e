package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/hub"
)

func typingOffers(config settings.Settings) []Offer {
	offer := Offer{
		ID: string(KindTypingModel), Kind: KindTypingModel, Title: "Add the typing model", Plan: Plan{TypingModel: true},
		Detail: fmt.Sprintf("A small model that knows the language completes more of what you type. This downloads SmolLM2-135M (%d MB, Apache-2.0) "+
			"from Hugging Face. It takes 140 MB of disk, and up to 200 MB of memory while you type. It runs on this machine and sends nothing.", hub.SmolLM2.Size()/1e6),
	}
	offer.Done = config.TypingModel != "" && smollm.Check(config.TypingModel) == nil
	return []Offer{offer}
}

// InstallTypingModel downloads the typing model unless it is here and sound, turns it on, and returns its folder.
// If from names a folder, of the published files or of a model that is already set up, nothing is downloaded.
func InstallTypingModel(ctx context.Context, from string, progress func(have, total int64)) (string, error) {
	data, err := settings.DataDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(data, "typing-model")
	switch {
	case from != "":
		if err = smollm.Check(from); errors.Is(err, smollm.ErrMissing) {
			err = hub.SmolLM2.Copy(ctx, from, folder)
		} else if err == nil {
			folder, err = filepath.Abs(from)
		}
	case smollm.Check(folder) != nil:
		if err = hub.SmolLM2.Download(ctx, folder, func(have int64) { progress(have, hub.SmolLM2.Size()) }); err != nil {
			err = fmt.Errorf("%w. Run this again to resume, or try HTTPS_PROXY, HF_ENDPOINT or --from FOLDER", err)
		}
	}
	if err == nil {
		_, err = settings.Set("", "typing_model", folder)
	}
	return folder, err
}
