package local

import (
	"predict-lsp/context/text"
)

// A stream holds texts as one run of tokens, and finds the latest places where a context occurred.
// Like a compressor's match finder, it links each place to the previous one with the same hashed context.
type stream struct {
	keys   []key     // apart from places, since matching reads only these
	places [][]place // in pages, so that growing neither copies them nor leaves room unused
	heads  []int32   // by hashed context, the latest place
}

// A place is packed, as places are most of the model's memory.
type place struct {
	earlier [chainCount]link
	text    link // which of the owner's texts
	offset  uint16
	shape   uint8 // its size, doubled, and 1 more if a space comes before it
}

// token returns the one at a place, which is in written.
func (s *stream) token(at int, written string) token {
	p := s.place(at)
	return token{written[p.offset:][:p.shape/2], s.keys[at], p.shape%2 == 1}
}

// A link is an index in 24 bits, which the limits on a history and a reading stay within.
type link [3]byte

func linkTo(at int32) link { return link{byte(at), byte(at >> 8), byte(at >> 16)} }

func (l link) at() int { return int(l[0]) | int(l[1])<<8 | int(l[2])<<16 }

// The chains, by what their places share: the tokens before them, and for some their own first letter.
const (
	afterFour = iota
	afterTwo
	afterOne
	afterTwoWithInitial
	afterOneWithInitial
	chainCount
)

const (
	contextSize  = 4
	longestToken = 60 // bytes; anything longer is data, not a word
)

func newStream(slots int) stream {
	return stream{keys: make([]key, contextSize), places: [][]place{make([]place, contextSize)}, heads: make([]int32, slots)}
}

const pageSize = 1 << 10

func (s *stream) place(at int) *place { return &s.places[at/pageSize][at%pageSize] }

func (s *stream) append(k key, p place) {
	if len(s.keys)%pageSize == 0 {
		s.places = append(s.places, make([]place, 0, pageSize))
	}
	page := &s.places[len(s.places)-1]
	s.keys, *page = append(s.keys, k), append(*page, p)
}

// slots hashes a context of at least contextSize keys for every chain.
func (s *stream) slots(context []key, initial rune) (slots [chainCount]key) {
	n := len(context)
	slots[afterOne] = mix(hashStart, context[n-1])
	slots[afterTwo] = mix(slots[afterOne], context[n-2])
	slots[afterFour] = mix(mix(slots[afterTwo], context[n-3]), context[n-4])
	slots[afterOneWithInitial] = mix(slots[afterOne]+1, key(text.Lower(initial)))
	slots[afterTwoWithInitial] = mix(slots[afterTwo]+1, key(text.Lower(initial)))
	for i := range slots {
		slots[i] &= key(len(s.heads) - 1)
	}
	return slots
}

func (s *stream) add(t token, owner, offset int) {
	if len(t.text) > longestToken {
		t = token{key: edge}
	}
	p := place{text: linkTo(int32(owner)), offset: uint16(offset), shape: uint8(2*len(t.text)) + uint8(when(t.spaced))}
	for chain, slot := range s.slots(s.keys, text.FirstRune(t.text)) {
		if chain < afterTwoWithInitial || isWord(t.text) {
			p.earlier[chain], s.heads[slot] = linkTo(s.heads[slot]), int32(len(s.keys))
		}
	}
	s.append(t.key, p)
}

// endText adds the edge that follows a text, and pads it so that every text starts in the same context.
func (s *stream) endText(text int) {
	s.add(token{key: edge}, text, 0)
	for range contextSize - 1 {
		s.append(edge, place{text: linkTo(int32(text))})
	}
}

// How many places a search reads on each chain, which bounds the work for a key however much was learnt.
var searchDepth = [chainCount]int{24, 32, 40, 24, 40}

const longestMatch = 16

// search visits recent places that follow the end of context, each once, with the number of tokens that match.
// An initial other than 0 narrows it to words that may start with that letter, and fewest to longer matches.
func (s *stream) search(context []key, initial rune, fewest int, visit func(at, matched int)) {
	if len(s.keys) <= contextSize {
		return
	}
	slots := s.slots(context, initial)
	chains := [3]int{afterFour, afterTwo, afterOne}
	if initial != 0 {
		chains = [3]int{afterFour, afterTwoWithInitial, afterOneWithInitial}
	}
	least := [3]int{4, 2, 1}
	var reached [3]int // each chain has reported its matches back to here
	for i, chain := range chains {
		if least[i] < fewest {
			return
		}
		at := int(s.heads[slots[chain]])
		for left := searchDepth[chain]; at > 0 && left > 0; left-- {
			matched := s.matched(context, at)
			seen := i > 0 && matched >= least[0] && at > reached[0] || i > 1 && matched >= least[1] && at > reached[1]
			if matched >= least[i] && !seen {
				visit(at, matched)
			}
			at = s.place(at).earlier[chain].at()
		}
		reached[i] = at
	}
}

func (s *stream) matched(context []key, at int) int {
	n, limit := 0, min(len(context), at, longestMatch)
	for n < limit && s.keys[at-1-n] == context[len(context)-1-n] {
		n++
	}
	return n
}
