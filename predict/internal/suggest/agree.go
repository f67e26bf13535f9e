package suggest

import (
	"cmp"
	"slices"

	"predict-lsp/context/reply"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
)

// Hunches is how many of the local guesses at a whole prompt are compared with a language model's.
const Hunches = 8

// ByEffect adds to each guess's stated probability those of the other guesses whose effect it also has,
// since a model splits its belief among wordings. Of two that say just the same, the first takes both.
func ByEffect(r reply.Reading, guesses []rank.Proposal) []rank.Proposal {
	summed := slices.Clone(guesses)
	for i, guess := range guesses {
		for j, other := range guesses {
			if i != j && other.Stated > 0 && nextstep.SameEffect(r, guess.Text, other.Text) && (i < j || !nextstep.SameEffect(r, other.Text, guess.Text)) {
				summed[i].Stated += other.Stated
			}
		}
	}
	return summed
}

// A pair is a local candidate and a language model's guess that agree.
type pair struct {
	first, second   rank.Entry // the first's words stand for both
	firstP, secondP float64
}

// pairOf weighs two that agree. After a key the local one is a stretch of the other, and vouches only for that share of it.
func pairOf(local, guess rank.Entry, typed string) pair {
	w := rank.Shipped()
	p, modelsWords := w.Together(guess.P, local.P)
	switch {
	case typed != "":
		share := float64(len(local.Text)-len(typed)) / float64(len(guess.Text)-len(typed))
		return pair{local, guess, w.Backed(local.P, guess.P), w.Backed(guess.P, local.P*min(share, 1))}
	case modelsWords:
		return pair{guess, local, p, w.Backed(local.P, guess.P)}
	}
	return pair{local, guess, p, w.Backed(guess.P, local.P)}
}

// pool makes the language model's guesses and the local candidates evidence for each other, and returns those that agree.
func pool(s *scene.Scene, q Query, proposals []Proposal) (pairs []pair) {
	at := slices.IndexFunc(proposals, func(p Proposal) bool { return p.Guessed && len(p.Entries) > 0 })
	if at < 0 {
		return nil
	}
	model := &proposals[at]
	for i := range proposals {
		p := &proposals[i]
		if p.Ahead || len(p.Entries) == 0 || p.Entries[0].Source != candidate.Local {
			continue
		}
		locals := p.Entries[:min(len(p.Entries), Hunches)]
		for _, local := range locals {
			for _, guess := range model.Entries {
				if agree(s, q.Typed, local.Text, guess.Text) {
					pairs = append(pairs, pairOf(local, guess, q.Typed))
				}
			}
		}
		if model.Entries[0].Stated() {
			p.Least = max(p.Least, model.Least) // a model that weighed this reply says that most prompts are new
		}
	}
	for i := range proposals {
		proposals[i].Entries = raised(proposals[i].Entries, pairs)
	}
	if !model.Judged {
		slices.SortStableFunc(model.Entries, func(a, b rank.Entry) int { return cmp.Compare(b.P, a.P) })
	}
	return pairs
}

// agree compares whole prompts by their effect. After a key, a local candidate is a stretch, so it agrees with what it begins.
func agree(s *scene.Scene, typed, local, guess string) bool {
	if typed == "" {
		return nextstep.SameEffect(s.Reply(), local, guess)
	}
	begun, _ := rank.Continue(local, guess)
	return begun != ""
}

// raised returns entries, each backed by whichever candidate that agrees with it raises it most.
func raised(entries []rank.Entry, pairs []pair) []rank.Entry {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		for _, p := range pairs {
			switch entry {
			case p.first:
				entries[i] = entries[i].Raised(p.firstP)
			case p.second:
				entries[i] = entries[i].Raised(p.secondP)
			}
		}
	}
	return entries
}

// keepOne drops the second of two whole prompts that agree, if both may be shown, so that the alternatives differ in effect.
func keepOne(admitted [][]rank.Entry, pairs []pair) {
	is := func(wanted rank.Entry) func(rank.Entry) bool {
		return func(e rank.Entry) bool { return e.Source == wanted.Source && e.Text == wanted.Text }
	}
	for _, p := range pairs {
		if slices.ContainsFunc(slices.Concat(admitted...), is(p.first)) {
			for i := range admitted {
				admitted[i] = slices.DeleteFunc(admitted[i], is(p.second))
			}
		}
	}
}
