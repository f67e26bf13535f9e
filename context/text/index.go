package text

import "slices"

// stemKey is how many bytes of a stem find it. Fewer sizes make fewer look-ups for each word.
const stemKey = 4

// An index holds entries by their first word, or by the start of its stem.
type index struct {
	words, stems map[string][]*entry
	stemSizes    []int
	keys         [sieveBits / 64]uint64 // a bit for each key of those maps, which spares most words the look-up
}

const sieveBits = 1 << 12

// sieveBit hashes a key's length and its first bytes.
func sieveBit(key string) uint32 {
	hash := uint32(len(key))
	for i := range min(len(key), stemKey) {
		hash = hash<<7 ^ uint32(key[i])
	}
	return hash * 0x9E3779B1 >> 16 % sieveBits
}

func (x *index) mayHold(key string) bool {
	bit := sieveBit(key)
	return x.keys[bit/64]&(1<<(bit%64)) != 0
}

func indexOf(written []string) *index {
	x, entries := &index{words: map[string][]*entry{}, stems: map[string][]*entry{}}, make([]entry, len(written))
	for i := range entries {
		e := &entries[i]
		e.written = written[i]
		for _, s := range e.openings() {
			table, key := x.words, s.words[0]
			if s.stem && len(s.words) == 1 {
				if table, key = x.stems, key[:min(len(key), stemKey)]; !slices.Contains(x.stemSizes, len(key)) {
					x.stemSizes = append(x.stemSizes, len(key))
				}
			}
			bit := sieveBit(key)
			table[key], x.keys[bit/64] = append(table[key], e), x.keys[bit/64]|1<<(bit%64)
		}
	}
	return x
}

// at returns the index after the longest entry that starts at words[i], or 0.
func (x *index) at(words []Word, i int) (end int) {
	word := words[i].Text
	if x.mayHold(word) {
		end = longest(x.words[word], words, i)
	}
	for _, size := range x.stemSizes {
		if size <= len(word) && x.mayHold(word[:size]) {
			end = max(end, longest(x.stems[word[:size]], words, i))
		}
	}
	return end
}
