package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
)

// A person is one user's conversations, oldest first.
type person struct {
	id, repository string
	conversations  [][]chat.Turn
	prompts        int
}

// fewestPrompts is how many prompts a person needs to count in the figures. Everyone counts in the fit.
const fewestPrompts = 50

// readCorpus reads the files that dir/SOURCES.tsv lists under replay/PERSON/, in the order listed.
func readCorpus(dir string) ([]*person, error) {
	sources, err := os.ReadFile(filepath.Join(dir, "SOURCES.tsv"))
	if err != nil {
		return nil, err
	}
	var people []*person
	byID := map[string]*person{}
	for line := range strings.Lines(string(sources)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		parts := strings.Split(fields[0], "/")
		if len(fields) < 2 || len(parts) != 3 || parts[0] != "replay" {
			continue
		}
		p := byID[parts[1]]
		if p == nil {
			p = &person{id: parts[1], repository: fields[1]}
			byID[p.id], people = p, append(people, p)
		}
		if p.repository != fields[1] {
			return nil, fmt.Errorf("%s is in both %s and %s, and would count twice", p.id, p.repository, fields[1])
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

func (p *person) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var turns []chat.Turn
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var turn chat.Turn
		if err := decoder.Decode(&turn); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if turns = append(turns, turn); turn.Role == chat.User {
			p.prompts++
		}
	}
	p.conversations = append(p.conversations, turns)
	return nil
}

func (p *person) counts() bool { return p.prompts >= fewestPrompts }

// weight keeps the most prolific people from deciding everything.
func (p *person) weight() float32 { return float32(math.Sqrt(150 / float64(max(p.prompts, 100)))) }

func wasTyped(prompt string) bool { return utf8.RuneCountInString(prompt) <= candidate.LongestTyped }

// replay visits each typed prompt with a model that has seen only what came before it.
func (p *person) replay(fitted *local.Fitted, visit func(m *local.Model, view *local.View, prompt string)) {
	m := local.NewWith(fitted)
	var view *local.View
	for n, turns := range p.conversations {
		id, previous := fmt.Sprint(n), ""
		for i, turn := range turns {
			if turn.Role != chat.User {
				continue
			}
			if !wasTyped(turn.Content) {
				previous = ""
				continue
			}
			view = local.NewView(view, local.Scene{Conversation: id, Turns: turns[:i]})
			visit(m, view, turn.Content)
			m.Learn(candidate.Prompt{Text: turn.Content, Previous: previous, Cue: local.CueOf(turns[:i]), Conversation: id})
			previous = turn.Content
		}
	}
}
