package followup

import (
	"cmp"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
)

// poolSize is how many of a model's starters a project keeps.
const poolSize = 30

const (
	listedStarters = 10
	ownPlaces      = 3 // in the list, for openers and uncommitted changes beside a full pool
	freshFor       = 24 * time.Hour
)

// starters returns the first of a model's that could open a chat.
func (v vetter) starters(proposed []Item) []Item {
	return numbered(v.extend(nil, slices.DeleteFunc(slices.Clone(proposed), needsConversation), candidate.Model, listed))
}

// wasSent reports whether a prompt is the starter, as it was, added to or reworded. cut is the person's similar.Cut.
func wasSent(starter, prompt string, cut float64) bool {
	return strings.Contains(prompt, starter) || !privacy.IsPaste(prompt) && similar.Score(starter, prompt) >= max(cut, sameItem)
}

// evidenceOf returns the first guess at how likely s is to be sent, in the form that outcomes calibrate.
// No round has this many samples, so starters have tallies of their own.
func evidenceOf(s pooled, changes []files.Change, now time.Time) rank.Agreement {
	twentieths := 4
	if now.Sub(s.Time) < freshFor {
		twentieths += 4
	}
	if slices.ContainsFunc(changes, func(c files.Change) bool { return isWork(c) && strings.Contains(s.Value.Text, path.Base(c.Path)) }) {
		twentieths += 2
	}
	return rank.Agreement{Votes: twentieths, Samples: 19}
}

// ranked returns the pool, which is newest first, with the likeliest first.
func ranked(pool []pooled, changes []files.Change, now time.Time) []pooled {
	votes := map[Item]int{}
	for _, s := range pool {
		votes[s.Value] = evidenceOf(s, changes, now).Votes
	}
	return slices.SortedStableFunc(slices.Values(pool), func(a, b pooled) int { return cmp.Compare(votes[b.Value], votes[a.Value]) })
}

// newChat returns up to ten starters, shuffled, and how many are from the pool, whose first and likeliest is always there.
// usual are the person's own openers. The seed must not change while the list is being filtered.
func (v vetter) newChat(notes []pooled, offline []Item, usual []string, seed uint64) (items []Item, fromModel int) {
	random := rand.New(rand.NewPCG(seed, 0))
	shuffle := func(items []Item) {
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	var pool []Item
	for _, note := range notes {
		pool = append(pool, note.Value)
	}
	if len(pool) > listedStarters {
		shuffle(pool[1:])
	}
	openers := v.openers(usual)
	onChanges := v.extend(nil, slices.DeleteFunc(offline, needsConversation), candidate.Local, listedStarters)
	lead := min(len(openers), ownPlaces-1)
	own := slices.Concat(openers[:lead], onChanges, openers[lead:])

	items = v.extend(nil, pool, candidate.Model, listedStarters-min(len(own), ownPlaces))
	fromModel = len(items)
	for _, item := range own {
		if len(items) < listedStarters && !holds(items, item.Text) {
			items = append(items, item)
		}
	}
	shuffle(numbered(items))
	return items, fromModel
}

// openers may be short if they call a command, since they are the person's own words.
func (v vetter) openers(prompts []string) []Item {
	var items []Item
	for _, prompt := range prompts {
		command, _ := text.Command(prompt)
		item := Item{Text: prompt, Title: titleOf(prompt), Category: categoryOf(prompt), Command: command}
		if (command != "" || text.CountWords(prompt) >= fewestWords) && !needsConversation(item) && v.harmless(prompt) {
			items = append(items, item)
		}
	}
	return items
}
