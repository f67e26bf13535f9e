package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"predict-lsp/predict/internal/corpus"
)

// A fold is some repositories' people, and what was fitted without them.
type fold struct {
	people  []*person
	without *fitter
}

func split(people []*person, n int) (folds []*fold, err error) {
	all := make([]*corpus.Person, len(people))
	for i, p := range people {
		all[i] = p.Person
	}
	dealt, err := corpus.Folds(all, n)
	for _, members := range dealt {
		folds = append(folds, &fold{people: slices.DeleteFunc(slices.Clone(people), func(p *person) bool { return !slices.Contains(members, p.Person) })})
	}
	return folds, err
}

func (f *fold) others(people []*person) []*person {
	return slices.DeleteFunc(slices.Clone(people), func(p *person) bool { return slices.Contains(f.people, p) })
}

// validate prints figures for which nobody meets a prior or weights that their repository had a part in.
func validate(people []*person, o options, typistArgs []string) error {
	folds, err := split(people, o.folds)
	if err != nil {
		return err
	}
	collect(folds, func(f *fold) []struct{} {
		f.without = fit(f.others(people))
		return nil
	})
	reportLevels(os.Stdout, folds)

	dir, err := os.MkdirTemp("", "folds")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	launcher, err := buildServers(folds, dir)
	if err != nil {
		return err
	}
	replay, err := filepath.Abs(filepath.Join(o.corpus, "replay"))
	if err != nil {
		return err
	}
	log.Print("typing")
	args := []string{"run", "-C", o.typist, ".", "-each", "-corpus", replay, "-min", strconv.Itoa(fewestPrompts), "-server", launcher}
	if err := corpus.Go(append(args, typistArgs...)...); err != nil {
		return err
	}
	if left, _ := os.ReadDir(filepath.Join(dir, "queue")); len(left) > 0 {
		return errors.New("the typist skipped people, so others met the wrong server: ignore its table")
	}
	return nil
}

// The typist starts one server for each person, in the order of their names. This script makes it that person's fold's.
const launchScript = `#!/bin/sh
for next in "${0%/*}"/queue/*; do
	server=$(cat "$next") && rm "$next" && exec "$server"
	exit 1
done
`

// buildServers builds the server once for each fold, and returns the command that starts the right one.
func buildServers(folds []*fold, dir string) (launcher string, err error) {
	queue := filepath.Join(dir, "queue")
	if err := os.Mkdir(queue, 0o755); err != nil {
		return "", err
	}
	for i, f := range folds {
		server := filepath.Join(dir, fmt.Sprint("server", i))
		if err := f.build(dir, server); err != nil {
			return "", err
		}
		for _, p := range f.people {
			if p.counts() {
				err = errors.Join(err, os.WriteFile(filepath.Join(queue, p.ID), []byte(server), 0o644))
			}
		}
	}
	launcher = filepath.Join(dir, "launch")
	return launcher, errors.Join(err, os.WriteFile(launcher, []byte(launchScript), 0o755))
}

func (f *fold) build(dir, server string) error {
	replace := map[string]string{}
	for _, name := range []string{priorFile, weightsFile} {
		replace[filepath.Join(shippedDir, name)] = filepath.Join(dir, name)
	}
	if err := f.without.write(dir); err != nil {
		return err
	}
	return corpus.Overlay{Replace: replace}.Build(filepath.Join(dir, "overlay.json"), server)
}
