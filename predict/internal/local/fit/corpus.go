package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/local"
)

// A person is one user's conversations, oldest first.
type person struct {
	id            string
	repository    string // with any that someone else links it to: see link
	conversations [][]chat.Turn
	prompts       int
	cues          sync.Map
	outlooks      map[int]recording // by the number of the typed prompt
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
	byID, linked := map[string]*person{}, map[string]*person{}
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
		link(people, p, fields[1], linked)
		if err := p.read(filepath.Join(dir, fields[0])); err != nil {
			return nil, err
		}
	}
	if len(people) == 0 {
		return nil, fmt.Errorf("%s lists no file under replay/", filepath.Join(dir, "SOURCES.tsv"))
	}
	return people, nil
}

// link treats repositories that share a person as one, so that nobody counts twice or is in two folds.
func link(people []*person, p *person, repository string, members map[string]*person) {
	if members[repository] == nil {
		members[repository] = p
	}
	from, to := p.repository, members[repository].repository
	for _, other := range people {
		if other.repository == from {
			other.repository = to
		}
	}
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

// mostSampled is about how many of one person's prompts the networks learn from, so that the most prolific do not decide everything.
const mostSampled = 300

func (p *person) sampled(n int) bool { return n%(1+p.prompts/mostSampled) == 0 }

func (p *person) recorded(n int) bool { return p.outlooks[n] != nil }

func wasTyped(prompt string) bool { return utf8.RuneCountInString(prompt) <= candidate.LongestTyped }

// A moment is a prompt about to be typed, with a model that has seen only what came before it.
type moment struct {
	n      int // among the person's typed prompts
	prompt string
	turns  []chat.Turn
	model  *local.Model
	view   *local.View
}

// replay learns every typed prompt in turn, and visits those that are wanted.
func (p *person) replay(fitted *local.Fitted, wanted func(n int) bool, visit func(moment)) {
	at := moment{model: local.NewWith(fitted)}
	for conversation, turns := range p.conversations {
		id, previous := fmt.Sprint(conversation), ""
		for i, turn := range turns {
			if turn.Role != chat.User {
				continue
			}
			if !wasTyped(turn.Content) {
				previous = ""
				continue
			}
			if wanted(at.n) {
				at.prompt, at.turns = turn.Content, turns[:i]
				at.view = local.NewView(at.view, local.Scene{Conversation: id, Turns: at.turns})
				visit(at)
			}
			at.model.Learn(candidate.Prompt{Text: turn.Content, Previous: previous, Cue: p.cue(conversation, i), Conversation: id})
			previous, at.n = turn.Content, at.n+1
		}
	}
}

// cue is remembered because reading a reply is the slow part of a replay.
func (p *person) cue(conversation, turn int) string {
	place := [2]int{conversation, turn}
	if cue, ok := p.cues.Load(place); ok {
		return cue.(string)
	}
	stored := cue.Stored(p.conversations[conversation][:turn])
	p.cues.Store(place, stored)
	return stored
}

// keys visits the offsets in the prompt at which something has been typed.
func (m moment) keys(yield func(at int) bool) {
	for at := range m.prompt {
		if strings.TrimSpace(m.prompt[:at]) != "" && !yield(at) {
			return
		}
	}
}
