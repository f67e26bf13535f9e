package replay

import (
	"maps"
	"math"
	"slices"
	"time"

	"predict-lsp/predict/admin"
	"predict-lsp/predict/internal/rank"
)

// A Rate is a count out of a total.
type Rate struct {
	Count int     `json:"count"`
	Of    int     `json:"of"`
	Share float64 `json:"share"` // 0 when the total is
}

func (r *Rate) add(count, of int) {
	r.Count, r.Of = r.Count+count, r.Of+of
	r.Share = float64(r.Count) / float64(max(r.Of, 1))
}

func (r *Rate) count(hit bool) {
	if r.add(0, 1); hit {
		r.add(1, 0)
	}
}

// A Report is a replay's scores. Its JSON is that of eval --json.
type Report struct {
	scope
	Grounding  bool    `json:"grounding"`
	Cut        float64 `json:"cut"`
	Keystrokes struct {
		Engine  Keystrokes `json:"engine"`
		Unaided Keystrokes `json:"unaided,omitzero"` // with neither model, if the engine had the typing model
		Shell   Keystrokes `json:"shell"`
		Ngram   Keystrokes `json:"ngram"`
	} `json:"keystrokes"`
	EmptyPrompt emptyPrompt `json:"emptyPrompt"`
	Calibration calibration `json:"calibration"`
	Ahead       thresholds  `json:"ahead"`
	Guards      []guard     `json:"guards"`
	Latency     struct {
		Key         latency `json:"key"`
		EmptyPrompt latency `json:"emptyPrompt"`
	} `json:"latency"`
	Model     modelUse   `json:"model"`
	ReadAhead *readAhead `json:"readAhead,omitempty"`
	Fit       *fit       `json:"fit,omitempty"` // set by SaveFit

	scores *scores
}

// scope counts what was scored and what was not.
type scope struct {
	Prompts       int `json:"prompts"`
	Conversations int `json:"conversations"`
	Earlier       int `json:"earlier"` // prompts before the newest Options.Last
	Pasted        int `json:"pasted"`
	Copies        int `json:"copies"`
	Private       int `json:"private"` // conversations
}

type emptyPrompt struct {
	Coverage  Rate `json:"coverage"`
	Right     Rate `json:"right"`     // of those shown
	Exact     Rate `json:"exact"`     // of those shown
	Confident Rate `json:"confident"` // right, of those shown with p >= 0.7
	HitAt1    Rate `json:"hitAt1"`    // of all prompts, whether or not a guess was shown
	HitAt3    Rate `json:"hitAt3"`
	HitAt5    Rate `json:"hitAt5"`
}

type calibration struct {
	Error     float64 `json:"error"`     // the mean gap between p and the hit rate, over the bins by their size
	Confident Rate    `json:"confident"` // right, of all suggestions with p >= 0.7
	Bins      []bin   `json:"bins"`      // those that hold a suggestion
}

type bin struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	MeanP float64 `json:"meanP"`
	Right Rate    `json:"right"`
}

type thresholds struct {
	Read  threshold `json:"read"`
	Draft threshold `json:"draft"`
}

type threshold struct {
	From    float64 `json:"from"`
	Reached Rate    `json:"reached"`
	Right   Rate    `json:"right"` // close enough to the prompt for a hand-over
}

type guard struct {
	Reason string `json:"reason"`
	Right  Rate   `json:"right"` // of the candidates that it dropped
}

type latency struct {
	P50 float64 `json:"p50Ms"`
	P99 float64 `json:"p99Ms"`
}

type modelUse struct {
	Name     string         `json:"name,omitempty"`
	Asked    int            `json:"asked"`              // turns
	Failures map[string]int `json:"failures,omitempty"` // turns, by message
	admin.Usage
}

// finish adds to the report what is known only once every prompt has been scored.
func (s *scores) finish() *Report {
	report := s.report
	report.Calibration, report.Guards, report.scores = calibrationOf(s.shown), []guard{}, s
	report.Latency.Key, report.Latency.EmptyPrompt = latencyOf(s.keyWaits), latencyOf(s.openingWaits)
	for _, reason := range slices.Sorted(maps.Keys(s.dropped)) {
		report.Guards = append(report.Guards, guard{reason, s.dropped[reason]})
	}
	slices.SortStableFunc(report.Guards, func(a, b guard) int { return b.Right.Count - a.Right.Count })
	return report
}

func calibrationOf(trials []rank.Trial) calibration {
	var bins [10]bin
	c := calibration{Bins: []bin{}}
	for _, trial := range trials {
		b := &bins[min(int(trial.P*float64(len(bins))), len(bins)-1)]
		b.MeanP += trial.P
		if b.Right.count(trial.Right); trial.P >= confidentFrom {
			c.Confident.count(trial.Right)
		}
	}
	for i, b := range bins {
		if n := float64(b.Right.Of); n > 0 {
			b.From, b.To, b.MeanP = float64(i)/float64(len(bins)), float64(i+1)/float64(len(bins)), b.MeanP/n
			c.Error += math.Abs(b.MeanP-b.Right.Share) * n / float64(len(trials))
			c.Bins = append(c.Bins, b)
		}
	}
	return c
}

func latencyOf(waits []time.Duration) latency {
	if len(waits) == 0 {
		return latency{}
	}
	slices.Sort(waits)
	at := func(percent int) float64 { return float64(waits[len(waits)*percent/100].Microseconds()) / 1000 }
	return latency{at(50), at(99)}
}
