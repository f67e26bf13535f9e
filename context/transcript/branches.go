package transcript

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"predict-lsp/context/chat"
)

// maxRecords is how many records, at the least, a later one can name as its parent.
const maxRecords = 1 << 15

// branches follows a log whose records each name their parent. After a rewind the next prompt names an earlier one.
// Only prompts are judged, since the records of tools that run side by side also branch.
type branches struct {
	of, older map[uint64]*exchange // by record
	tip       *exchange            // nil before the first prompt
	linked    bool                 // some record has named a known parent

	id   uint64    // of the record being read
	from *exchange // and the exchange that it continues
}

// An exchange is a prompt and what followed it.
type exchange struct {
	parent *exchange
	depth  int
	start  int         // the turns before it
	turns  []chat.Turn // while another branch is the conversation
}

func (e *exchange) level() int {
	if e == nil {
		return 0
	}
	return e.depth
}

func (b *branches) find(id uint64) (*exchange, bool) {
	if e, ok := b.of[id]; ok {
		return e, true
	}
	e, ok := b.older[id]
	return e, ok
}

// visit comes before each record. root says that it starts the conversation afresh; spoken, that it is part of the reply being read.
func (b *branches) visit(id, parent string, root, spoken bool) {
	if b.id, b.from = xxhash.Sum64String(id), b.tip; id == "" {
		return
	}
	_, repeated := b.find(b.id)
	from, known := b.find(xxhash.Sum64String(parent))
	if b.linked = b.linked || known; (known || root && b.linked) && !repeated && !spoken {
		b.from = from
	}
	if b.of == nil || len(b.of) >= maxRecords {
		b.of, b.older = map[uint64]*exchange{}, b.of
	}
	b.of[b.id] = b.from
}

// open comes before the prompt of the record being read.
func (b *branches) open(out *builder) {
	b.rewind(out)
	out.endReply()
	b.tip = &exchange{parent: b.tip, depth: b.tip.level() + 1, start: out.turns}
	if b.from = b.tip; b.of != nil {
		b.of[b.id] = b.tip
	}
}

// rewind makes the conversation the one that the record being read continues.
func (b *branches) rewind(out *builder) {
	var back []*exchange
	for target := b.from; b.tip != target; {
		if b.tip.level() >= target.level() {
			b.tip.turns = out.takeBack(b.tip.start)
			b.tip = b.tip.parent
		} else {
			back, target = append(back, target), target.parent
		}
	}
	for _, e := range slices.Backward(back) {
		e.start = out.turns
		for _, turn := range e.turns {
			out.send(turn)
		}
		b.tip, e.turns = e, nil
	}
}
