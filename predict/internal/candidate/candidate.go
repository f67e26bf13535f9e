// Package candidate holds the value types that the engine's parts share.
package candidate

import (
	"time"

	"predict-lsp/predict/internal/cue"
)

// A Source names the predictor that made a candidate.
type Source string

// The two predictors.
const (
	Local Source = "local"
	Model Source = "model"
)

// Limits on a prompt, in characters.
const (
	LongestGhost = 160 // the untyped part of a suggestion
	LongestTyped = 500 // a longer prompt was pasted, so it is not memorised
)

// A Candidate is a possible next prompt, or the next stretch of one.
type Candidate struct {
	Text   string  // from the prompt's first character, so it includes what is typed
	P      float64 // the probability that it is taken
	Source Source
}

// Dropped is a candidate that a guard kept off the screen.
type Dropped struct {
	Text   string
	Reason string
}

// A Prompt is something the person sent, with what is needed to learn from it again after a restart.
type Prompt struct {
	Text         string
	Previous     string // the prompt before it in its conversation; empty for the first, or after a paste
	Cue          string // the local model's short description of the reply it answered
	Project      string // the project's root folder; empty when there is none
	Host         string
	Conversation string
	Time         time.Time
}

// An Outcome says what became of a suggestion once the prompt was sent.
type Outcome string

// The four outcomes.
const (
	Accepted      Outcome = "accepted"       // sent exactly as suggested
	Edited        Outcome = "edited"         // sent with the same meaning in other words, or with more added
	ChangedCourse Outcome = "changed-course" // taken into the prompt, but something else was sent
	Ignored       Outcome = "ignored"
)

// A Result records one outcome, for statistics and calibration. It holds no text.
type Result struct {
	Time      time.Time
	Project   string
	Outcome   Outcome
	Source    Source
	P         float64 // before any personal calibration
	Empty     bool    // shown before the first key
	Agreement int     // for a model's candidate, the samples that agreed on it
	Samples   int
	Saved     int // keystrokes
}

// A Digest sums up one exchange, extracted without a model.
type Digest struct {
	Prompt string
	Goal   string
	Result string
	Gaps   []string // what is still open
}

// Usage counts what was spent on a language model.
type Usage struct {
	Requests     int
	InputTokens  int
	CachedTokens int // the part of InputTokens that the provider served from its cache
	OutputTokens int
	Cost         float64 // US dollars, at the prices in the settings
}

// Plus returns the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Requests:     u.Requests + other.Requests,
		InputTokens:  u.InputTokens + other.InputTokens,
		CachedTokens: u.CachedTokens + other.CachedTokens,
		OutputTokens: u.OutputTokens + other.OutputTokens,
		Cost:         u.Cost + other.Cost,
	}
}

// A Past is one of the person's earlier prompts that may be offered here.
type Past struct {
	Text     string
	Cue      cue.Cue
	Times    int  // how often it has been sent in all
	Here     bool // in this conversation
	Foreign  bool // it calls a command of another chat tool
	Followed Precedent
}

// A Precedent says how the prompt before a Past compares with the last one sent.
type Precedent struct{ Same, OpensAlike bool }
