package main

import (
	"errors"
	"fmt"
	"slices"

	"charm.land/huh/v2"
	"github.com/spf13/cobra"

	"predict-lsp/predict/setup"
)

// An interview puts setup's offers to a person at a terminal.
type interview struct {
	cmd     *cobra.Command
	page    *page
	private bool
	failed  int
}

var errStopped = errors.New("stopped; what you agreed to is kept, and setup can be run again")

func (i *interview) run(offers []setup.Offer) error {
	i.page.say("", "Nothing is changed without a yes. Enter means no, and Ctrl+C stops.")
	if i.private {
		i.page.say("", "predict-lsp is off or incognito here, so it offers neither to learn nor to ask a language model.")
	}
	for _, kind := range []setup.Kind{setup.KindImport, setup.KindTypingModel, setup.KindLanguageModel, setup.KindInstall} {
		group := slices.DeleteFunc(slices.Clone(offers), func(o setup.Offer) bool { return o.Kind != kind })
		if len(group) == 0 && (!i.private || kind == setup.KindInstall) {
			i.page.describe(setup.Missing(kind))
		}
		put := i.offerEach
		if kind == setup.KindLanguageModel && len(group) > 1 {
			put = i.offerOne
		}
		if err := put(group); err != nil {
			return err
		}
	}
	if i.failed > 0 {
		return fmt.Errorf("%s did not work; run setup again to retry", counted(i.failed, "step"))
	}
	i.page.say("", "\nThat is all. `predict-lsp doctor` checks the result, and `predict-lsp config` shows the settings.")
	return i.page.err
}

func (i *interview) offerEach(offers []setup.Offer) error {
	for _, offer := range offers {
		if _, err := i.offer(offer); err != nil {
			return err
		}
	}
	return nil
}

// offerOne has the person pick among language models, until one works or they want none.
func (i *interview) offerOne(offers []setup.Offer) error {
	for failedBefore := i.failed; len(offers) > 0; {
		i.page.heading("Add a language model")
		options, chosen := []huh.Option[int]{huh.NewOption("None for now", -1)}, -1
		for at, offer := range offers {
			options = append(options, huh.NewOption(printable(offer.Title), at))
		}
		err := i.ask(huh.NewSelect[int]().Title("These are within reach. Which would you like to hear about?").Options(options...).Value(&chosen))
		if err != nil || chosen < 0 {
			return err
		}
		if done, err := i.offer(offers[chosen]); done || err != nil {
			i.failed = failedBefore
			return err
		}
		offers = slices.Delete(offers, chosen, chosen+1)
	}
	return nil
}

var questions = map[setup.Kind]string{
	setup.KindImport: "Read them?", setup.KindTypingModel: "Download it?", setup.KindLanguageModel: "Test it and turn it on?", setup.KindInstall: "Install it?",
}

func (i *interview) offer(offer setup.Offer) (done bool, err error) {
	if i.page.describe(offer); offer.Done || offer.Plan.Empty() {
		return offer.Done, nil
	}
	yes := false
	if err := i.ask(huh.NewConfirm().Title(indent + questions[offer.Kind]).Value(&yes)); err != nil || !yes {
		return false, err
	}
	if offer.Kind == setup.KindLanguageModel {
		i.page.say(indent, "Asking…")
	}
	results := carryOut(i.cmd, offer.Plan)
	if i.cmd.Context().Err() != nil {
		return false, errStopped
	}
	for _, result := range results {
		if !result.OK {
			i.failed++
			result.Message = "That did not work: " + result.Message
		}
		i.page.say(indent, result.Message)
	}
	return failureOf(results) == nil, nil
}

// ask puts one question as a line of text. That stays in the scrollback beside what it is about, suits a screen reader,
// and does not let the Enter after a "y" answer the next question.
func (i *interview) ask(field huh.Field) error {
	plain := huh.ThemeFunc(func(bool) *huh.Styles { return &huh.Styles{} })
	answered := make(chan error, 1)
	go func() { answered <- field.WithTheme(plain).RunAccessible(i.cmd.OutOrStdout(), i.cmd.InOrStdin()) }()
	defer i.page.say("", "")
	select {
	case err := <-answered:
		return err
	case <-i.cmd.Context().Done():
		return errStopped
	}
}
