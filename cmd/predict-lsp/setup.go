package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"predict-lsp/predict/setup"
)

func newSetupCommand() *cobra.Command {
	var plan setup.Plan
	var asJSON bool
	command := &cobra.Command{
		Use:   "setup",
		Short: "Ask a few questions and set things up",
		Long: "Offers to learn from your past chats, to fetch the typing model, to ask a language model that it finds, and to install\n" +
			"what your editors and agents need. Nothing is changed without a yes, and it is safe to repeat.\n" +
			"Each flag but --json is a yes to one offer, and nothing is then asked. With no terminal and no flag, it only lists the offers.",
		Args: func(cmd *cobra.Command, args []string) error {
			if plan.TypingModel && len(args) > 0 {
				return errors.New("to take the typing model from a folder, put --from before the folder")
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return runSetup(cmd, plan, asJSON) },
	}
	flags := command.Flags()
	flags.BoolVar(&asJSON, "json", false, "print the offers as JSON and change nothing; with other flags, print their results")
	flags.BoolVar(&plan.Import, "import", false, "learn from your agents' logs")
	flags.BoolVar(&plan.TypingModel, "typing-model", false, "download the typing model and turn it on")
	flags.StringVar(&plan.TypingModelFrom, "from", "", "take the typing model from this `FOLDER` instead of downloading it")
	flags.StringVar(&plan.Model.Provider, "provider", "", "test and turn on a language model of this `PROVIDER`, such as ollama or openai")
	flags.StringVar(&plan.Model.Name, "model", "", "the language model's `NAME`; a hosted provider's light model if left out")
	flags.StringVar(&plan.Model.BaseURL, "base-url", "", "the language model's OpenAI-compatible `URL`, if it is not the provider's usual one")
	flags.BoolVar(&plan.Model.AllowRemote, "allow-remote", false, "let the language model be asked off this machine")
	flags.StringSliceVar(&plan.Install, "install", nil, "install the plugin for a `TOOL`: "+strings.Join(setup.Installable(), ", "))
	return command
}

func runSetup(cmd *cobra.Command, plan setup.Plan, asJSON bool) error {
	s, err := loadSettings()
	if err != nil {
		return err
	}
	out := newPage(cmd.OutOrStdout())
	if !plan.Empty() {
		results := carryOut(cmd, plan)
		if asJSON {
			return errors.Join(printJSON(cmd.OutOrStdout(), map[string]any{"results": results}), failureOf(results))
		}
		for _, result := range results {
			if result.OK {
				out.say("", result.Message)
			}
		}
		return errors.Join(out.err, failureOf(results))
	}
	offers := append([]setup.Offer{}, setup.Offers(cmd.Context(), s)...)
	switch {
	case asJSON:
		return printJSON(cmd.OutOrStdout(), map[string]any{"offers": offers})
	case isTerminal(cmd.InOrStdin()) && isTerminal(cmd.OutOrStdout()):
		return (&interview{cmd: cmd, page: out, private: s.Private()}).run(offers)
	}
	listOffers(out, offers)
	return out.err
}

func listOffers(out *page, offers []setup.Offer) {
	out.say("", "Nothing was changed, since there is no terminal to ask on. These flags say yes: "+
		"--import, --typing-model, --provider with --model and --allow-remote, and --install.")
	for _, offer := range offers {
		out.describe(offer)
		if !offer.Done && offer.Args != nil {
			out.code("predict-lsp " + shellWords(offer.Args))
		}
	}
}

// shellWords quotes the words that a shell would not take as they are, such as the name of a model.
func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789-_./:") != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// A setupResult is what came of one offer. Its JSON is that of setup --json with other flags.
type setupResult struct {
	ID      string `json:"id"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
}

// carryOut does each part of a plan, whatever became of the others.
func carryOut(cmd *cobra.Command, plan setup.Plan) (results []setupResult) {
	ctx := cmd.Context()
	step := func(id string, do func() (string, error)) {
		message, err := "", ctx.Err()
		if err == nil {
			message, err = do()
		}
		if err != nil && ctx.Err() != nil {
			message = "stopped; run setup again to finish"
		} else if err != nil {
			message = err.Error()
		}
		results = append(results, setupResult{id, err == nil, message})
	}
	s, _ := loadSettings() // runSetup has checked them
	if plan.Import {
		step(string(setup.KindImport), func() (string, error) {
			var bar progress
			defer func() { bar.clear() }()
			return setup.Import(ctx, s, func(size int64) io.Writer {
				bar = newProgress(cmd.ErrOrStderr(), "Reading", size, true)
				return bar
			})
		})
	}
	if plan.TypingModel || plan.TypingModelFrom != "" {
		step(string(setup.KindTypingModel), func() (string, error) { return installTypingModel(cmd, plan.TypingModelFrom) })
	}
	if plan.Model != (setup.Model{}) {
		step(plan.Model.ID(), func() (string, error) { return setup.UseModel(ctx, s, plan.Model) })
	}
	for _, tool := range plan.Install {
		step(tool, func() (string, error) { return setup.Install(ctx, tool) })
	}
	return results
}

func failureOf(results []setupResult) (err error) {
	for _, result := range results {
		if !result.OK {
			err = errors.Join(err, fmt.Errorf("%s: %s", result.ID, result.Message))
		}
	}
	return err
}
