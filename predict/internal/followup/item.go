// Package followup makes the next steps to pick from after a reply, and the starters for a new chat.
package followup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/similar"
)

// listed is how many follow-ups a reply has, and how many starters one call adds.
const listed = 6

const (
	fewestWords = 4
	mostTopics  = 3
	// sameItem is stricter than similar.Cut, as two steps on one file share most of their words.
	sameItem = 0.8
)

// An Item is a follow-up or a starter.
type Item struct {
	Text     string `json:"text"`
	Title    string `json:"title"`
	Category string `json:"category"`
	Priority int    `json:"priority"` // 1 is the highest
	Command  string `json:"command,omitempty"`
}

// A vetter decides what may be listed.
type vetter struct {
	guard    *guard.Guard
	commands Commands
}

// followUps returns the model's items that pass, followed by the offline ones until the list is full, and how many are the model's.
func (v vetter) followUps(proposed, offline []Item) (items []Item, fromModel int) {
	items = v.extend(nil, proposed, candidate.Model, listed)
	fromModel = len(items)
	return numbered(v.extend(items, offline, candidate.Local, listed)), fromModel
}

// topics returns the first few that are fit to be shown and sent.
func (v vetter) topics(topics []string) []string {
	passed := []string{}
	for _, topic := range topics {
		topic = v.commands.check(Item{Text: topic}).Text
		known := slices.ContainsFunc(passed, func(other string) bool { return strings.EqualFold(other, topic) })
		if topic != "" && !known && len(passed) < mostTopics && v.harmless(topic) {
			passed = append(passed, topic)
		}
	}
	return passed
}

// worthKnowing returns the first few of names that exist and do no harm.
func (v vetter) worthKnowing(names []string) []string {
	const most = 5
	passed := []string{}
	for _, name := range names {
		if name = v.commands.spelling(name); name != "" && len(passed) < most && !slices.Contains(passed, name) && v.harmless(name) {
			passed = append(passed, name)
		}
	}
	return passed
}

// extend appends those of more that pass and are new, until there are most.
func (v vetter) extend(items, more []Item, source candidate.Source, most int) []Item {
	for _, item := range more {
		if len(items) >= most {
			break
		}
		item = v.commands.check(item)
		isOwnCommand := source == candidate.Local && item.Command != ""
		if text.CountWords(item.Text) < fewestWords && !isOwnCommand || source == candidate.Model && isGeneric(item.Text) {
			continue
		}
		if v.guard.CheckFollowUp(candidate.Candidate{Text: item.Text, Source: source}) != "" || holds(items, item.Text) {
			continue
		}
		if item.Title == "" || !v.harmless(item.Title) {
			item.Title = titleOf(item.Text)
		}
		items = append(items, item)
	}
	return items
}

func (v vetter) harmless(prompt string) bool {
	return v.guard.CheckFollowUp(candidate.Candidate{Text: prompt, Source: candidate.Local}) == ""
}

// holds reports whether one of items says the same as text.
func holds(items []Item, text string) bool {
	return slices.ContainsFunc(items, func(other Item) bool { return similar.Score(other.Text, text) >= sameItem })
}

func numbered(items []Item) []Item {
	for i := range items {
		items[i].Priority = i + 1
	}
	return items
}

// filtered returns the items that fuzzily match every word of filter, closest first.
func filtered(items []Item, filter string) []Item {
	words := strings.Fields(plain(filter))
	scores := map[Item]int{}
	matching := slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		fields := []string{item.Text, item.Title, item.Category}
		for _, word := range words {
			// A match within one word scores far higher than letters scattered over the sentence.
			matches := fuzzy.Find(word, append(strings.Fields(strings.Join(fields, " ")), fields...))
			if len(matches) == 0 {
				return true
			}
			scores[item] += matches[0].Score
		}
		return false
	})
	slices.SortStableFunc(matching, func(a, b Item) int { return cmp.Compare(scores[b], scores[a]) })
	return matching
}
