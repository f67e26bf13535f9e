package local

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"predict-lsp/predict/internal/local/neural"
)

// Fitted is everything that the fit command works out from many people's conversations.
type Fitted struct {
	Prior *Prior `json:"-"`

	Next  neural.Net   // ranks the next token
	Judge neural.Net   // says what showing an Option is worth
	Guess []neural.Net // ranks whole prompts for the empty box

	Caution    float32 // at normal eagerness, what a wrong suggestion costs beyond what Judge expects, in keystrokes
	LeastGuess float32 // at normal eagerness, the chance from which a guess is shown
}

var (
	//go:embed shipped/prior.tsv
	shippedPrior string
	//go:embed shipped/weights.json
	shippedWeights []byte
)

var shipped = sync.OnceValue(func() *Fitted {
	var f Fitted
	runs, wholes, err := ParseRuns(shippedPrior)
	if err == nil {
		err = json.Unmarshal(shippedWeights, &f)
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
