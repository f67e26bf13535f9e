// Package setup finds what would help a newcomer, and carries out each offer that is taken. It asks nothing itself.
package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/internal/settings"
)

// A Kind says what an offer is about.
type Kind string

// The kinds, in the order in which they are offered. Offers of a language model exclude each other.
const (
	KindImport        Kind = "import"
	KindTypingModel   Kind = "typing-model"
	KindLanguageModel Kind = "language-model"
	KindInstall       Kind = "install"
)

// An Offer is one thing that can be set up. Its JSON is that of setup --json.
type Offer struct {
	ID     string   `json:"id"`
	Kind   Kind     `json:"kind"`
	Title  string   `json:"title"`
	Detail string   `json:"detail"` // what is read, downloaded, written or sent
	Done   bool     `json:"done"`
	Args   []string `json:"args,omitempty"`   // the program's arguments that carry it out
	Manual string   `json:"manual,omitempty"` // what the person must do, where there are no arguments

	Plan Plan `json:"-"`
}

// A Plan is what to carry out: one offer, or the flags of one command.
type Plan struct {
	Import          bool
	TypingModel     bool
	TypingModelFrom string // a folder to take it from
	Model           Model
	Install         []string
}

// Empty reports whether the plan does nothing.
func (p Plan) Empty() bool {
	return !p.Import && !p.TypingModel && p.TypingModelFrom == "" && p.Model == Model{} && len(p.Install) == 0
}

// args spells the plan as the flags of setup.
func (p Plan) args() []string {
	if p.Empty() {
		return nil
	}
	args := []string{"setup"}
	flag := func(set bool, words ...string) {
		if set {
			args = append(args, words...)
		}
	}
	flag(p.Import, "--import")
	flag(p.TypingModel, "--typing-model")
	flag(p.Model.Provider != "", "--provider", p.Model.Provider)
	flag(p.Model.Name != "", "--model", p.Model.Name)
	flag(p.Model.BaseURL != "", "--base-url", p.Model.BaseURL)
	flag(p.Model.AllowRemote, "--allow-remote")
	for _, tool := range p.Install {
		flag(true, "--install", tool)
	}
	return args
}

// Offers lists what could be set up here. It changes nothing, and asks nothing beyond loopback.
func Offers(ctx context.Context, config settings.Settings) []Offer {
	offers := slices.Concat(importOffers(ctx, config), typingOffers(config), modelOffers(ctx, config), installOffers())
	for i := range offers {
		offers[i].Args = offers[i].Plan.args()
	}
	return offers
}

// Missing says what was looked for, when there is no offer of a kind.
func Missing(kind Kind) Offer {
	return map[Kind]Offer{
		KindImport: {
			Title:  "No past chats were found",
			Detail: "It learns from each prompt that you send. `predict-lsp import PATH` reads transcripts that are kept elsewhere.",
		},
		KindLanguageModel: {
			Title: "No language model was found",
			Detail: "None is needed, but one guesses more of your next prompts. Put a provider's key in the environment, such as OPENAI_API_KEY or " +
				"ANTHROPIC_API_KEY, or start llama.cpp, or Ollama with " + smallModel + ". Then run setup again.",
		},
		KindInstall: {Title: "No editor or agent was found", Detail: "Any editor that speaks LSP can start `predict-lsp` as a language server."},
	}[kind]
}

// short writes a path under the home folder with a tilde.
func short(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if below, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok {
			return filepath.Join("~", below)
		}
	}
	return path
}
