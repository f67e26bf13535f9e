// Package vocabulary reads a project's own words: its branches, its scripts, and the names that its modified files define.
package vocabulary

import (
	"os"
	"strings"

	"predict-lsp/files"
	"predict-lsp/internal/folder"
	"predict-lsp/predict/internal/candidate"
)

// Words are a project's at one moment. They never change.
type Words struct {
	candidate.Vocabulary
	byFile map[string]fileWords
}

type fileWords struct {
	stamp folder.Stamp
	words []string
}

// Read looks at the project in dir. It reads only the files that changed since previous.
func Read(previous Words, dir string, snapshot files.Snapshot) Words {
	w := Words{byFile: map[string]fileWords{}}
	w.Branches = snapshot.Repo.Branches
	root, err := os.OpenRoot(dir)
	if err != nil {
		return w
	}
	defer root.Close()
	r := &reading{root: root, before: previous.byFile, now: w.byFile}
	w.Scripts, w.Names = r.scripts(), r.names(snapshot.Changes)
	return w
}

type reading struct {
	root        *os.Root
	before, now map[string]fileWords
}

// wordsIn finds none in a file that is secret, a link, binary or too large.
func (r *reading) wordsIn(path string, find func(content string) []string) (words []string, exists bool) {
	info, err := folder.Stat(r.root, path)
	if err != nil {
		return nil, false
	}
	found, stamp := r.before[path], folder.Stamp{Modified: info.ModTime().UnixNano(), Size: info.Size()}
	if found.stamp != stamp {
		content, _ := folder.ReadText(r.root, path)
		found = fileWords{stamp, find(strings.TrimPrefix(content, "\uFEFF"))}
	}
	r.now[path] = found
	return found.words, true
}
