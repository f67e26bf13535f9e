package logs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/context/transcript"
	"predict-lsp/internal/project"
	"predict-lsp/predict/internal/store"
)

// A File is one that may be a transcript.
type File struct {
	store.Log
	Asked bool // it was named, not found in a folder, so it is an error if it is no transcript
}

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Open returns the file's content.
func (f File) Open(stdin io.Reader) (io.ReadCloser, error) {
	if f.Path == Stdin {
		return io.NopCloser(stdin), nil
	}
	return os.Open(f.Path)
}

var (
	extensions     = []string{".jsonl", ".ndjson", ".json", ".md", ".markdown", ".txt", ".aichat"}
	skippedFolders = []string{".git", "node_modules"}
)

// Find lists the files at paths and in the folders among them, in the order given and then by name.
// With no paths it looks in the agents' usual log folders.
func Find(paths []string) ([]File, error) {
	if len(paths) == 0 {
		if paths = transcript.LogFolders(); len(paths) == 0 {
			return nil, ErrNoLogs
		}
	}
	var found []File
	seen := map[string]bool{}
	add := func(path string, info fs.FileInfo, asked bool) {
		if log := logOf(path, info); !seen[log.Path] {
			seen[log.Path] = true
			found = append(found, File{log, asked})
		}
	}
	for _, path := range paths {
		if path == Stdin {
			found = append(found, File{store.Log{Path: Stdin, Modified: time.Now()}, true})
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

// ErrNoLogs is the cause when no path is given and no agent has a log folder.
var ErrNoLogs = errors.New("found no logs of Claude Code, Codex, pi or VS Code in their usual folders; name the transcripts or their folder")

// Blame names the file that err is about, once.
func Blame(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(failure.Path) == filepath.Base(path) {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func projectOf(folder string) string { return project.Of(folder).ID }

// projectBeside returns the project of a transcript that names none, if its tool keeps it in a telling place.
func projectBeside(path string) string {
	dir := filepath.Dir(path)
	above := filepath.Dir(dir)
	switch {
	case filepath.Base(path) == ".aider.chat.history.md":
		return projectOf(dir)
	case filepath.Base(above) == ".specstory":
		return projectOf(filepath.Dir(above))
	case filepath.Base(dir) == "chatSessions":
		workspace, _ := os.ReadFile(filepath.Join(above, "workspace.json"))
		if folder, err := url.Parse(gjson.GetBytes(workspace, "folder").Str); err == nil && folder.Path != "" {
			if onDrive := strings.TrimPrefix(folder.Path, "/"); filepath.VolumeName(onDrive) != "" {
				return projectOf(onDrive)
			}
			return projectOf(folder.Path)
		}
	}
	return ""
}
