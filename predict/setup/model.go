package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
	"predict-lsp/predict/internal/model"
)

// A Model is a language model to ask.
type Model struct {
	Provider, Name, BaseURL string
	AllowRemote             bool
}

// ID names the model's offer.
func (m Model) ID() string { return cmp.Or(m.Provider, "custom") }

// smallModel is the Ollama model to recommend. Its sibling qwen3:4b cannot stop thinking.
const smallModel = "qwen3:4b-instruct"

func modelOffers(ctx context.Context, config settings.Settings) []Offer {
	if config.Private() {
		return nil
	}
	named := Model{Provider: config.Provider, Name: config.Model, BaseURL: config.BaseURL, AllowRemote: true}
	client := model.New(model.Options{Settings: config})
	defer client.Close()
	switch reason, _ := client.Unavailable(); reason {
	case model.NoModel, model.NoEndpoint:
	case model.NeedsAllowRemote:
		if config.Provider != "editor" {
			return []Offer{{
				ID: named.ID(), Kind: KindLanguageModel, Title: "Allow asking " + client.String(),
				Detail: whatIsSent(config) + " It leaves this machine.", Plan: Plan{Model: named},
			}}
		}
	default:
		return []Offer{{
			ID: named.ID(), Kind: KindLanguageModel, Title: "Ask a language model", Done: true,
			Detail: client.String() + " is asked. `predict-lsp doctor` tests it.",
		}}
	}
	var offers []Offer
	for _, found := range model.Discover(ctx) {
		if found.KeyVariable != "" && (config.APIKey != "" || len(config.APIKeyCommand) > 0) {
			continue // that key would be sent in place of the provider's own, and may be another's
		}
		offer := offerOf(found, config)
		if slices.ContainsFunc(offers, func(o Offer) bool { return o.ID == offer.ID }) {
			offer.ID += ":" + found.Model
		}
		offers = append(offers, offer)
	}
	return offers
}

func offerOf(found model.Found, config settings.Settings) Offer {
	m := Model{Provider: found.Provider, Name: found.Model, BaseURL: found.BaseURL}
	offer := Offer{ID: m.ID(), Kind: KindLanguageModel, Plan: Plan{Model: m}}
	const tested = "\nFirst comes one test request, about a made-up conversation."
	switch {
	case found.Model == "":
		offer.Title, offer.Detail, offer.Plan = "Get a model for Ollama", "Ollama runs at "+found.Host+", but has no chat model on this machine.", Plan{}
		offer.Manual = "ollama pull " + smallModel + "\npredict-lsp setup"
	case found.KeyVariable != "":
		offer.Title = fmt.Sprintf("Ask %s at %s, with the key in %s", found.Model, found.Host, found.KeyVariable)
		offer.Detail = fmt.Sprintf("%s It goes to %s.\n%s The key is not stored: your editor must have it in its environment.%s",
			whatIsSent(config), found.Host, whatItCosts(found.Price, config), tested)
		offer.Plan.Model.AllowRemote = true
	case found.Provider == "":
		offer.Title = fmt.Sprintf("Ask %s at %s", found.Model, found.Host)
		offer.Detail = whatIsSent(config) + " It goes to a server on this machine that is not known to be llama.cpp, and so may pass it on." + tested
	default:
		offer.Title = fmt.Sprintf("Ask %s on this machine (%s)", found.Model, found.Provider)
		offer.Detail = whatIsSent(config) + " It stays on this machine, and costs nothing." + tested
	}
	return offer
}

func whatIsSent(config settings.Settings) string {
	requests, told := "one request", fmt.Sprintf(
		"the last %d messages, open to-dos, where the work stands in git, the names of modified files and a few of your prompts", config.BriefMessages)
	if config.Samples > 1 {
		requests = fmt.Sprint(config.Samples, " requests")
	}
	if config.Brief == "compact" {
		told = "digests of the last two exchanges and the names of modified files"
	}
	return fmt.Sprintf("A language model understands the reply, and guesses more of your next prompts. After each reply it gets %s of at most %.0f KB: %s, "+
		"with secrets removed.", requests, float64(config.RequestBytes)/1000, told)
}

