package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/predict/internal/corpus"
	"predict-lsp/predict/internal/nextstep"
)

type tally struct{ guesses, hits, expected float64 }

// validate prints how often each turn's likeliest guess was right, for people whose repository had no part in the fit.
func validate(groups [][]*corpus.Person, all []turn, servers string) error {
	rows := map[string]*tally{}
	for i, group := range groups {
		held := func(t turn) bool { return slices.Contains(group, t.person) }
		weights := fit(slices.DeleteFunc(slices.Clone(all), held))
		for _, t := range all {
			if held(t) {
				count(rows, weights, t)
			}
		}
		if servers != "" {
			if err := build(filepath.Join(servers, fmt.Sprint(i)), group, weights); err != nil {
				return err
			}
		}
	}
	fmt.Printf("%-20s %7s %9s %7s\n", "likeliest guess", "turns", "expected%", "right%")
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		t := rows[row]
		fmt.Printf("%-20s %7.0f %9.1f %7.1f\n", row, t.guesses, 100*t.expected/t.guesses, 100*t.hits/t.guesses)
	}
	return nil
}

func count(rows map[string]*tally, weights nextstep.Weights, t turn) {
	var best nextstep.Example
	chance := 0.0
	for _, example := range t.examples {
		if p := weights.Chance(example.Kind, example.Evidence); p > chance {
			best, chance = example, p
		}
	}
	names := []string{fmt.Sprintf("from %.1f", math.Floor(10*min(chance, 0.6))/10)}
	if chance >= nextstep.ShowFrom {
		names = append(names, "shown", "shown: "+string(best.Kind))
	}
	for _, row := range names {
		if rows[row] == nil {
			rows[row] = &tally{}
		}
		if rows[row].guesses, rows[row].expected = rows[row].guesses+1, rows[row].expected+chance; best.Hit {
			rows[row].hits++
		}
	}
}

// build makes dir/server with weights in place of the shipped ones, and lists in dir/people those who may be replayed against it.
func build(dir string, group []*corpus.Person, weights nextstep.Weights) error {
	var ids []string
	for _, p := range group {
		ids = append(ids, p.ID+"\n")
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.MkdirAll(dir, 0o755), corpus.WriteJSON(in("weights.json"), weights), os.WriteFile(in("people"), []byte(strings.Join(ids, "")), 0o644)); err != nil {
		return err
	}
	return corpus.Overlay{Replace: map[string]string{weightsFile: in("weights.json")}}.Build(in("overlay.json"), in("server"))
}
