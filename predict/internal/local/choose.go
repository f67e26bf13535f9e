package local

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local/neural"
)

// Lengths of ghost text, in characters.
const (
	ShortestGhost = 3  // a shorter one is not worth reaching for Tab
	PhraseLength  = 12 // from here on it is more than the end of a word
)

// An Option is something that could be shown after typed text.
type Option struct {
	Ghost  string
	Inputs [OptionInputs]float32
	branch int // options that are cuts of one text share a branch, and only the best of them is shown
	claim  claim
}

// A claim overrules the judge, for completions that people expect even where they seldom pay.
type claim int

const (
	onMerit claim = iota
	spare         // shown after whatever is worth showing
	due           // shown first
)

// Where each block of an Option's inputs starts. Those of another origin are zero.
const (
	InChance     = 0 // the chance that the next-token network gives its start
	InCovered    = 2 // the share of it that that start covers
	stepsBlock   = 12
	recallBlock  = stepsBlock + 14
	mentionBlock = recallBlock + 6
	OptionInputs = mentionBlock + 6
)

// The outputs of the network that judges an Option.
const (
	OutTaken = iota // the log odds that it is taken
	OutGain         // if it is, the keystrokes gained over showing nothing yet, in units of WorthUnit
	OutLoss         // the same if it is not, counting what it keeps off the screen
)

// WorthUnit scales keystrokes to the range in which a network learns well.
const WorthUnit = 5

// A Rating is what the judge makes of an Option.
type Rating struct {
	P     float32 // the chance that it is taken
	worth float32 // the keystrokes it is expected to gain
	claim claim
}

// Rate asks judge about o.
func (o *Option) Rate(judge neural.Net) Rating {
	pass := judge.Start(nil)
	judge.Finish(&pass, o.Inputs[:])
	p := neural.Sigmoid(pass.Out[OutTaken])
	return Rating{p, WorthUnit * (p*pass.Out[OutGain] + (1-p)*pass.Out[OutLoss]), o.claim}
}

// Priority orders options when a wrong suggestion costs caution keystrokes more than the judge assumes.
// Only those above zero are shown.
func (r Rating) Priority(caution float32) float32 {
	const aboveAnyWorth, belowAnyWorth = 1000, 0.001
	worth := r.worth - (1-r.P)*caution
	switch r.claim {
	case due:
		return aboveAnyWorth + worth
	case spare:
		return max(worth, belowAnyWorth*(1+r.P))
	default:
		return worth
	}
}

// Options lists what could be shown after typed, which must not be blank.
func (m *Model) Options(view *View, typed string) []Option {
	typed = strings.TrimLeftFunc(typed, unicode.IsSpace)
	g := m.gathererFor(view)
	at := g.cursorAfter(typed)
	list := optionList{at: &at, continuations: g.continuations(&at)}
	for _, c := range list.continuations {
		list.addCuts(c)
	}
	list.addRecalled(typed, m.Len())
	list.addMentions(m, view, typed)
	if strings.ContainsFunc(typed, unicode.IsSpace) {
		return list.options
	}
	return slices.DeleteFunc(list.options, func(o Option) bool { return m.startsForeignCommand(typed+o.Ghost, view) })
}

type optionList struct {
	at            *cursor
	continuations []continuation
	options       []Option
	branches      int
}

func logOdds(p float32) float32 { return float32(math.Log(float64((p+0.002)/(1.002-p)))) / 3 }

func characters(text string) float32 { return float32(utf8.RuneCountInString(text)) }

// add takes ghost if its length is allowed, with the inputs that are particular to its origin.
func (l *optionList) add(ghost string, claim claim, block int, inputs ...float32) {
	length := characters(ghost)
	if length < ShortestGhost && claim == onMerit || length == 0 || length > candidate.LongestGhost {
		return
	}
	chance, covered := l.support(ghost)
	o := Option{Ghost: ghost, branch: l.branches, claim: claim, Inputs: [OptionInputs]float32{
		chance, logOdds(chance), covered, squash(length), length / 40, when(length >= PhraseLength),
		when(length == ShortestGhost), when(length < ShortestGhost),
		when(l.at.fresh()), squash(characters(l.at.prefix)), when(len(l.at.tokens) == 0), when(unspaced(lastRune(ghost))),
	}}
	copy(o.Inputs[block:], inputs)
	l.options = append(l.options, o)
}

// support returns the chance of the longest start of ghost that a continuation holds, and its share of ghost.
func (l *optionList) support(ghost string) (chance, covered float32) {
	end := 0
	for _, c := range l.continuations {
		for _, s := range c.steps {
			if s.end > end && strings.HasPrefix(ghost, c.ghost[:s.end]) {
				end, chance = s.end, s.chance
			}
		}
	}
	return chance, float32(end) / float32(len(ghost))
}

// addCuts offers c at every length that ends a word.
func (l *optionList) addCuts(c continuation) {
	expected := make([]float32, len(c.steps)+1) // characters gained by stopping after each step
	for i, s := range c.steps {
		expected[i] = s.chance * characters(c.ghost[:s.end])
	}
	first, behind := c.steps[0], float32(0)
	for i, s := range c.steps {
		if s.key == edge || s.chance < leastChance {
			break
		}
		var after step
		if i+1 < len(c.steps) {
			after = c.steps[i+1]
		}
		if canEndAfter(s, after) {
			l.add(c.ghost[:s.end], onMerit, stepsBlock,
				logOdds(first.p), s.p, first.rival, after.p, when(after.p > 0 && after.key == edge), squash(float32(i)),
				squash(slices.Max(expected[i+1:])), squash(behind), squash(characters(c.ghost[:first.end])), when(l.branches > 0),
				squash(s.own), squash(s.replies), squash(min(s.leads, 50)), when(isMark(s.text)),
			)
		}
		behind = max(behind, expected[i])
	}
	l.branches++
}

// canEndAfter reports whether a word ends between two steps. Where no spaces are written,
// a word ends where the script changes or the next character becomes hard to foresee.
func canEndAfter(s, after step) bool {
	last, next := lastRune(s.text), firstRune(after.text)
	foreseen := after.p >= 0.5
	switch {
	case strings.ContainsRune("([{_（「っッ", last):
		return false
	case after.spaced:
		return true
	case !unspaced(last):
		return next != '_' || !foreseen
	case after.p == 0, strings.ContainsRune("ーっゃゅょッャュョァィゥェォん", next):
		return false
	case unicode.Is(unicode.Katakana, next):
		return last != 'ー' && !unicode.Is(unicode.Katakana, last)
	default:
		return !foreseen || !unspaced(next) || unicode.Is(unicode.Hiragana, last) && unicode.Is(unicode.Han, next) ||
			unicode.Is(unicode.Katakana, last)
	}
}
