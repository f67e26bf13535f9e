package local

import (
	"cmp"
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
	byRun    table      // by the hash of a run's keys, last first
	byPrefix map[key][]int32
	total    float32
}

type priorRun struct {
	token                           // its last
	weight, repositories, inReplies float32
	longer, rival                   int32 // its commonest run of one more token, and the next commonest beside itself; 0 for none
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
	p := &Prior{runs: make([]priorRun, 1+len(runs)), byPrefix: map[key][]int32{}} // so that no run has the index 0
	commonest := make([]int, len(runs))
	for i := range commonest {
		commonest[i] = i
	}
	slices.SortFunc(commonest, func(a, b int) int { return cmp.Or(cmp.Compare(runs[b].Weight, runs[a].Weight), a-b) })
	parents := make([]key, len(p.runs))
	var keys []key
	for i, at := range commonest {
		run, index := runs[at], int32(i+1)
		entry := &p.runs[index]
		*entry = priorRun{weight: run.Weight, repositories: float32(run.Repositories), inReplies: run.InReplies}
		keys = keys[:0]
		eachToken(run.Text, func(t token, _ int) { keys, entry.token = append(keys, t.key), t })
		p.byRun.put(runKey(keys...), index)
		if len(keys) > 1 {
			parents[index] = runKey(keys[:len(keys)-1]...)
			continue
		}
		p.total += run.Weight
		p.file(index)
	}
	for index, parent := range slices.Backward(parents) {
		if shorter, ok := p.byRun.find(parent); ok {
			p.runs[index].rival, p.runs[shorter].longer = p.runs[shorter].longer, int32(index)
		}
	}
	return p
}

func (p *Prior) file(index int32) {
	word := &p.runs[index]
	if !isWord(word.text) {
		return
	}
	hash := key(hashStart)
	for _, r := range word.text {
		if hash = (hash ^ key(text.Lower(r))) * hashPrime; len(p.byPrefix[hash]) < wordsByPrefix {
			p.byPrefix[hash] = append(p.byPrefix[hash], index)
		}
	}
}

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
