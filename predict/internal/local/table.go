package local

import "math/bits"

// A table finds the index of an entry by its key. Each keystroke looks up hundreds of tokens, and this is smaller
// and quicker than a map, as keys are already hashes. The zero value is empty.
type table struct {
	slots []tableSlot
	used  int
}

type tableSlot struct {
	key   key
	after int32 // one more than the index; 0 in a free slot
}

func (t *table) slot(k key) *tableSlot {
	mask := len(t.slots) - 1
	at := int(mix(k, 0)) & mask
	for t.slots[at].after != 0 && t.slots[at].key != k {
		at = (at + 1) & mask
	}
	return &t.slots[at]
}

func (t *table) find(k key) (index int32, ok bool) {
	if t.used == 0 {
		return 0, false
	}
	after := t.slot(k).after
	return after - 1, after != 0
}

// grow makes room for that many entries in all.
func (t *table) grow(entries int) {
	if old := t.slots; 3*entries > 2*len(old) {
		t.slots = make([]tableSlot, max(16, 1<<bits.Len(uint(3*entries/2))))
		for _, s := range old {
			if s.after != 0 {
				*t.slot(s.key) = s
			}
		}
	}
}

func (t *table) put(k key, index int32) {
	t.grow(t.used + 1)
	s := t.slot(k)
	if s.after == 0 {
		t.used++
	}
	*s = tableSlot{k, index + 1}
}
