// Package smollmtest provides typing models for tests.
package smollmtest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"predict-lsp/predict/internal/smollm"
)

// realVariable names the folder of the real model. It is not the product's own variable, which would reach every test.
const realVariable = "TEST_TYPING_MODEL"

// Real returns the folder of the real model, and skips the test if there is none.
func Real(t testing.TB) string {
	t.Helper()
	folder := os.Getenv(realVariable)
	if folder == "" {
		t.Skip(realVariable + " names no folder")
	}
	return folder
}

// Folder returns the folder of a tiny model, which is always the same. Its weights are random, so it knows no language.
func Folder(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	if err := smollm.Convert(t.Context(), Published(t), folder); err != nil {
		t.Fatal(err)
	}
	return folder
}

// Open opens the model in folder until the test ends.
func Open(t testing.TB, folder string) *smollm.Model {
	t.Helper()
	m, err := smollm.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

const tokens, layers, width, inner, keyWidth = 320, 2, 256, 96, 128

// Published returns a folder with the tiny model in the files of a model hub.
func Published(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	config := map[string]any{
		"model_type": "llama", "tie_word_embeddings": true, "vocab_size": tokens, "num_hidden_layers": layers, "hidden_size": width,
		"intermediate_size": inner, "num_attention_heads": width / 64, "num_key_value_heads": keyWidth / 64,
		"rms_norm_eps": 1e-5, "rope_theta": 100000,
	}
	for name, data := range map[string][]byte{
		smollm.ConfigFile: asJSON(config), smollm.TokenizerFile: tokenizer(), smollm.WeightsFile: weights(),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func asJSON(value map[string]any) []byte {
	data, _ := json.MarshalIndent(value, "", " ") // of strings and numbers only
	return data
}

// tokenizer has a token for each byte, and for each start of a few words with the space before them.
func tokenizer() []byte {
	const end, words = "<|endoftext|>", "the tests then run add fix commit and please update readme file function parser to it with"
	vocabulary, standIn := map[string]int{end: 0}, rune(unicode.MaxLatin1)
	for r := range rune(unicode.MaxLatin1 + 1) {
		if r == ' ' || !unicode.IsPrint(r) {
			standIn++
			r = standIn
		}
		vocabulary[string(r)] = len(vocabulary)
	}
	var merges []string
	for word := range strings.FieldsSeq(words) {
		for i := range word {
			if name := "Ġ" + word[:i+1]; vocabulary[name] == 0 && len(vocabulary) < tokens {
				vocabulary[name] = len(vocabulary)
				merges = append(merges, "Ġ"+word[:i]+" "+word[i:i+1])
			}
		}
	}
	return asJSON(map[string]any{
		"added_tokens": []any{map[string]any{"content": end}},
		"model":        map[string]any{"vocab": vocabulary, "merges": merges},
	})
}

func weights() []byte {
	random, index := rand.New(rand.NewPCG(1, 1)), map[string]any{}
	var numbers []byte
	add := func(name string, shape ...int) {
		start, count, mean, spread := len(numbers), shape[0], float32(1), float32(0.5)
		if len(shape) == 2 {
			count, mean, spread = count*shape[1], 0, 0.25
		}
		for range count {
			value := mean + float32(spread*(random.Float32()-0.5))
			numbers = binary.LittleEndian.AppendUint16(numbers, uint16(math.Float32bits(value)>>16))
		}
		index["model."+name+".weight"] = map[string]any{"dtype": "BF16", "shape": shape, "data_offsets": []int{start, len(numbers)}}
	}
	add("embed_tokens", tokens, width)
	add("norm", width)
	for i := range layers {
		in := fmt.Sprintf("layers.%d.", i)
		add(in+"input_layernorm", width)
		add(in+"self_attn.q_proj", width, width)
		add(in+"self_attn.k_proj", keyWidth, width)
		add(in+"self_attn.v_proj", keyWidth, width)
		add(in+"self_attn.o_proj", width, width)
		add(in+"post_attention_layernorm", width)
		add(in+"mlp.gate_proj", inner, width)
		add(in+"mlp.up_proj", inner, width)
		add(in+"mlp.down_proj", width, inner)
	}
	header := asJSON(index)
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), numbers...)
}