func whatItCosts(price model.Price, config settings.Settings) string {
	const bytesPerToken, answerTokens = 4, 60
	perThousand := float64(config.Samples) * (float64(config.RequestBytes/bytesPerToken)*price.Input + answerTokens*price.Output) / 1000
	return fmt.Sprintf("At December 2026 list prices that is about $%.2f for 1,000 replies, and it stops at %d requests a day.", perThousand, config.DailyRequests)
}

// UseModel makes one test request, and only if that gives a usable answer, writes the settings.
func UseModel(ctx context.Context, config settings.Settings, m Model) (string, error) {
	hosted, isHosted := model.Hosted(m.Provider)
	m.Name = cmp.Or(strings.TrimSpace(m.Name), hosted.Model)
	provider, _ := settings.Find("provider")
	switch {
	case m.Provider == "editor":
		return "", errors.New("an editor's own model is turned on in that editor")
	case !slices.Contains(provider.OneOf, m.Provider):
		return "", fmt.Errorf("--provider must be %s", provider.Allowed())
	case m.Provider == "" && m.BaseURL == "":
		return "", errors.New("say where the model is, with --provider or --base-url")
	case m.Name == "":
		return "", errors.New("name the model, with --model")
	}
	config.Provider, config.Model, config.BaseURL, config.AllowRemote = m.Provider, m.Name, m.BaseURL, config.AllowRemote || m.AllowRemote
	message, err := admin.TryModel(ctx, config)
	if fault, ok := errors.AsType[*model.Error](err); ok && fault.Reason == model.NeedsAllowRemote {
		return "", errors.New("nothing was changed: asking this model may send the conversation off this machine, so it needs --allow-remote")
	} else if err != nil {
		return "", fmt.Errorf("nothing was changed, because the test request failed. %w", err)
	}
	if !isHosted || m.Name != hosted.Model || m.BaseURL != "" {
		hosted.Price = model.Price{}
	}
	path, err := saveModel(m, hosted.Price)
	if err != nil {
		return "", err
	}
	return message + "\nSaved in " + short(path) + "; `predict-lsp config unset model` turns it off." + overrides(m), nil
}

// saveModel names the model last, so that a running server never asks it at the old address.
func saveModel(m Model, price model.Price) (path string, err error) {
	before, _ := settings.Load("", nil)
	changes := [][2]string{{"model", ""}, {"provider", m.Provider}, {"base_url", m.BaseURL}}
	if m.AllowRemote {
		changes = append(changes, [2]string{"allow_remote", "true"})
	}
	if price != (model.Price{}) {
		changes = append(changes, [2]string{"input_price", dollars(price.Input)}, [2]string{"output_price", dollars(price.Output)})
	} else if before.Model != "" && before.Model != m.Name {
		changes = append(changes, [2]string{"input_price", ""}, [2]string{"output_price", ""})
	}
	for _, change := range append(changes, [2]string{"model", m.Name}) {
		if name, value := change[0], change[1]; value == "" {
			path, err = settings.Unset("", name)
		} else {
			path, err = settings.Set("", name, value)
		}
		if err != nil {
			return "", err
		}
	}
	return path, nil
}

func dollars(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 64) }

// overrides warns of the variables that would undo what was saved.
func overrides(m Model) (warnings string) {
	for _, saved := range [][2]string{{"provider", m.Provider}, {"model", m.Name}, {"base_url", m.BaseURL}} {
		key, _ := settings.Find(saved[0])
		if value := os.Getenv(key.Variable()); value != "" && value != saved[1] {
			warnings += "\n" + key.Variable() + " is set in the environment, and wins over that file."
		}
	}
	return warnings
}
