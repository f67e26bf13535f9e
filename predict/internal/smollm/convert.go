package smollm

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"predict-lsp/predict/internal/smollm/kernel"
)

// The published files that Convert reads.
const (
	ConfigFile    = "config.json"
	TokenizerFile = "tokenizer.json"
	WeightsFile   = "model.safetensors"
)

// Convert rounds the published model in source to 8 bits, and puts it in folder whole or not at all.
func Convert(ctx context.Context, source, folder string) error {
	h := header{Magic: [12]byte([]byte(magic)), Version: version}
	if err := readJSON(filepath.Join(source, ConfigFile), &h.Shape); err != nil {
		return err
	}
	v, published, err := readTokenizer(filepath.Join(source, TokenizerFile))
	if err != nil {
		return err
	}
	if !h.Shape.runnable() || v.Tokens() != int(h.Shape.Tokens) {
		return fmt.Errorf("the model in %s %w", source, ErrUnsupported)
	}
	tensors, err := openTensors(filepath.Join(source, WeightsFile))
	if err != nil {
		return err
	}
	defer tensors.file.Close()

	h.TextBytes = int32(len(v.text))
	_, size := h.carve(nil)
	data := make([]byte, size)
	c, _ := h.carve(data)
	copy(c.spellings, v.spellings)
	copy(c.text, v.text)
	for _, part := range c.parts(published) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := tensors.readRows("model."+part.name+".weight", part.rows, part.columns, part.set); err != nil {
			return err
		}
	}
	if _, err := binary.Encode(data, binary.LittleEndian, h); err != nil {
		return err
	}
	copy(data[size-checksumSize:], checksum(data))
	return replaceFile(filepath.Join(folder, FileName), data)
}

// A part says where the rows of one published tensor go.
type part struct {
	name          string
	rows, columns int
	set           func(row int, values []float32)
}

// parts takes the token for each published number.
func (c contents) parts(published []Token) []part {
	width, keyWidth, inner := int(c.shape.Width), c.shape.keyWidth(), int(c.shape.Inner)
	gains := func(name string, to []float32) part {
		return part{name, 1, width, func(_ int, values []float32) { copy(to, values) }}
	}
	rows := func(name string, m kernel.Matrix, first, count int) part {
		return part{name, count, m.Columns(), m.Rows(first, first+count).SetRow}
	}
	parts := []part{
		{"embed_tokens", len(published), width, func(row int, values []float32) { c.weights.embedding.SetRow(int(published[row]), values) }},
		gains("norm", c.weights.finalNorm),
	}
	for i, l := range c.weights.layers {
		in := fmt.Sprintf("layers.%d.", i)
		parts = append(parts,
			gains(in+"input_layernorm", l.attentionNorm),
			// Attention divides each score by this, which costs nothing once it is in the queries' weights.
			rows(in+"self_attn.q_proj", l.queryKeyValue, 0, width).over(float32(math.Sqrt(kernel.HeadSize))),
			rows(in+"self_attn.k_proj", l.queryKeyValue, width, keyWidth),
			rows(in+"self_attn.v_proj", l.queryKeyValue, width+keyWidth, keyWidth),
			rows(in+"self_attn.o_proj", l.output, 0, width),
			gains(in+"post_attention_layernorm", l.feedNorm),
			rows(in+"mlp.gate_proj", l.gateUp, 0, inner),
			rows(in+"mlp.up_proj", l.gateUp, inner, inner),
			rows(in+"mlp.down_proj", l.down, 0, width),
		)
	}
	return parts
}

func (p part) over(divisor float32) part {
	set := p.set
	p.set = func(row int, values []float32) {
		for i := range values {
			values[i] /= divisor
		}
		set(row, values)
	}
	return p
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// replaceFile never writes into the old file, which a running editor may have mapped.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o644); err != nil {
		return errors.Join(err, os.RemoveAll(path+".new"))
	}
	return os.Rename(path+".new", path)
}
