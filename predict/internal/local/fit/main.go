// Command fit works out the local model's shipped prior and weights from a corpus of conversations,
// or cross-validates them by repository. docs/prediction.md gives the method. Run it from the module's root.
package main

import (
	"flag"
	"log"
	"os"
)

const shippedDir = "predict/internal/local/shipped"

func main() {
	corpus := flag.String("corpus", "../shared/corpus", "folder with SOURCES.tsv and replay/PERSON/NNN.jsonl")
	typist := flag.String("validate", "", "cross-validate with the typist in this folder, and leave what is shipped alone")
	folds := flag.Int("folds", 5, "groups of repositories to leave out in turn")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(*corpus, *typist, *folds); err != nil {
		log.Fatal(err)
	}
}

func run(corpus, typist string, folds int) error {
	if _, err := os.Stat(shippedDir); err != nil {
		return err
	}
	people, err := readCorpus(corpus)
	if err != nil {
		return err
	}
	if typist != "" {
		return validate(people, folds, corpus, typist)
	}
	return fit(takeCensus(people), people).write(shippedDir)
}
