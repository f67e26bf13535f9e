// Package cue describes the moment at which a prompt is written, in a form that holds no text and is stored with the prompt.
package cue

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

// A Kind is one thing that can be true of the moment.
type Kind uint32

// The kinds.
const (
	FirstPrompt Kind = 1 << iota
	NoReply
	Question
	Offer
	Options
	Failure
	Edit
	Todos
	CutShort
	AsksCommit
	AsksPush
	Committed
	Pushed
	Passing
	Brief
	Lengthy
	NextStep
	NamesCommand
	OpenQuestion
)

// names are stored, so each keeps its meaning for good.
var names = []string{
	"first", "no-reply", "question", "offer", "options", "failure", "edit", "todos", "cut-short", "asks-commit",
	"asks-push", "committed", "pushed", "passing", "brief", "long", "next-step", "command", "open-question",
}

// A Cue describes the reply that a prompt answers.
type Cue struct {
	kinds  Kind
	ending uint64 // one bit for each of the reply's last words: enough to compare replies, too little to read
}

// Is reports whether any of some kinds holds.
func (c Cue) Is(some Kind) bool { return c.kinds&some != 0 }

// Situation returns the one kind that matters most, or 0.
func (c Cue) Situation() Kind {
	for _, k := range []Kind{FirstPrompt, NoReply, CutShort, Options, Offer, Question, Pushed, Committed, Edit, Failure} {
		if c.Is(k) {
			return k
		}
	}
	return 0
}

// Likeness is the share of two replies' last words that they have in common.
func (c Cue) Likeness(other Cue) float32 {
	return float32(bits.OnesCount64(c.ending&other.ending)) / float32(max(1, bits.OnesCount64(c.ending|other.ending)))
}

// Resemblance is 1 for replies of the same kinds, and halves with each kind in which they differ.
func (c Cue) Resemblance(other Cue) float32 {
	return 1 / float32(int(1)<<bits.OnesCount32(uint32(c.kinds^other.kinds)))
}

const endingField = "end:"

func (c Cue) String() string {
	var parts []string
	for i, name := range names {
		if c.Is(1 << i) {
			parts = append(parts, name)
		}
	}
	if c.ending != 0 {
		parts = append(parts, endingField+strconv.FormatUint(c.ending, 36))
	}
	return strings.Join(parts, " ")
}

// Parse reads what String wrote. It skips what it does not know, since another release may have written it.
func Parse(stored string) Cue {
	var c Cue
	for part := range strings.FieldsSeq(stored) {
		if digits, ok := strings.CutPrefix(part, endingField); ok {
			if ending, err := strconv.ParseUint(digits, 36, 64); err == nil {
				c.ending = ending
			}
		} else if i := slices.Index(names, part); i >= 0 {
			c.kinds |= 1 << i
		}
	}
	return c
}

// Stored returns the cue of the next prompt as it is stored.
func Stored(turns []chat.Turn) string { return Of(turns).String() }

// Of returns the cue of the next prompt.
func Of(turns []chat.Turn) Cue {
	const brief, lengthy = 250, 1800 // bytes
	turn, replied := chat.Reply(turns)
	switch {
	case len(turns) == 0:
		return Cue{kinds: FirstPrompt}
	case !replied:
		return Cue{kinds: NoReply}
	}
	content, r := strings.TrimSpace(turn.Content), reply.Skim(turn)
	c := Cue{ending: endingOf(content)}
	set := func(k Kind, holds bool) {
		if holds {
			c.kinds |= k
		}
	}
	set(Question, r.Asks != reply.Nothing)
	set(Offer, len(r.Offers) > 0)
	set(Options, r.Asks == reply.Choice)
	set(OpenQuestion, r.Asks == reply.Choice || r.Asks == reply.Open)
	set(Failure, turn.Status == chat.Failed || len(r.Failures) > 0)
	set(Edit, r.Done.Has(reply.Edit))
	set(Todos, r.Names(reply.Todo))
	set(CutShort, r.CutShort)
	set(AsksCommit, r.Pending.Has(reply.Commit) || commitWords.In(r.Question))
	set(AsksPush, r.Pending.Has(reply.Push) || pushWords.In(r.Question))
	set(Committed, r.Done.Has(reply.Commit))
	set(Pushed, r.Done.Has(reply.Push|reply.PullRequest|reply.Merge))
	set(Passing, r.Done.Has(reply.Test))
	set(Brief, len(content) < brief)
	set(Lengthy, len(content) > lengthy)
	set(NextStep, r.Names(reply.Item) || r.Names(reply.Phase))
	set(NamesCommand, r.Names(reply.Command))
	return c
}

var commitWords, pushWords = text.NewList("prompt.commit"), text.NewList("prompt.push")

func endingOf(content string) (ending uint64) {
	const closingBytes, lastWords = 260, 10
	var words []string
	for rest := text.Tail(content, closingBytes); rest != ""; {
		token := rest[:text.TokenLength(rest)]
		if first := text.FirstRune(token); text.InWord(first) || text.Unspaced(first) {
			words = append(words, token)
		}
		rest = rest[len(token):]
	}
	for _, word := range words[max(0, len(words)-lastWords):] {
		ending |= 1 << bitOf(word)
	}
	return ending
}

// bitOf may never change, or stored endings would stop matching new ones.
func bitOf(word string) uint32 {
	hash := uint32(2166136261)
	for _, r := range word {
		hash = (hash ^ uint32(text.Lower(r))) * 16777619
	}
	hash = (hash ^ 1) * 0x9E3779B1
	return (hash ^ hash>>15) % 64
}
