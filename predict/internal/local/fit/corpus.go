package main

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/corpus"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/local"
)

// A person is one user's conversations, and what has been worked out from them.
type person struct {
	*corpus.Person
	cues     sync.Map
	outlooks map[int]recording // by the number of the typed prompt
}

// fewestPrompts is how many prompts a person needs to count in the figures. Everyone counts in the fit.
const fewestPrompts = 50

func readCorpus(dir string) ([]*person, error) {
	read, err := corpus.Read(dir)
	people := make([]*person, len(read))
	for i, p := range read {
		people[i] = &person{Person: p}
	}
	return people, err
}

func (p *person) counts() bool { return p.Prompts >= fewestPrompts }

// mostSampled is about how many of one person's prompts the networks learn from, so that the most prolific do not decide everything.
const mostSampled = 300

func (p *person) sampled(n int) bool { return n%(1+p.Prompts/mostSampled) == 0 }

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
	for conversation, turns := range p.Conversations {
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
	stored := cue.Stored(p.Conversations[conversation][:turn])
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
