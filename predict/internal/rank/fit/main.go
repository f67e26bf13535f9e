// Command fit works out what a language model's stated probability is worth, and what a local guess that agrees adds to it,
// from recorded answers and labelled turns. docs/model.md gives the method. Run it from the module's root.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"predict-lsp/internal/settings"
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
		return corpus.WriteJSON(weightsFile, fit(all))
	}
	groups, err := corpus.Folds(people, folds)
	if err != nil {
		return err
	}
	best := map[string]rank.Trial{} // by turn
	for i, group := range groups {
		held := func(e example) bool { return slices.Contains(group, e.person) }
		weights := fit(slices.DeleteFunc(slices.Clone(all), held))
		for _, e := range all {
			if p, right := e.shown(weights); held(e) && p > best[e.at].P {
				best[e.at] = rank.Trial{P: p, Right: right}
			}
		}
		if servers != "" {
			if err := rebuild(filepath.Join(servers, fmt.Sprint(i)), weights); err != nil {
				return err
			}
		}
	}
	report(best)
	return nil
}

// report scores each turn's likeliest guess, before the guards and the person's own calibration, at the default thresholds and around them.
func report(best map[string]rank.Trial) {
	defaults := settings.Defaults()
	fmt.Printf("%-5s %8s %9s %7s %6s\n", "from", "reached%", "expected%", "right%", "hit%")
	for _, from := range []float64{0, 0.3, defaults.ShowFrom, 0.4, 0.5, defaults.AheadReadFrom, defaults.AheadDraftFrom} {
		var reached, expected, right float64
		for _, trial := range best {
			if trial.P < from {
				continue
			}
			if reached, expected = reached+1, expected+trial.P; trial.Right {
				right++
			}
		}
		turns, shown := float64(len(best)), max(reached, 1)
		fmt.Printf("%-5.2f %8.1f %9.1f %7.1f %6.1f\n", from, 100*reached/turns, 100*expected/shown, 100*right/shown, 100*right/turns)
	}
}

// rebuild adds weights to the overlay of a group's server, so that neither fit has seen its people.
func rebuild(dir string, weights rank.Weights) error {
	in := func(name string) string { return filepath.Join(dir, name) }
	var overlay corpus.Overlay
	data, err := os.ReadFile(in("overlay.json"))
	if err == nil {
		err = json.Unmarshal(data, &overlay)
	}
	if err != nil {
		return fmt.Errorf("run predict/internal/nextstep/fit with the same -folds and -servers first: %w", err)
	}
	overlay.Replace[weightsFile] = in("model-weights.json")
	if err := corpus.WriteJSON(in("model-weights.json"), weights); err != nil {
		return err
	}
	return overlay.Build(in("overlay.json"), in("server"))
}
