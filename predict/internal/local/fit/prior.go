package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/privacy"
)

// Nothing is shipped unless it is this short, and people in this many repositories wrote it.
const (
	longestRun         = 3
	fewestRepositories = 3
)

const (
	pasteWeight = 0.2
	damping     = 0.75 // the power to which one person's count is raised
)

// usage counts one run, by person.
type usage struct {
	uses      map[*person]float64
	spellings map[string]float64
}

// A census counts the runs in people's prompts. Replies never make a run eligible.
type census struct {
	runs      map[string]*usage
	inReplies map[*person]map[string]int
}

func takeCensus(people []*person) *census {
	c := &census{runs: map[string]*usage{}, inReplies: map[*person]map[string]int{}}
	for _, p := range people {
		c.inReplies[p] = map[string]int{}
		for _, turn := range slices.Concat(p.Conversations...) {
			if turn.Role == chat.User {
				c.countPrompt(p, strings.TrimSpace(turn.Content))
				continue
			}
			for _, token := range local.Tokens(turn.Content) {
				c.inReplies[p][identity([]string{token})]++
			}
		}
	}
	maps.DeleteFunc(c.runs, func(_ string, u *usage) bool { return len(u.uses) < fewestRepositories })
	return c
}

func identity(tokens []string) string {
	return local.Fold(strings.ReplaceAll(strings.Join(tokens, "\x00"), " ", ""))
}

func (c *census) countPrompt(p *person, prompt string) {
	weight := 1.0
	if privacy.IsPaste(prompt) {
		weight = pasteWeight
	}
	if strings.HasPrefix(prompt, "/") { // commands belong to one chat tool
		_, prompt, _ = strings.Cut(prompt, " ")
	}
	if prompt == "" {
		return
	}
	tokens := slices.Concat([]string{"\n", "\n"}, local.Tokens(prompt), []string{"\n"})
	for end := 2; end <= len(tokens); end++ {
		spelling := 1.0
		if !strings.ContainsFunc(tokens[end-2], unicode.IsLetter) {
			spelling = 0.01 // a capital here may only start a sentence
		}
		for n := 1; n <= min(longestRun, end); n++ {
			count(c.runs, tokens[end-n:end], p, weight, spelling)
		}
	}
}

func count(counted map[string]*usage, tokens []string, p *person, weight, spelling float64) {
	id := identity(tokens)
	u := counted[id]
	if u == nil {
		u = &usage{map[*person]float64{}, map[string]float64{}}
		counted[id] = u
	}
	u.uses[p] += weight
	u.spellings[strings.TrimPrefix(strings.Join(tokens, ""), " ")] += weight * spelling
}

// prior returns what may be shipped, going by people alone.
func (c *census) prior(people []*person) (kept []local.Run) {
	replyTokens := 1
	for _, p := range people {
		for _, n := range c.inReplies[p] {
			replyTokens += n
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.runs)) {
		u, repositories := c.runs[id], map[string]bool{}
		var weight, inReplies float64
		oneToken := !strings.Contains(id, "\x00")
		for _, p := range people {
			if uses := u.uses[p]; uses > 0 {
				weight, repositories[p.Repository] = weight+min(uses, math.Pow(uses, damping)), true
			}
			if oneToken {
				inReplies += float64(c.inReplies[p][id])
			}
		}
		if len(repositories) >= fewestRepositories {
			kept = append(kept, local.Run{
				Text: u.spelling(), Weight: float32(weight), Repositories: len(repositories), InReplies: float32(1e6 * inReplies / float64(replyTokens)),
			})
		}
	}
	return kept
}

func (u *usage) spelling() string {
	return slices.MaxFunc(slices.Collect(maps.Keys(u.spellings)), func(a, b string) int {
		return cmp.Or(cmp.Compare(u.spellings[a], u.spellings[b]), strings.Compare(a, b))
	})
}

// priorsWithout gives each repository a prior that lacks it. Trained on these, the networks trust the prior
// only as far as it holds for a stranger.
func (c *census) priorsWithout(people []*person) map[string]*local.Prior {
	priors := map[string]*local.Prior{}
	for _, p := range people {
		if priors[p.Repository] == nil {
			others := slices.DeleteFunc(slices.Clone(people), func(other *person) bool { return other.Repository == p.Repository })
			priors[p.Repository] = local.NewPrior(c.prior(others))
		}
	}
	return priors
}
