package main

import (
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/corpus"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/privacy"
)

// A person is one user's conversations, and what has been worked out from them.
type person struct {
	*corpus.Person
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

func (p *person) counts() bool { return len(p.Sent) >= fewestPrompts }

// mostSampled is about how many of one person's prompts the networks learn from, so that the most prolific do not decide everything.
const mostSampled = 300

func (p *person) sampled(n int) bool { return n%(1+len(p.Sent)/mostSampled) == 0 }

func (p *person) recorded(n int) bool { return p.outlooks[n] != nil }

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
	for _, sent := range p.Sent {
		if privacy.IsPaste(sent.Text) {
			continue
		}
		if wanted(at.n) {
			at.prompt, at.turns = sent.Text, sent.Before
			at.view = local.NewView(at.view, local.Scene{Conversation: sent.Conversation, Turns: sent.Before})
			visit(at)
		}
		at.model.Learn(sent.Prompt)
		at.n++
	}
}

// keys visits the offsets in the prompt at which something has been typed.
func (m moment) keys(yield func(at int) bool) {
	for at := range m.prompt {
		if strings.TrimSpace(m.prompt[:at]) != "" && !yield(at) {
			return
		}
	}
}
