// Package smollm runs the typing model, SmolLM2, on the calling goroutine.
//
// Convert rounds the published weights to 8 bits once. Open maps the result, so all editors share one copy in memory.
package smollm

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"
)

// FileName is the one file in a typing model's folder.
const FileName = "smollm2.q8"

// Why a model cannot be opened.
var (
	ErrMissing     = errors.New("is missing")
	ErrDamaged     = errors.New("is damaged")
	ErrUnsupported = errors.New("is not of a kind that this version can run")
)

// A Model is safe for use by several goroutines.
type Model struct {
	Vocabulary
	shape   shape
	weights weights
	mapped  mmap.MMap
}

// Open maps and checks the model in folder. Its error says what is wrong and what to do.
func Open(folder string) (*Model, error) {
	m, err := open(filepath.Join(folder, FileName))
	if err != nil {
		return nil, fmt.Errorf("the typing model in %s %w; run `predict-lsp setup --typing-model`", folder, err)
	}
	return m, nil
}

// Check returns what Open would find wrong with the model in folder.
func Check(folder string) error {
	m, err := Open(folder)
	if err != nil {
		return err
	}
	return m.Close()
}

func open(path string) (*Model, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrMissing
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read (%w)", errors.Unwrap(err))
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && (info.Size() == 0 || info.IsDir()) {
		return nil, ErrDamaged
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot be read (%w)", err)
	}
	defer panicOnFault()()
	c, err := parse(mapped)
	if err != nil {
		return nil, errors.Join(err, mapped.Unmap())
	}
	return &Model{Vocabulary: newVocabulary(c.spellings, c.text), shape: c.shape, weights: c.weights, mapped: mapped}, nil
}

// Close gives back the weights' memory. No other call may be running, and only the Vocabulary works afterwards.
func (m *Model) Close() error {
	if m.mapped == nil {
		return nil
	}
	m.weights = weights{}
	return m.mapped.Unmap()
}

// panicOnFault makes a mapped file that was cut short, or whose disk has gone, cost a panic rather than the process.
func panicOnFault() (restore func()) {
	before := debug.SetPanicOnFault(true)
	return func() { debug.SetPanicOnFault(before) }
}
