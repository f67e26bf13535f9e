// Command fit works out the weights of the empty prompt's guesses from a corpus of conversations,
// or cross-validates them by repository. docs/empty-prompt.md gives the method. Run it from the module's root.
package main

import (
	"flag"
	"log"
	"os"

	"predict-lsp/predict/internal/corpus"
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
		return corpus.WriteJSON(weightsFile, fit(all))
	}
	groups, err := corpus.Folds(people, folds)
	if err != nil {
		return err
	}
	return validate(groups, all, servers)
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
	predictor, seen := nextstep.New(), 0
	for prompt := range p.Replay() {
		if seen++; seen*mostTurns/len(p.Sent) >= len(all) { // an even sample
			all = append(all, turn{p, predictor.Examples(prompt.Moment(), prompt.Text)})
		}
	}
	return all
}
