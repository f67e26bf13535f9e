package local

import (
	"math"
	"slices"
	"strings"

	"predict-lsp/context/text"
)

// A Run is up to three tokens that people in several repositories used, with how much.
type Run struct {
	Text         string  // as most often written; a line break stands for the start or end of a line
	Weight       float32 // uses, damped so that no one person dominates
	Repositories int
	InReplies    float32 // for one token, its uses in a million tokens of replies
}

// A Prior is what people in general write, which is all there is to go on the first day.
type Prior struct {
	runs     []priorRun // commonest first
	tokens   []token    // that they end in
	byRun    table      // by the hash of a run's keys, last first
	byPrefix table      // to a place in shelves
	shelves  [][wordsByPrefix]int32
	total    float32
}

// A priorRun holds no pointer, so the garbage collector passes over them all.
type priorRun struct {
	weight, inReplies float32
	repositories      uint16
	initial           byte  // of its last token, for a quick look through the long lists that follow "the" or "to"
	last              int32 // in tokens
	longer, rival     int32 // its commonest run of one more token, and the next commonest beside itself; 0 for none
}

const wordsByPrefix = 6

func runKey(keys ...key) key {
	hash := key(hashStart)
	for _, k := range slices.Backward(keys) {
		hash = mix(hash, k)
	}
	return hash
}

// NewPrior indexes runs.
func NewPrior(runs []Run) *Prior {
	p := &Prior{runs: make([]priorRun, 1+len(runs))} // so that no run has the index 0
	commonest := make([]uint64, len(runs))           // a weight's bits above a place, since plain numbers sort fastest
	for i, run := range runs {
		commonest[i] = uint64(^math.Float32bits(run.Weight))<<32 | uint64(i)
	}
	slices.Sort(commonest)
	parents, tokens := make([]key, len(p.runs)), make(map[token]int32, len(runs)/4)
	p.byRun.grow(len(runs))
	var keys []key
	for i, at := range commonest {
		run, index := runs[uint32(at)], int32(i+1)
		var last token
		keys = keys[:0]
		eachToken(run.Text, func(t token, _ int) { keys, last = append(keys, t.key), t })
		known, ok := tokens[last]
		if !ok {
			known = int32(len(p.tokens))
			tokens[last], p.tokens = known, append(p.tokens, last)
		}
		p.runs[index] = priorRun{weight: run.Weight, repositories: uint16(run.Repositories), initial: byte(text.FirstRune(last.text)), inReplies: run.InReplies, last: known}
		p.byRun.put(runKey(keys...), index)
		if len(keys) > 1 {
			parents[index] = runKey(keys[:len(keys)-1]...)
			continue
		}
		p.total += run.Weight
		p.shelve(last.text, index)
	}
	for index, parent := range slices.Backward(parents) {
		if shorter, ok := p.byRun.find(parent); ok {
			p.runs[index].rival, p.runs[shorter].longer = p.runs[shorter].longer, int32(index)
		}
	}
	return p
}

func (p *Prior) shelve(word string, run int32) {
	if !isWord(word) {
		return
	}
	hash := key(hashStart)
	for _, r := range word {
		hash = (hash ^ key(text.Lower(r))) * hashPrime
		if at, known := p.byPrefix.find(hash); !known {
			p.byPrefix.put(hash, int32(len(p.shelves)))
			p.shelves = append(p.shelves, [wordsByPrefix]int32{run})
		} else if free := slices.Index(p.shelves[at][:], 0); free >= 0 {
			p.shelves[at][free] = run
		}
	}
}

// starting returns the commonest runs of one word that start with prefix.
func (p *Prior) starting(prefix string) (shelf []int32) {
	if at, ok := p.byPrefix.find(keyOf(prefix)); ok {
		shelf = p.shelves[at][:]
	}
	if free := slices.Index(shelf, 0); free >= 0 {
		return shelf[:free]
	}
	return shelf
}

func (p *Prior) last(run int32) token { return p.tokens[p.runs[run].last] }

var unknownRun priorRun

// run never returns nil: a run that is not known has no weight.
func (p *Prior) run(keys ...key) *priorRun {
	if index, ok := p.byRun.find(runKey(keys...)); ok {
		return &p.runs[index]
	}
	return &unknownRun
}

// Tokens splits text the way the model does, for counting runs.
// A token has a leading space if one came before it, and a line break is "\n".
func Tokens(text string) []string {
	var tokens []string
	eachToken(text, func(t token, _ int) {
		switch {
		case t.key == edge || len(t.text) > longestToken:
			tokens = append(tokens, "\n")
		case t.spaced:
			tokens = append(tokens, " "+t.text)
		default:
			tokens = append(tokens, t.text)
		}
	})
	return tokens
}

// Fold gives the same text for runs or prompts that differ only in letter case.
func Fold(written string) string { return strings.Map(text.Lower, written) }
