package smollm

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"unicode"
)

// readTokenizer returns the vocabulary in a tokenizer.json, and the token for each number that the file uses.
func readTokenizer(path string) (Vocabulary, []Token, error) {
	var file struct {
		Control []struct{ Content string } `json:"added_tokens"`
		Model   struct {
			Vocab  map[string]uint
			Merges []string
		}
	}
	if err := readJSON(path, &file); err != nil {
		return Vocabulary{}, nil, err
	}
	numbers, texts := file.Model.Vocab, map[string]string{}
	for name, number := range numbers {
		if number >= uint(len(numbers)) {
			return Vocabulary{}, nil, fmt.Errorf("%s %w", path, ErrUnsupported)
		}
		texts[name] = bytesOf(name)
	}
	for _, control := range file.Control {
		texts[control.Content] = ""
	}
	merges := map[string]spelling{}
	for rank, pair := range file.Model.Merges {
		left, right, _ := strings.Cut(pair, " ")
		merges[left+right] = spelling{rank: uint32(rank), split: uint32(len(bytesOf(left)))}
	}
	names := slices.SortedFunc(maps.Keys(numbers), func(a, b string) int {
		return cmp.Or(strings.Compare(texts[a], texts[b]), cmp.Compare(numbers[a], numbers[b]))
	})
	spellings, published := make([]spelling, len(names)), make([]Token, len(names))
	var text []byte
	for t, name := range names {
		s := merges[name]
		s.start, s.end = uint32(len(text)), uint32(len(text)+len(texts[name]))
		spellings[t], published[numbers[name]], text = s, Token(t), append(text, texts[name]...)
	}
	return newVocabulary(spellings, text), published, nil
}

// unprintable lists the bytes that a tokenizer.json writes as U+0100 onward. Each other byte is written as in Latin-1.
var unprintable = func() (bytes []byte) {
	for r := range rune(unicode.MaxLatin1 + 1) {
		if r == ' ' || !unicode.IsPrint(r) {
			bytes = append(bytes, byte(r))
		}
	}
	return bytes
}()

func bytesOf(name string) string {
	var bytes []byte
	for _, r := range name {
		if i := int(r) - unicode.MaxLatin1 - 1; i >= 0 && i < len(unprintable) {
			r = rune(unprintable[i])
		}
		bytes = append(bytes, byte(r))
	}
	return string(bytes)
}

// tensors is a safetensors file: the length of a JSON index, the index, and the numbers.
type tensors struct {
	file  *os.File
	start int64 // of the numbers
	index map[string]struct {
		Dtype   string
		Offsets [2]int64 `json:"data_offsets"`
	}
}

func openTensors(path string) (*tensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &tensors{file: file}
	var length int64
	if binary.Read(file, binary.LittleEndian, &length) != nil || json.NewDecoder(io.LimitReader(file, length)).Decode(&t.index) != nil {
		file.Close()
		return nil, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	t.start = int64(binary.Size(length)) + length
	return t, nil
}

// readRows gives each row of a bfloat16 tensor to set.
func (t *tensors) readRows(name string, rows, columns int, set func(row int, values []float32)) error {
	about, raw, values := t.index[name], make([]byte, 2*columns), make([]float32, columns)
	size := about.Offsets[1] - about.Offsets[0]
	if about.Dtype != "BF16" || size != int64(rows*len(raw)) {
		return fmt.Errorf("%s in %s %w", name, t.file.Name(), ErrUnsupported)
	}
	numbers := bufio.NewReaderSize(io.NewSectionReader(t.file, t.start+about.Offsets[0], size), 1<<16)
	for row := range rows {
		if _, err := io.ReadFull(numbers, raw); err != nil {
			return fmt.Errorf("%s %w: %w", t.file.Name(), ErrDamaged, err)
		}
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
		set(row, values)
	}
	return nil
}
