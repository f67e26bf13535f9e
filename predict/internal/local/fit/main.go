// Command fit works out the local model's shipped prior and weights from a corpus of conversations,
// or cross-validates them by repository. docs/prediction.md gives the method. Run it from the module's root.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
)

const shippedDir = "predict/internal/local/shipped"

type options struct {
	corpus, outlooks, typingModel, typist string
	rounds, folds                         int
}

func main() {
	var o options
	flag.StringVar(&o.corpus, "corpus", "../shared/corpus", "folder with SOURCES.tsv and replay/PERSON/NNN.jsonl")
	flag.StringVar(&o.outlooks, "outlooks", "", "folder, outside the repository, that keeps the typing model's outputs between fits")
	flag.StringVar(&o.typingModel, "record", "", "fill -outlooks from the typing model in this folder, and do nothing else")
	flag.IntVar(&o.rounds, "rounds", 8, "how much to record: each round is about three prompts a person")
	flag.StringVar(&o.typist, "validate", "", "cross-validate with the typist in this folder, and leave what is shipped alone; arguments after -- are the typist's")
	flag.IntVar(&o.folds, "folds", 5, "groups of repositories to leave out in turn")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(o, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(o options, typistArgs []string) error {
	if _, err := os.Stat(shippedDir); err != nil {
		return err
	}
	if o.outlooks == "" {
		return errors.New("-outlooks must name a folder; fill it with -record")
	}
	people, err := readCorpus(o.corpus)
	if err != nil {
		return err
	}
	if o.typingModel != "" {
		return record(people, o.typingModel, o.outlooks, o.rounds)
	}
	if err := loadOutlooks(people, o.outlooks); err != nil {
		return err
	}
	if o.typist != "" {
		return validate(people, o, typistArgs)
	}
	return fit(people).write(shippedDir)
}
