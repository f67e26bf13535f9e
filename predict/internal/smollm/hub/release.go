// Package hub installs the typing model from Hugging Face, or from a copy of its files.
package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"predict-lsp/predict/internal/smollm"
)

// A Release is the exact files of a published model.
type Release struct {
	Repository, Revision string
	Files                []File
}

// A File is one of a release's files.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// SmolLM2 is the base model that the chooser is fitted to.
var SmolLM2 = Release{
	Repository: "HuggingFaceTB/SmolLM2-135M",
	Revision:   "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
	Files: []File{
		{smollm.ConfigFile, 704, "1d556eab73b69c7f11f64c557a2f9c6f440bd4c6b89bb2584a6b498c92603843"},
		{smollm.TokenizerFile, 2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
		{smollm.WeightsFile, 269060552, "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1"},
	},
}

// Size is how many bytes there are to download.
func (r Release) Size() (total int64) {
	for _, file := range r.Files {
		total += file.Size
	}
	return total
}

// Download puts the model in folder, going on from an earlier attempt. It tells progress how many bytes it has in all.
func (r Release) Download(ctx context.Context, folder string, progress func(have int64)) error {
	downloads := filepath.Join(folder, "download")
	if err := os.MkdirAll(downloads, 0o700); err != nil {
		return err
	}
	var before int64
	for _, file := range r.Files {
		d := download{release: r, file: file, path: filepath.Join(downloads, file.Name), progress: func(have int64) { progress(before + have) }}
		if err := d.run(ctx); err != nil {
			return err
		}
		before += file.Size
	}
	if err := smollm.Convert(ctx, downloads, folder); err != nil {
		return err
	}
	return os.RemoveAll(downloads)
}

// Copy puts the model in folder from source, which holds the release's files and is left as it is.
func (r Release) Copy(ctx context.Context, source, folder string) error {
	for _, file := range r.Files {
		path := filepath.Join(source, file.Name)
		switch err := file.check(path); {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s is missing; it is among the files of %s/%s", path, defaultEndpoint, r.Repository)
		case errors.Is(err, errDiffers):
			return fmt.Errorf("%s is not the file of %s: it is another model's, cut short or a Git LFS pointer", path, r.Repository)
		case err != nil:
			return err
		}
	}
	return smollm.Convert(ctx, source, folder)
}

var errDiffers = errors.New("it does not have the pinned SHA-256")

func (f File) check(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.Reader = file
	if filepath.Ext(f.Name) == ".json" { // which git on Windows checks out with CRLF
		text, err := io.ReadAll(io.LimitReader(file, 2*f.Size))
		if err != nil {
			return err
		}
		content = bytes.NewReader(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.LimitReader(content, f.Size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256 {
		return errDiffers
	}
	return nil
}
