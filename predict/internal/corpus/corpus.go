// Package corpus reads the conversations on which shipped weights are fitted, and deals their people into folds.
package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/privacy"
)

// A Person is one user's conversations, oldest first.
type Person struct {
	ID            string
	Repository    string // repositories that share a person count as one
	Conversations [][]chat.Turn
	Sent          []Sent // the prompts among them
}

// A Sent is a prompt as it is learnt.
type Sent struct {
	candidate.Prompt
	At     string      // PERSON/CONVERSATION:TURN, as labels name it
	Before []chat.Turn // in its conversation
}

// Read reads the files that dir/SOURCES.tsv lists under replay/PERSON/, in the order listed.
func Read(dir string) ([]*Person, error) {
	sources, err := os.ReadFile(filepath.Join(dir, "SOURCES.tsv"))
	if err != nil {
		return nil, err
	}
	var people []*Person
	byID, byRepository := map[string]*Person{}, map[string]*Person{}
	for line := range strings.Lines(string(sources)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		parts := strings.Split(fields[0], "/")
		if len(fields) < 2 || len(parts) != 3 || parts[0] != "replay" {
			continue
		}
		p := byID[parts[1]]
		if p == nil {
			p = &Person{ID: parts[1], Repository: fields[1]}
			byID[p.ID], people = p, append(people, p)
		}
		byRepository[fields[1]] = cmp.Or(byRepository[fields[1]], p)
		from, to := p.Repository, byRepository[fields[1]].Repository
		for _, other := range people {
			if other.Repository == from {
				other.Repository = to
			}
		}
		if err := p.read(filepath.Join(dir, fields[0])); err != nil {
			return nil, err
		}
	}
	if len(people) == 0 {
		return nil, fmt.Errorf("%s lists no file under replay/", filepath.Join(dir, "SOURCES.tsv"))
	}
	return people, nil
}

func (p *Person) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var turns []chat.Turn
	name, id, previous := strings.TrimSuffix(filepath.Base(path), ".jsonl"), fmt.Sprint(len(p.Conversations)), ""
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var turn chat.Turn
		if err := decoder.Decode(&turn); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if turn.Role == chat.User {
			prompt := candidate.Prompt{Text: turn.Content, Previous: previous, Cue: cue.Stored(turns), Conversation: id}
			p.Sent = append(p.Sent, Sent{prompt, fmt.Sprintf("%s/%s:%d", p.ID, name, len(turns)), slices.Clip(turns)})
			if previous = turn.Content; privacy.IsPaste(previous) {
				previous = ""
			}
		}
		turns = append(turns, turn)
	}
	p.Conversations = append(p.Conversations, turns)
	return nil
}

// Folds deals whole repositories into n groups of about the same number of prompts.
func Folds(people []*Person, n int) ([][]*Person, error) {
	prompts := map[string]int{}
	for _, p := range people {
		prompts[p.Repository] += len(p.Sent)
	}
	if n < 2 || n > len(prompts) {
		return nil, fmt.Errorf("the number of folds must be from 2 to %d, the number of repositories", len(prompts))
	}
	folds, sizes := make([][]*Person, n), make([]int, n)
	for _, repository := range slices.SortedFunc(maps.Keys(prompts), func(a, b string) int {
		return cmp.Or(prompts[b]-prompts[a], cmp.Compare(a, b))
	}) {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest] += prompts[repository]
		for _, p := range people {
			if p.Repository == repository {
				folds[smallest] = append(folds[smallest], p)
			}
		}
	}
	return folds, nil
}
