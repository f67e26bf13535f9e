package replay

import (
	"iter"
	"slices"
	"strings"

	"predict-lsp/predict/internal/candidate"
)

// shellHistory is the first baseline: the newest earlier prompt that goes on from what is typed, as in fish.
type shellHistory []string

func (h shellHistory) ghost(typed string) string {
	for _, prompt := range slices.Backward(h) {
		if typed != "" && len(prompt) > len(typed) && strings.HasPrefix(prompt, typed) {
			return prompt[len(typed):]
		}
	}
	return ""
}

// The second baseline is an interpolated character model of the person's prompts and the conversation's replies.
const (
	boundary   = rune(0) // before and after each text
	replyShare = 0.3     // what a character of a reply counts for
	holdBack   = 3.0     // the count that each context leaves to the shorter ones
	sureFrom   = 0.46    // makes it right about half the time
)

var contextLengths = [...]int{1, 2, 3, 4, 5, 6, 8, 11, 15, 22}

// ngrams counts the characters that followed each context. The zero value is empty.
type ngrams struct {
	first     map[uint64]int32 // a context's place in followers
	followers []follower       // linked lists, in one slice so that millions of them hold no pointer
}

type follower struct {
	character   rune
	count, next int32 // next is 0 at the end of a list
}

// contextsOf yields a hash of each of text's endings, shortest first.
func contextsOf(text []rune) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var hash uint64
		wanted := contextLengths[:]
		for length := 1; length <= len(text) && len(wanted) > 0; length++ {
			hash = (hash ^ hash>>29 + uint64(text[len(text)-length]) + 1) * 0x9e3779b97f4a7c15
			if length < wanted[0] && length < len(text) {
				continue
			}
			if wanted = wanted[1:]; !yield(hash) {
				return
			}
		}
	}
}

func (n *ngrams) learn(text string) {
	if n.first == nil {
		n.first, n.followers = map[uint64]int32{}, make([]follower, 1)
	}
	characters := append(append([]rune{boundary}, []rune(text)...), boundary)
	for end := 1; end < len(characters); end++ {
		for context := range contextsOf(characters[:end]) {
			n.count(context, characters[end])
		}
	}
}

func (n *ngrams) count(context uint64, character rune) {
	var last int32
	for at := n.first[context]; at != 0; last, at = at, n.followers[at].next {
		if n.followers[at].character == character {
			n.followers[at].count++
			return
		}
	}
	if added := int32(len(n.followers)); last == 0 {
		n.first[context] = added
	} else {
		n.followers[last].next = added
	}
	n.followers = append(n.followers, follower{character: character, count: 1})
}

type chance struct {
	character rune
	weight    float64
}

// appendAfter appends what followed context, with each count multiplied by weight.
func (n *ngrams) appendAfter(chances []chance, context uint64, weight float64) []chance {
	for at := n.first[context]; at != 0; at = n.followers[at].next {
		chances = append(chances, chance{n.followers[at].character, weight * float64(n.followers[at].count)})
	}
	return chances
}

func likeliestAfter(prompts, replies *ngrams, text []rune) (best chance) {
	var mixed, seen []chance
	for context := range contextsOf(text) {
		seen = replies.appendAfter(prompts.appendAfter(seen[:0], context, 1), context, replyShare)
		total := holdBack
		for _, c := range seen {
			total += c.weight
		}
		for i := range mixed {
			mixed[i].weight *= holdBack / total
		}
		for _, c := range seen {
			at := slices.IndexFunc(mixed, func(other chance) bool { return other.character == c.character })
			if at < 0 {
				at, mixed = len(mixed), append(mixed, chance{character: c.character})
			}
			mixed[at].weight += c.weight / total
		}
	}
	for _, c := range mixed {
		if c.weight > best.weight {
			best = c
		}
	}
	return best
}

// ngramGhost follows the likeliest characters, and stops at the end of the word where the expected saving is greatest.
func ngramGhost(prompts, replies *ngrams, typed string) (ghost string) {
	text := append([]rune{boundary}, []rune(typed)...)
	from, mostSaved := len(text), 0.0
	for p, length := 1.0, 0; p >= sureFrom && length < candidate.LongestTyped; length++ {
		next := likeliestAfter(prompts, replies, text)
		if saved := p * float64(length-1); length >= worthATab && saved > mostSaved && !partOfWord(next.character) {
			ghost, mostSaved = string(text[from:]), saved
		}
		if next.character == boundary {
			break
		}
		text, p = append(text, next.character), p*next.weight
	}
	return ghost
}
