package logs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/store"
)

// A File is one that may be a transcript.
type File struct {
	store.Log
	Asked bool   // it was named, not found in a folder, so it is an error if it is no transcript
	Tool  string // in whose log folder it was found; empty if a path was given
}

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Open returns the file's content.
func (f File) Open(stdin io.Reader) (io.ReadCloser, error) {
	if f.Path == Stdin {
		return io.NopCloser(stdin), nil
	}
	return transcript.Open(f.Path)
}

var (
	extensions     = []string{".jsonl", ".ndjson", ".json", ".md", ".markdown", ".txt", ".aichat", ".zst", ".gz", ".db"}
	skippedFolders = []string{".git", "node_modules"}
)

// Find lists the files at paths and in the folders among them, in the order given and then by name.
// With no paths it looks in the agents' usual log folders.
func Find(paths []string) ([]File, error) {
	if len(paths) == 0 {
		return usual()
	}
	var found []File
	seen := map[string]bool{}
	add := func(path string, info fs.FileInfo, asked bool) {
		if log := logOf(transcript.Log{Path: path, Size: info.Size(), Modified: info.ModTime()}); !seen[log.Path] {
			seen[log.Path] = true
			found = append(found, File{Log: log, Asked: asked})
		}
	}
	for _, path := range paths {
		if path == Stdin {
			found = append(found, File{Log: store.Log{Path: Stdin, Modified: time.Now()}, Asked: true})
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, Blame(path, err)
		}
		if !info.IsDir() {
			add(path, info, true)
			continue
		}
		// The separator makes the walk enter a folder that is a link.
		top := path + string(filepath.Separator)
		err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil && path == top:
				return err
			case err != nil, entry.IsDir() && slices.Contains(skippedFolders, entry.Name()):
				return filepath.SkipDir
			case slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					add(path, info, false)
				}
			}
			return nil
		})
		if err != nil {
			return nil, Blame(path, err)
		}
	}
	return found, nil
}

func usual() (found []File, err error) {
	here, _ := os.Getwd() // without one, there are no logs kept relative to it
	for _, format := range transcript.Formats {
		for _, log := range format.Logs(here) {
			found = append(found, File{Log: logOf(log), Tool: format.Name})
		}
	}
	if len(found) == 0 {
		return nil, ErrNoLogs
	}
	return found, nil
}

// ErrNoLogs is the cause when no path is given and no tool has a log in its folders.
var ErrNoLogs = fmt.Errorf("found no logs in the usual folders of %s; name the transcripts or their folder", transcript.Tools())

// Blame names the file that err is about, once.
func Blame(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(failure.Path) == filepath.Base(path) {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
