// Command fit works out what a language model's stated probability is worth, and what a local guess that agrees adds to it,
// from recorded answers and labelled turns. docs/model.md gives the method. Run it from the module's root.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"predict-lsp/predict/internal/corpus"
	"predict-lsp/predict/internal/rank"
)

const weightsFile = "predict/internal/rank/weights.json"

func main() {
	dir := flag.String("corpus", "../shared/corpus", "folder with SOURCES.tsv, replay/, labels.jsonl and answers.jsonl")
	folds := flag.Int("folds", 0, "cross-validate with this many groups of repositories, and leave what is shipped alone")
	servers := flag.String("servers", "", "with -folds, the folder of the empty prompt's fit; each group's server is built again, with these weights too")
	flag.Parse()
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
	all, err := examplesOf(dir, people)
	if err != nil {
		return err
	}
	if folds == 0 {
		return write(weightsFile, fit(all))
	}
	groups, err := corpus.Folds(people, folds)
	if err != nil {
		return err
	}
	var bins [10]struct{ guesses, expected, right float64 }
	for i, group := range groups {
		held := func(e example) bool { return slices.Contains(group, e.person) }
		weights := fit(slices.DeleteFunc(slices.Clone(all), held))
		for _, e := range all {
			if p, right := e.shown(weights); held(e) {
				bin := &bins[min(int(10*p), 7)]
				if bin.guesses, bin.expected = bin.guesses+1, bin.expected+p; right {
					bin.right++
				}
			}
		}
		if servers != "" {
			if err := rebuild(filepath.Join(servers, fmt.Sprint(i)), weights); err != nil {
				return err
			}
		}
	}
	fmt.Printf("%-6s %7s %9s %7s\n", "from", "guesses", "expected%", "right%")
	for i, bin := range bins {
		if bin.guesses > 0 {
			fmt.Printf("%-6.1f %7.0f %9.1f %7.1f\n", float64(i)/10, bin.guesses, 100*bin.expected/bin.guesses, 100*bin.right/bin.guesses)
		}
	}
	return nil
}

func write(path string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

// rebuild adds weights to the overlay of a group's server, so that neither fit has seen its people.
func rebuild(dir string, weights rank.Weights) error {
	in := func(name string) string { return filepath.Join(dir, name) }
	var overlay struct{ Replace map[string]string }
	data, err := os.ReadFile(in("overlay.json"))
	if err == nil {
		err = json.Unmarshal(data, &overlay)
	}
	if err != nil {
		return fmt.Errorf("run predict/internal/nextstep/fit with the same -folds and -servers first: %w", err)
	}
	overlay.Replace[weightsFile] = in("model-weights.json")
	if err := errors.Join(write(in("model-weights.json"), weights), write(in("overlay.json"), overlay)); err != nil {
		return err
	}
	command := exec.Command("go", "build", "-overlay", in("overlay.json"), "-o", in("server"), "./cmd/predict-lsp")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
