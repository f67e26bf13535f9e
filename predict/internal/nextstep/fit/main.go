// Command fit works out the weights of the empty prompt's guesses from a corpus of conversations,
// or cross-validates them by repository. docs/empty-prompt.md gives the method. Run it from the module's root.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/corpus"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/nextstep"
)

const weightsFile = "predict/internal/nextstep/weights.json"

func main() {
	dir := flag.String("corpus", "../shared/corpus", "folder with SOURCES.tsv and replay/PERSON/NNN.jsonl")
	folds := flag.Int("folds", 0, "cross-validate with this many groups of repositories, and leave what is shipped alone")
	servers := flag.String("servers", "", "with -folds, a folder in which to build a server for each group, fitted without it")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(*dir, *folds, *servers); err != nil {
		log.Fatal(err)
	}
}

func run(dir string, folds int, servers string) error {
	if _, err := os.Stat(weightsFile); err != nil {
		return err
	}
	people, err := corpus.Read(dir)
	if err != nil {
		return err
	}
	var all []turn
	for _, p := range people {
		all = append(all, turnsOf(p)...)
	}
	log.Printf("%d people, %d turns", len(people), len(all))
	if folds == 0 {
		return write(weightsFile, fit(all))
	}
	groups, err := corpus.Folds(people, folds)
	if err != nil {
		return err
	}
	return validate(groups, all, servers)
}

func write(path string, weights nextstep.Weights) error {
	data, err := json.MarshalIndent(weights, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

// A turn is the guesses before one prompt, each judged against that prompt.
type turn struct {
	person   *corpus.Person
	examples []nextstep.Example
}

// mostTurns is how many of one person's turns are fitted on.
const mostTurns = 300

// turnsOf replays a person as a fresh install would meet them.
func turnsOf(p *corpus.Person) (all []turn) {
	history, predictor := local.New(), nextstep.New()
	var view *local.View
	seen := 0
	for n, turns := range p.Conversations {
		id, previous := fmt.Sprint(n), ""
		for i, sent := range turns {
			if sent.Role != chat.User {
				continue
			}
			before := slices.Clip(turns[:i])
			if seen++; seen*mostTurns/p.Prompts >= len(all) { // an even sample
				view = local.NewView(view, local.Scene{Conversation: id, Turns: before})
				moment := nextstep.Moment{Turns: before, Reading: reply.Last(before), Past: history.Past(view)}
				all = append(all, turn{p, predictor.Examples(moment, sent.Content)})
			}
			history.Learn(candidate.Prompt{Text: sent.Content, Previous: previous, Cue: cue.Stored(before), Conversation: id})
			if previous = sent.Content; utf8.RuneCountInString(previous) > candidate.LongestTyped {
				previous = ""
			}
		}
	}
	return all
}
