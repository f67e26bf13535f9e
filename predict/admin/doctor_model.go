package admin

import (
	"context"
	"fmt"
	"strings"
	"time"

	"predict-lsp/context/brief"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/store"
)

func checkModel(ctx context.Context, config settings.Settings, tell func(Health, string)) {
	reason, message := model.New(model.Options{Settings: config}).Unavailable()
	switch reason {
	case "":
	case model.NoModel, model.Private:
		tell(Healthy, message)
		return
	case model.NoLender:
		tell(Warning, "The editor lends the model, so only its status command can check it.")
		if config.Ahead != "off" {
			tell(Problem, "A model that the editor lends cannot call tools, so it cannot work ahead. Choose another provider, or set ahead to off.")
		}
		return
	default:
		tell(Problem, message)
		return
	}
	// The probe is spending like any other, so it counts against the caps. A broken store was reported above.
	probed := false
	_ = store.Use(ctx, config, false, func(s *store.Store) error {
		probed = true
		probe(ctx, model.Options{Settings: config, Ledger: s}, tell)
		tellUsage(ctx, s, config, tell)
		return nil
	})
	if !probed {
		probe(ctx, model.Options{Settings: config}, tell)
	}
}

// probe asks twice, since only the second request can come from the provider's cache.
func probe(ctx context.Context, options model.Options, tell func(Health, string)) {
	config := options.Settings
	options.Settings.Samples, options.Settings.JudgeModel = 1, ""
	client := model.New(options)
	defer client.Close()

	var took [2]time.Duration
	var round model.Round
	for i := range took {
		start := time.Now()
		var err error
		if round, err = client.Predict(ctx, madeUp().Brief(2, brief.Input{})); err != nil {
			tell(Problem, err.Error())
			return
		}
		took[i] = time.Since(start)
	}
	health, verdict := judgeAnswer(round, config)
	tell(health, fmt.Sprintf("%s answered with a latency of %d ms, then %d ms. Cache share of the repeat: %s. %s",
		client, took[0].Milliseconds(), took[1].Milliseconds(), cacheShare(round.Usage), verdict))
	if min(took[0], took[1]) > time.Duration(config.WaitMS)*time.Millisecond && config.WaitMS > 0 {
		tell(Warning, "That is longer than wait_ms, so its predictions will come late. Choose a faster model, or set brief to compact.")
	}
	if !client.Local() && strings.HasPrefix(config.BaseURL, "http://") {
		tell(Warning, "base_url starts with http://, so conversations and the key cross the network unencrypted. Use https://.")
	}
	if config.JudgeModel != "" {
		hello := model.Request{Model: config.JudgeModel, MaxTokens: 16, Messages: asking(privacy.Fixed("Say OK."))}
		if _, err := client.Chat(ctx, hello); err != nil {
			tell(Problem, err.Error())
		} else {
			tell(Healthy, config.JudgeModel+" answered too.")
		}
	}
	if config.Ahead != "off" {
		tell(tryTools(ctx, client, config))
	}
}

func tellUsage(ctx context.Context, s *store.Store, config settings.Settings, tell func(Health, string)) {
	today, err := s.Used(ctx, time.Now())
	if err != nil {
		return
	}
	message := fmt.Sprintf("Used today: %d of %d requests, %d of %d tokens.", today.Requests, config.DailyRequests, today.Tokens, config.DailyTokens)
	if totals, err := s.Totals(ctx); err == nil && totals.Spending[store.Suggestions].InputTokens > 0 {
		message += " Cache share of all predictions so far: " + cacheShare(totals.Spending[store.Suggestions].Usage) + "."
	}
	tell(Healthy, message)
}

func cacheShare(usage candidate.Usage) string {
	return fmt.Sprintf("%d%% of %d input tokens", 100*usage.CachedTokens/max(1, usage.InputTokens), usage.InputTokens)
}
