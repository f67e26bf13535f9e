package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/similar"
	"predict-lsp/predict/internal/store"
)

const (
	pairsToLabel = 60
	// Cuts are in hundredths. Prompts that contradict each other score up to 0.3, so no cut goes that low.
	lowestCut, highestCut = 31, 100
)

// A pair is a guess and the prompt that was sent. It leaves out the score, which would sway the person who labels it.
type pair struct {
	Same      *bool  `json:"same"`
	Suggested string `json:"suggested"`
	Sent      string `json:"sent"`
}

func (p pair) score() float64 { return similar.Score(p.Suggested, p.Sent) }

func (p pair) matchesAt(cut float64) bool {
	return similar.Outcome(p.Suggested, p.Sent, false, cut) != candidate.Ignored
}

// Pairs returns guesses and the prompts that were sent, for the person to label. They are spread evenly over the scores.
func (r *Report) Pairs() []any {
	const bands, unrelatedBelow = 10, 0.1
	var byBand [bands][]pair
	seen := map[pair]bool{}
	for _, p := range slices.Backward(r.scores.pairs) {
		// A pair that matches at every cut says nothing about where the cut belongs.
		if score := p.score(); score >= unrelatedBelow && !p.matchesAt(1) && !seen[p] {
			band := min(int(score*bands), bands-1)
			seen[p], byBand[band] = true, append(byBand[band], p)
		}
	}
	var chosen []any
	for round := 0; len(chosen) < min(pairsToLabel, len(seen)); round++ {
		for _, band := range byBand {
			if round < len(band) && len(chosen) < pairsToLabel {
				chosen = append(chosen, pair{Suggested: privacy.Masked(band[round].Suggested), Sent: privacy.Masked(band[round].Sent)})
			}
		}
	}
	return chosen
}

// A Cut is the similarity from which two prompts mean the same to this person.
type Cut struct {
	Value   float64 `json:"cut"`
	Agrees  Rate    `json:"agrees"`        // with their labels
	Default Rate    `json:"defaultAgrees"` // how well the default cut does
}

// SaveCut saves the cut that agrees with most of the labelled pairs. Among equals it takes the nearest to the default.
func SaveCut(ctx context.Context, config settings.Settings, labels io.Reader) (Cut, error) {
	pairs, err := readLabels(labels)
	if err != nil {
		return Cut{}, err
	}
	agreement := func(cut float64) (rate Rate) {
		for _, p := range pairs {
			rate.count(p.matchesAt(cut) == *p.Same)
		}
		return rate
	}
	best := Cut{similar.Cut, agreement(similar.Cut), agreement(similar.Cut)}
	for hundredths := lowestCut; hundredths <= highestCut; hundredths++ {
		cut := float64(hundredths) / 100
		agrees := agreement(cut)
		if cmp.Or(agrees.Count-best.Agrees.Count, cmp.Compare(math.Abs(best.Value-similar.Cut), math.Abs(cut-similar.Cut))) > 0 {
			best.Value, best.Agrees = cut, agrees
		}
	}
	return best, changeFit(ctx, config, func(saved *store.Fit) { saved.Cut = best.Value })
}

func readLabels(r io.Reader) ([]pair, error) {
	var pairs []pair
	counts := map[bool]int{}
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	for number := 1; ; number++ {
		var p pair
		err := decoder.Decode(&p)
		if errors.Is(err, io.EOF) {
			break
		} else if err == nil && (p.Suggested == "" || p.Sent == "") {
			err = errors.New("a text is missing")
		}
		if err != nil {
			return nil, fmt.Errorf(`pair %d is not like {"same":true,"suggested":"...","sent":"..."}: %w`, number, err)
		}
		if p.Same != nil {
			pairs = append(pairs, p)
			counts[*p.Same]++
		}
	}
	if counts[true] == 0 || counts[false] == 0 {
		return nil, fmt.Errorf(`a cut needs pairs of both kinds, but "same" is true in %d and false in %d`, counts[true], counts[false])
	}
	return pairs, nil
}
