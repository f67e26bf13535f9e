package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/similar"
)

// A Round is the model's answer for one turn. Its candidates have not met the guards yet.
type Round struct {
	Clusters  []Cluster // best first; none when the model abstained
	Samples   int       // those that were answered
	Mused     bool      // it wrote its thoughts into an answer
	Abstained bool      // it said that nothing is likely
	Dropped   []candidate.Dropped
	Usage     candidate.Usage // set even when there is an error
}

// Predict samples the next prompt. It fails only if no sample is answered or ctx is cancelled.
func (c *Client) Predict(ctx context.Context, in privacy.Brief) (Round, error) {
	return c.Continue(ctx, in, "")
}

// Continue asks how typed goes on. The candidates begin with typed.
func (c *Client) Continue(ctx context.Context, in privacy.Brief, typed string) (Round, error) {
	if refusal := c.refusal(c.usualModel()); refusal != nil {
		return Round{}, refusal
	}
	if in.Private() {
		return Round{}, ErrWithheld
	}
	ctx, cancel := c.within(ctx, 0)
	defer cancel()
	request, start := c.ghostRequest(in, typed)
	responses, errs := c.sample(ctx, request, c.samples(typed))

	var round Round
	var samples [][]guess
	for i, response := range responses {
		round.Usage = round.Usage.Plus(response.Usage)
		if errs[i] != nil {
			continue
		}
		guesses, dropped := guessesIn(response, start)
		samples, round.Mused = append(samples, guesses), round.Mused || muses(response)
		round.Abstained = round.Abstained || len(guesses)+len(dropped) == 0 && strings.TrimSpace(response.Text) != ""
		for _, d := range dropped {
			if !slices.Contains(round.Dropped, d) {
				round.Dropped = append(round.Dropped, d)
			}
		}
	}
	failure := cmp.Or(errs...)
	c.logFailure(failure)
	if len(samples) == 0 {
		return round, failure
	}
	round.Samples, round.Clusters = len(samples), cluster(samples)
	if c.settings.JudgeModel != "" && len(round.Clusters) > 0 && start.shown == "" {
		c.judge(ctx, in, &round)
	}
	if errors.Is(context.Cause(ctx), context.Canceled) {
		return Round{Usage: round.Usage}, context.Canceled
	}
	return round, nil
}

func (c *Client) sample(ctx context.Context, request Request, n int) ([]Response, []error) {
	responses, errs := make([]Response, n), make([]error, n)
	var asking sync.WaitGroup
	for i := range n {
		asking.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					errs[i] = &Error{Reason: Failed, Message: "A request to the model panicked: " + quote(fmt.Sprint(cause), "")}
				}
			}()
			responses[i], errs[i] = c.ask(ctx, request)
		})
		if c.endpoint.oneAtATime {
			if asking.Wait(); errs[i] != nil {
				return responses[:i+1], errs[:i+1]
			}
		}
	}
	asking.Wait()
	return responses, errs
}

// judge has a second model choose. Its choice comes first, and its refusal of all drops them.
// A judge that fails or rambles changes nothing.
func (c *Client) judge(ctx context.Context, in privacy.Brief, round *Round) {
	request, listed := c.judgeRequest(in, round.Clusters)
	response, err := c.ask(ctx, request)
	round.Usage = round.Usage.Plus(response.Usage)
	if err != nil {
		c.logFailure(err)
		return
	}
	switch choice := verdict(response.Text, round.Clusters[:listed]); {
	case choice == 0:
		for _, rejected := range round.Clusters {
			round.Dropped = append(round.Dropped, candidate.Dropped{Text: rejected.Text, Reason: judgeRejected})
		}
		round.Clusters = nil
	case choice > 0:
		winner := round.Clusters[choice-1]
		winner.Confirmed = true
		round.Clusters = slices.Insert(slices.Delete(round.Clusters, choice-1, choice), 0, winner)
	}
}

var chosenNumber = text.Lazy(`(?i)^\W*(?:(?:number|guess|option|answer)\W*)?(\d{1,2})\b`)

// verdict returns the number that the judge chose, 0 for none, or -1 if it is unclear.
func verdict(answer string, clusters []Cluster) int {
	if found := chosenNumber().FindStringSubmatch(answer); found != nil {
		if n, _ := strconv.Atoi(found[1]); n <= len(clusters) {
			return n
		}
		return -1
	}
	first, _, _ := strings.Cut(strings.TrimSpace(answer), "\n")
	if first = cleanLine(first); strings.EqualFold(first, abstain) {
		return 0
	}
	if at := slices.IndexFunc(clusters, func(c Cluster) bool { return similar.Score(c.Text, first) == 1 }); at >= 0 {
		return at + 1
	}
	return -1
}
