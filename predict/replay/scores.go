package replay

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"predict-lsp/context/reply"
	"predict-lsp/predict"
	"predict-lsp/predict/admin"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/similar"
)

const confidentFrom = 0.7

// scores judges the engine's answers against the prompts that were really sent.
type scores struct {
	report *Report

	shown, localShown      []rank.Trial // distinct suggestions, oldest first
	proposals              rank.Calibration
	dropped                map[string]Rate
	keyWaits, openingWaits []time.Duration
	pairs                  []pair

	// These are of the prompt being typed.
	answers      reply.Reading
	standing     string
	droppedTexts map[string]bool
}

func (r *Replay) newScores() *scores {
	s := r.options.Settings
	return &scores{dropped: map[string]Rate{}, report: &Report{
		scope: r.scope, Grounding: s.Grounding, Cut: r.cut, Model: modelUse{Name: r.model, Failures: map[string]int{}},
		Ahead: thresholds{Read: threshold{From: s.AheadReadFrom}, Draft: threshold{From: s.AheadDraftFrom}},
	}}
}

// means reports whether the outcome would have been accepted, exactly or edited.
func (s *scores) means(suggested, sent string) bool {
	return similar.Outcome(suggested, sent, false, s.report.Cut) != candidate.Ignored || nextstep.SameEffect(s.answers, suggested, sent)
}

// right holds each predictor to what its probability claims: a model's guess or a whole prompt, that the effect is right;
// a local continuation, that the text is.
func (s *scores) right(suggestion predict.Suggestion, typed, prompt string) bool {
	if suggestion.Source == string(candidate.Model) || typed == "" {
		return s.means(suggestion.Text, prompt)
	}
	return comesNext(strings.TrimRightFunc(suggestion.Text, unicode.IsSpace), prompt)
}

// open starts a prompt, and scores the guesses made before its first key.
func (s *scores) open(answers reply.Reading, prompt string, answer predict.Answer, seen predict.Inspection) {
	s.answers, s.standing, s.droppedTexts = answers, "", map[string]bool{}
	empty, model := &s.report.EmptyPrompt, &s.report.Model
	place := slices.IndexFunc(seen.Ranked, func(entry rank.Entry) bool { return s.means(entry.Text, prompt) }) + 1
	empty.HitAt1.count(place == 1)
	empty.HitAt3.count(place >= 1 && place <= 3)
	empty.HitAt5.count(place >= 1 && place <= deepestHit)

	shown := len(answer.Suggestions) > 0
	if empty.Coverage.count(shown); shown {
		top := answer.Suggestions[0]
		empty.Right.count(s.means(top.Text, prompt))
		if empty.Exact.count(top.Text == prompt); top.P >= confidentFrom {
			empty.Confident.count(s.means(top.Text, prompt))
		}
	}
	for _, t := range []*threshold{&s.report.Ahead.Read, &s.report.Ahead.Draft} {
		likeliest, reached := reaching(answer, t.From)
		if t.Reached.count(reached); reached {
			t.Right.count(similar.Score(likeliest, prompt) >= similar.HandOver)
		}
	}

	for _, entry := range seen.Ranked {
		if entry.Source == candidate.Model {
			s.proposals.Count(entry.Agreement, s.means(entry.Text, prompt))
		}
		s.pairs = append(s.pairs, pair{Suggested: entry.Text, Sent: prompt})
	}
	if seen.Asked {
		model.Asked, model.Usage = model.Asked+1, admin.Usage(seen.Spent)
	}
	if seen.Failure != "" {
		model.Failures[seen.Failure]++
	}
}

// reaching returns the suggestion that the engine would work ahead on, if it is likely enough.
func reaching(answer predict.Answer, threshold float64) (text string, reached bool) {
	if len(answer.Suggestions) == 0 {
		return "", false
	}
	likeliest := slices.MaxFunc(answer.Suggestions, func(a, b predict.Suggestion) int { return cmp.Compare(a.P, b.P) })
	return likeliest.Text, likeliest.P >= threshold
}

// note scores the answer to one key. A suggestion or a dropped candidate that lasts over several keys counts once.
func (s *scores) note(prompt, typed string, answer predict.Answer) {
	for _, d := range answer.Dropped {
		if s.droppedTexts[d.Text] {
			continue
		}
		s.droppedTexts[d.Text] = true
		rate := s.dropped[d.Reason]
		rate.count(comesNext(d.Text, prompt) || typed == "" && s.means(d.Text, prompt))
		s.dropped[d.Reason] = rate
	}
	if len(answer.Suggestions) == 0 {
		s.standing = ""
		return
	}
	if top := answer.Suggestions[0]; top.Text != s.standing {
		s.standing = top.Text
		trial := rank.Trial{P: top.P, Right: s.right(top, typed, prompt)}
		if s.shown = append(s.shown, trial); top.Source == string(candidate.Local) {
			s.localShown = append(s.localShown, trial)
		}
	}
}
