package admin

import (
	"context"
	"fmt"
	"time"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/hub"
	"predict-lsp/predict/internal/smollm/kernel"
)

func checkTypingModel(ctx context.Context, config settings.Settings) (Health, string) {
	if config.TypingModel == "" {
		return Healthy, fmt.Sprintf("No typing model. `predict-lsp setup --typing-model` downloads it (%d MB), for better suggestions as you type.", hub.SmolLM2.Size()/1e6)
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
