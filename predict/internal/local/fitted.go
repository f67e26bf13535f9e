package local

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"predict-lsp/predict/internal/neural"
)

// Fitted is everything that the fit command works out from many people's conversations.
type Fitted struct {
	Prior *Prior `json:"-"`

	Alone, Helped Chooser // without the typing model's outlook, and with it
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
	//go:embed shipped/choosers.json
	shippedChoosers []byte
)

var shipped = sync.OnceValue(func() *Fitted {
	var f Fitted
	runs, err := ParseRuns(shippedPrior)
	if err == nil {
		err = json.Unmarshal(shippedChoosers, &f)
	}
	if err != nil {
		panic(fmt.Sprintf("the model built into this program is damaged: %v", err))
	}
	f.Prior = NewPrior(runs)
	return &f
})

// Warm decodes what was shipped, so that the first prediction need not. It may be called from any goroutine.
func Warm() {
	shipped()
	stockWords()
}

// FormatRuns writes the rows of prior.tsv: weight, repositories, uses in replies, quoted text.
func FormatRuns(runs []Run) string {
	var out strings.Builder
	for _, r := range runs {
		fmt.Fprintf(&out, "%.4g\t%d\t%.3g\t%q\n", r.Weight, r.Repositories, r.InReplies, r.Text)
	}
	return out.String()
}

// ParseRuns reads what FormatRuns wrote.
func ParseRuns(text string) (runs []Run, err error) {
	runs = make([]Run, 0, strings.Count(text, "\n"))
	var fields []string
	for line := range strings.Lines(text) {
		fields = slices.AppendSeq(fields[:0], strings.SplitSeq(strings.TrimSpace(line), "\t"))
		if len(fields) != 4 {
			return nil, fmt.Errorf("row %q does not have 4 fields", line)
		}
		weight, weightErr := strconv.ParseFloat(fields[0], 32)
		repositories, countErr := strconv.Atoi(fields[1])
		inReplies, repliesErr := strconv.ParseFloat(fields[2], 32)
		words, textErr := strconv.Unquote(fields[3])
		if err := errors.Join(weightErr, countErr, repliesErr, textErr); err != nil {
			return nil, fmt.Errorf("row %q: %w", line, err)
		}
		runs = append(runs, Run{words, float32(weight), repositories, float32(inReplies)})
	}
	return runs, nil
}
