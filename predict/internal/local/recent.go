package local

import (
	"slices"

	"predict-lsp/context/text"
)

// A prefixIndex finds the most recently used entries whose text starts a given way.
// Most starts belong to one entry, which then needs no shelf. The zero value is empty.
type prefixIndex struct {
	byStart table // twice the index in singles, or that in shelves plus one
	singles []int32
	shelves [][]int32
}

// prefixLengths are the lengths, in characters, under which a text is filed.
var prefixLengths = [...]int{1, 2, 3, 5, 9, 16, 28}

const shelfSize = 96

// touch moves entry to the recent end of each shelf that its text belongs on.
func (x *prefixIndex) touch(written string, entry int32) {
	hash, length, level := key(hashStart), 0, 0
	for _, r := range written {
		hash = (hash ^ key(text.Lower(r))) * hashPrime
		if length++; length < prefixLengths[level] {
			continue
		}
		x.file(hash, entry)
		if level++; level == len(prefixLengths) {
			return
		}
	}
}

func (x *prefixIndex) file(start key, entry int32) {
	switch at, known := x.byStart.find(start); {
	case !known:
		x.byStart.put(start, 2*int32(len(x.singles)))
		x.singles = append(x.singles, entry)
	case at%2 == 1:
		x.shelves[at/2] = moveToEnd(x.shelves[at/2], entry)
	case x.singles[at/2] != entry:
		x.byStart.put(start, 2*int32(len(x.shelves))+1)
		x.shelves = append(x.shelves, []int32{x.singles[at/2], entry})
	}
}

func moveToEnd(shelf []int32, entry int32) []int32 {
	at := len(shelf) - 1
	for at >= 0 && shelf[at] != entry {
		at--
	}
	if at < 0 && len(shelf) < shelfSize {
		return append(shelf, entry)
	}
	at = max(at, 0)
	return append(slices.Delete(shelf, at, at+1), entry)
}

// near returns entries that may start with prefix, the most recent last. The caller checks each.
func (x *prefixIndex) near(prefix string) []int32 {
	hash, filed, length := key(hashStart), key(0), 0
	for _, r := range prefix {
		hash = (hash ^ key(text.Lower(r))) * hashPrime
		if length++; length > prefixLengths[len(prefixLengths)-1] {
			break
		}
		if slices.Contains(prefixLengths[:], length) {
			filed = hash
		}
	}
	switch at, known := x.byStart.find(filed); {
	case !known:
		return nil
	case at%2 == 1:
		return x.shelves[at/2]
	default:
		return x.singles[at/2:][:1]
	}
}

// A lexicon counts words and finds them by their first letters.
type lexicon struct {
	words    []word
	byKey    table
	byPrefix prefixIndex
	total    int32
	unfiled  []int32 // the words used since file was last called,
	filedAt  int32   // which was at this total
}

type word struct {
	text    string // as last written in mid-sentence
	key     key
	count   int32
	texts   int32 // how many texts hold it
	inText  int32 // the last of them
	last    int32 // the lexicon's total when it was last used
	project label // the only project that used it, or anyProject
}

// add counts a token. A capital that only starts a sentence does not replace a known spelling.
func (l *lexicon) add(t token, startsSentence bool, text int, project label) {
	l.total++
	at, known := l.byKey.find(t.key)
	if !known {
		at = int32(len(l.words))
		l.byKey.put(t.key, at)
		l.words = append(l.words, word{text: t.text, key: t.key, inText: -1, project: project})
	}
	w := &l.words[at]
	if !startsSentence {
		w.text = t.text
	}
	if w.inText != int32(text) {
		w.texts, w.inText = w.texts+1, int32(text)
	}
	if w.project != project {
		w.project = anyProject
	}
	if w.last <= l.filedAt && isWord(t.text) {
		l.unfiled = append(l.unfiled, at)
	}
	w.count, w.last = w.count+1, l.total
}

// file makes the words added so far findable by prefix. Each is filed once for a whole batch, since that is the slow part.
func (l *lexicon) file() {
	slices.SortFunc(l.unfiled, func(a, b int32) int { return int(l.words[a].last - l.words[b].last) })
	for _, at := range l.unfiled {
		l.byPrefix.touch(l.words[at].text, at)
	}
	l.unfiled, l.filedAt = nil, l.total
}

func (l *lexicon) find(k key) *word {
	if at, ok := l.byKey.find(k); ok {
		return &l.words[at]
	}
	return nil
}

// startsSentence reports whether a word after the token previous would be capitalised whatever it is.
func startsSentence(previous string) bool {
	return previous == "" || previous == "." || previous == "?" || previous == "!" || previous == "-" || previous == ":" || previous == "#"
}
