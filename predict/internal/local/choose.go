package local

import (
	"math"
	"strings"
	"unicode/utf8"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local/neural"
)

// Lengths of ghost text, in characters.
const (
	ShortestGhost = 3  // a shorter one is not worth reaching for Tab
	PhraseLength  = 12 // from here on it is more than the end of a word
)

// An Option is one length of one continuation: something that could be shown.
type Option struct {
	Ghost  string
	Inputs [OptionInputs]float32
	branch int  // which continuation it is cut from
	whole  bool // the prompt is expected to end after it
}

// OptionInputs is how many inputs describe an Option.
const OptionInputs = 24

// The outputs of the network that judges an Option.
const (
	OutTaken = iota // the log odds that it is taken
	OutGain         // if it is, the keystrokes gained over showing nothing yet, in units of WorthUnit
	OutLoss         // the same if it is not, counting what it keeps off the screen
)

// WorthUnit scales keystrokes to the range in which a network learns well.
const WorthUnit = 5

// Worth returns an option's chance of being taken, and the keystrokes it is expected to gain
// when a wrong suggestion costs caution more than it did in the fit.
func Worth(judge neural.Net, inputs []float32, caution float32) (p, worth float32) {
	pass := judge.Start(nil)
	judge.Finish(&pass, inputs)
	p = neural.Sigmoid(pass.Out[OutTaken])
	return p, p*WorthUnit*pass.Out[OutGain] + (1-p)*(WorthUnit*pass.Out[OutLoss]-caution)
}

func logOdds(p float32) float32 { return float32(math.Log(float64((p+0.002)/(1.002-p)))) / 3 }

// Options lists what could be shown after typed, which must not be empty.
func (m *Model) Options(view *View, typed string) []Option {
	g := m.gathererFor(view)
	at := g.cursorAfter(typed)
	var options []Option
	for branch, c := range g.continuations(&at) {
		for i, s := range c.steps {
			ghost := c.ghost[:s.end]
			length := utf8.RuneCountInString(ghost)
			if s.key == edge || s.chance < leastChance || length > candidate.LongestGhost {
				break
			}
			if length >= ShortestGhost && !strings.ContainsAny(s.text, `([{`) {
				whole := i+1 < len(c.steps) && c.steps[i+1].key == edge
				options = append(options, Option{ghost, optionInputs(&at, c, i, branch), branch, whole})
			}
		}
	}
	return options
}

func optionInputs(at *cursor, c continuation, i, branch int) [OptionInputs]float32 {
	first, last := c.steps[0], c.steps[i]
	length := float32(utf8.RuneCountInString(c.ghost[:last.end]))
	var after step
	if i+1 < len(c.steps) {
		after = c.steps[i+1]
	}
	var ahead, behind float32 // the characters expected of the best longer and shorter options
	for j, s := range c.steps {
		expected := s.chance * float32(utf8.RuneCountInString(c.ghost[:s.end]))
		if j > i {
			ahead = max(ahead, expected)
		} else if j < i {
			behind = max(behind, expected)
		}
	}
	return [OptionInputs]float32{
		logOdds(last.chance), last.chance, logOdds(first.p), last.p, first.rival, after.p, when(after.p > 0 && after.key == edge),
		squash(length), length / 40, when(length >= PhraseLength), when(length == ShortestGhost), squash(float32(i)),
		squash(ahead), squash(behind), squash(float32(utf8.RuneCountInString(c.ghost[:first.end]))),
		when(at.fresh()), squash(float32(utf8.RuneCountInString(at.prefix))), when(branch > 0), when(len(at.tokens) == 0),
		squash(last.own), squash(last.replies), squash(min(last.leads, 50)), when(isMark(last.text)), when(unspaced(firstRune(last.text))),
	}
}
