package local

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/neural"
)

// Lengths of ghost text, in characters.
const (
	ShortestGhost = 3  // a shorter one is not worth reaching for Tab
	PhraseLength  = 12 // from here on it is more than the end of a word
)

// An Option is something that could be shown after typed text.
type Option struct {
	Ghost  string
	Inputs OptionInputs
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

// OptionInputs is what the judge is told about an Option. The parts for other origins than its own are zero.
type OptionInputs struct {
	chance, logOdds, covered            float32 // the next-token network's chance of its start, and that start's share of it
	length, longLength                  float32
	phrase, shortest, tooShort          float32
	fresh, letters, firstWord, unspaced float32
	cut                                 cutInputs
	recalled                            recallInputs
	mention                             mentionInputs
	outlook                             outlookInputs
}

// cutInputs describe an option that is a continuation, cut after one of its steps.
type cutInputs struct {
	firstOdds, firstRival, firstLength, lastChance float32
	nextChance, endsPrompt, steps                  float32
	longerGain, shorterGain, runnerUp              float32
	own, replies, leads, mark                      float32
}

// RoughWorth is a first estimate of the keystrokes that showing o gains, for a fit to start from.
func (o *Option) RoughWorth() float32 {
	return (o.Inputs.chance - 0.45) * o.Inputs.covered * float32(len(o.Ghost))
}

// A Judge says what showing an Option is worth.
type Judge = neural.Net[struct{}, OptionInputs]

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
func (o *Option) Rate(judge *Judge) Rating {
	out := judge.Finish(judge.Start(&struct{}{}), &o.Inputs)
	p := neural.Sigmoid(out[OutTaken])
	return Rating{p, WorthUnit * (p*out[OutGain] + (1-p)*out[OutLoss]), o.claim}
}

// A Bar is what an option has to clear at one eagerness.
type Bar struct {
	Caution float32 // what a wrong suggestion costs beyond what the judge expects, in keystrokes
	Least   float32 // the chance below which even an option with a claim is dropped
}

// Priority orders options. Only those above zero are shown.
func (r Rating) Priority(bar Bar) float32 {
	const aboveAnyWorth, belowAnyWorth = 1000, 0.001
	worth := r.worth - (1-r.P)*bar.Caution
	switch {
	case r.P < bar.Least:
		return 0
	case r.claim == due:
		return aboveAnyWorth + worth
	case r.claim == spare:
		return max(worth, belowAnyWorth*(1+r.P))
	default:
		return worth
	}
}

// Options lists what could be shown after typed, which must not be blank.
func (m *Model) Options(view *View, typed string, outlook candidate.Outlook) []Option {
	typed = strings.TrimLeftFunc(typed, unicode.IsSpace)
	g := m.gathererFor(view)
	g.outlook = outlook
	at := g.cursorAfter(typed)
	list := optionList{at: &at, outlook: outlook, continuations: g.continuations(&at)}
	for _, c := range list.continuations {
		list.addCuts(c)
	}
	list.addRecalled(typed, m.Len())
	list.addMentions(m, view, typed)
	if !strings.ContainsFunc(typed, unicode.IsSpace) {
		list.options = slices.DeleteFunc(list.options, func(o Option) bool { return m.startsForeignCommand(typed+o.Ghost, view) })
	}
	list.addVocabulary(m, view, typed)
	return list.options
}

type optionList struct {
	at            *cursor
	outlook       candidate.Outlook
	continuations []continuation
	options       []Option
	branches      int
}

func logOdds(p float32) float32 { return float32(math.Log(float64((p+0.002)/(1.002-p)))) / 3 }

func characters(text string) float32 { return float32(utf8.RuneCountInString(text)) }

// add takes ghost if its length is allowed, with the inputs that are particular to its origin.
func (l *optionList) add(ghost string, claim claim, in OptionInputs) {
	length := characters(ghost)
	if length < ShortestGhost && claim == onMerit || length == 0 || length > candidate.LongestGhost {
		return
	}
	in.chance, in.covered = l.support(ghost)
	in.logOdds, in.length, in.longLength = logOdds(in.chance), squash(length), length/40
	in.phrase, in.shortest, in.tooShort = when(length >= PhraseLength), when(length == ShortestGhost), when(length < ShortestGhost)
	in.fresh, in.letters, in.firstWord = when(l.at.fresh()), squash(characters(l.at.prefix)), when(len(l.at.tokens) == 0)
	in.unspaced, in.outlook = when(text.Unspaced(text.LastRune(ghost))), outlookOn(l.outlook, ghost)
	l.options = append(l.options, Option{Ghost: ghost, Inputs: in, branch: l.branches, claim: claim})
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
			l.add(c.ghost[:s.end], onMerit, OptionInputs{cut: cutInputs{
				firstOdds: logOdds(first.p), firstRival: first.rival, firstLength: squash(characters(c.ghost[:first.end])), lastChance: s.p,
				nextChance: after.p, endsPrompt: when(after.p > 0 && after.key == edge), steps: squash(float32(i)),
				longerGain: squash(slices.Max(expected[i+1:])), shorterGain: squash(behind), runnerUp: when(l.branches > 0),
				own: squash(s.own), replies: squash(s.replies), leads: squash(min(s.leads, 50)), mark: when(isMark(s.text)),
			}})
		}
		behind = max(behind, expected[i])
	}
	l.branches++
}

// canEndAfter reports whether a word ends between two steps. Where no spaces are written,
// a word ends where the script changes or the next character becomes hard to foresee.
func canEndAfter(s, after step) bool {
	last, next := text.LastRune(s.text), text.FirstRune(after.text)
	foreseen := after.p >= 0.5
	switch {
	case strings.ContainsRune("([{_（「っッ", last):
		return false
	case after.spaced:
		return true
	case !text.Unspaced(last):
		return next != '_' || !foreseen
	case after.p == 0, strings.ContainsRune("ーっゃゅょッャュョァィゥェォん", next):
		return false
	case unicode.Is(unicode.Katakana, next):
		return last != 'ー' && !unicode.Is(unicode.Katakana, last)
	default:
		return !foreseen || !text.Unspaced(next) || unicode.Is(unicode.Hiragana, last) && unicode.Is(unicode.Han, next) ||
			unicode.Is(unicode.Katakana, last)
	}
}
