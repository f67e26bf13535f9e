package local

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	flat "predict-lsp/predict/internal/local/neural"
	"predict-lsp/predict/internal/neural"
)

// Fitted is everything that the fit command works out from many people's conversations.
type Fitted struct {
	Prior *Prior `json:"-"`

	Alone, Helped Chooser // without the typing model's outlook, and with it

	Guess      []flat.Net `json:",omitempty"` // ranks whole prompts for the empty box
	LeastGuess float32    `json:",omitempty"` // at normal eagerness, the chance from which a guess is shown
}

// A Chooser decides what to show while the person types.
type Chooser struct {
	Next  neural.Net[PlaceInputs, TokenInputs] // ranks the next token
	Judge Judge
	Bars  [Eager + 1]Bar // by eagerness
}

var (
	//go:embed shipped/prior.tsv
	shippedPrior string
	//go:embed shipped/weights.json
	shippedWeights []byte
	//go:embed shipped/choosers.json
	shippedChoosers []byte
)

var shipped = sync.OnceValue(func() *Fitted {
	var f Fitted
	runs, wholes, err := ParseRuns(shippedPrior)
	if err == nil {
		err = errors.Join(json.Unmarshal(shippedWeights, &f), json.Unmarshal(shippedChoosers, &f))
	}
	if err != nil {
		panic(fmt.Sprintf("the model built into this program is damaged: %v", err))
	}
	f.Prior = NewPrior(runs, wholes)
	return &f
})

// Warm decodes what was shipped, so that the first prediction need not. It may be called from any goroutine.
func Warm() {
	shipped()
	stockWords()
}

const (
	runRow    = "run"
	wholeRow  = "whole"
	runFormat = "%s\t%.4g\t%d\t%.3g\t%q\n"
)

// FormatRuns writes the rows of prior.tsv: kind, weight, repositories, uses in replies, quoted text.
func FormatRuns(runs, wholes []Run) string {
	var out strings.Builder
	for _, r := range wholes {
		fmt.Fprintf(&out, runFormat, wholeRow, r.Weight, r.Repositories, r.InReplies, r.Text)
	}
	for _, r := range runs {
		fmt.Fprintf(&out, runFormat, runRow, r.Weight, r.Repositories, r.InReplies, r.Text)
	}
	return out.String()
}

// ParseRuns reads what FormatRuns wrote.
func ParseRuns(text string) (runs, wholes []Run, err error) {
	for line := range strings.Lines(text) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 5 {
			return nil, nil, fmt.Errorf("row %q does not have 5 fields", line)
		}
		weight, weightErr := strconv.ParseFloat(fields[1], 32)
		repositories, countErr := strconv.Atoi(fields[2])
		inReplies, repliesErr := strconv.ParseFloat(fields[3], 32)
		words, textErr := strconv.Unquote(fields[4])
		if err := errors.Join(weightErr, countErr, repliesErr, textErr); err != nil {
			return nil, nil, fmt.Errorf("row %q: %w", line, err)
		}
		if r := (Run{words, float32(weight), repositories, float32(inReplies)}); fields[0] == wholeRow {
			wholes = append(wholes, r)
		} else {
			runs = append(runs, r)
		}
	}
	return runs, wholes, nil
}
