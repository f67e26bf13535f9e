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

// startOf packs the first bytes of a word, the first lowest.
func startOf(word string) (start uint32) {
	for i := range min(len(word), stemKey) {
		start |= uint32(word[i]) << (8 * i)
	}
	return start
}

// sieveBit hashes the key of that size with which a word starts.
func sieveBit(start uint32, size int) uint32 {
	start &= 1<<(8*min(size, stemKey)) - 1
	return (start + uint32(size)) * 0x9E3779B1 >> 20 % sieveBits
}

func (x *index) mayHold(start uint32, size int) bool {
	bit := sieveBit(start, size)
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
			bit := sieveBit(startOf(key), len(key))
			table[key], x.keys[bit/64] = append(table[key], e), x.keys[bit/64]|1<<(bit%64)
		}
	}
	return x
}

// at returns the index after the longest entry that starts at words[i], or 0.
func (x *index) at(words []Word, i int) (end int) {
	word, start := words[i].Text, words[i].start
	if x.mayHold(start, len(word)) {
		end = longest(x.words[word], words, i)
	}
	for _, size := range x.stemSizes {
		if size <= len(word) && x.mayHold(start, size) {
			end = max(end, longest(x.stems[word[:size]], words, i))
		}
	}
	return end
}
