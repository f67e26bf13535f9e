package smollm

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"predict-lsp/predict/internal/smollm/kernel"
)

// A model's file is a header, the arrays that carve lists, and a CRC-32 of all that. Numbers are little-endian.
type header struct {
	Magic     [12]byte
	Version   uint32
	Shape     shape
	TextBytes int32
}

const (
	magic        = "typing model"
	version      = 1
	alignment    = 64 // of each array: a cache line
	checksumSize = crc32.Size
)

// shape is the size of the network, under the names that the published config.json uses.
type shape struct {
	Tokens   int32   `json:"vocab_size"`
	Layers   int32   `json:"num_hidden_layers"`
	Width    int32   `json:"hidden_size"`
	Inner    int32   `json:"intermediate_size"`
	KeyHeads int32   `json:"num_key_value_heads"`
	Epsilon  float32 `json:"rms_norm_eps"`
	Theta    float32 `json:"rope_theta"`
}

func (s shape) heads() int    { return int(s.Width) / kernel.HeadSize }
func (s shape) keyWidth() int { return int(s.KeyHeads) * kernel.HeadSize }

// runnable reports whether the kernels can take these sizes.
func (s shape) runnable() bool {
	fits := func(n, unit, most int32) bool { return n > 0 && n <= most && n%unit == 0 }
	return fits(s.Tokens, kernel.PanelRows, 1<<17) && fits(s.Layers, 1, 64) && fits(s.Width, kernel.HeadSize, 2048) &&
		fits(s.Inner, kernel.PanelRows, 8192) && s.KeyHeads > 0 && s.heads()%int(s.KeyHeads) == 0
}

type weights struct {
	layers    []layer
	finalNorm []float32
	embedding kernel.Matrix // also turns the last layer's output into logits
}

type layer struct {
	attentionNorm, feedNorm []float32
	queryKeyValue, output   kernel.Matrix
	gateUp, down            kernel.Matrix
}

// contents are views of a file's bytes.
type contents struct {
	shape     shape
	spellings []spelling
	text      []byte
	weights   weights
}

// carve lays the arrays over data and returns the size of the whole file. If data is shorter, the views are of no use.
func (h header) carve(data []byte) (contents, int) {
	c := &cursor{data: data, at: binary.Size(h)}
	s := h.Shape
	width, inner := int(s.Width), int(s.Inner)
	matrix := func(rows, columns int) kernel.Matrix {
		return kernel.Matrix{Scales: take[float32](c, rows), Weights: take[int8](c, rows*columns)}
	}
	all := contents{shape: s, spellings: take[spelling](c, int(s.Tokens)), text: take[byte](c, int(h.TextBytes))}
	for range s.Layers {
		all.weights.layers = append(all.weights.layers, layer{
			attentionNorm: take[float32](c, width),
			queryKeyValue: matrix(width+2*s.keyWidth(), width),
			output:        matrix(width, width),
			feedNorm:      take[float32](c, width),
			gateUp:        matrix(2*inner, width),
			down:          matrix(width, inner),
		})
	}
	all.weights.finalNorm, all.weights.embedding = take[float32](c, width), matrix(int(s.Tokens), width)
	return all, c.at + checksumSize
}

type cursor struct {
	data []byte
	at   int
}

func take[T any](c *cursor, count int) []T {
	start := (c.at + alignment - 1) / alignment * alignment
	c.at = start + count*int(unsafe.Sizeof(*new(T)))
	if c.at >= len(c.data) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&c.data[start])), count)
}

func parse(data []byte) (contents, error) {
	var h header
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || string(h.Magic[:]) != magic {
		return contents{}, ErrDamaged
	}
	if h.Version != version {
		return contents{}, ErrUnsupported
	}
	if !bytes.HasSuffix(data, checksum(data)) || h.TextBytes < 0 || !h.Shape.runnable() {
		return contents{}, ErrDamaged
	}
	c, size := h.carve(data)
	if size != len(data) {
		return contents{}, ErrDamaged
	}
	return c, nil
}

// checksum returns what the last bytes of a file should be.
func checksum(file []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(file[:len(file)-checksumSize]))
}
