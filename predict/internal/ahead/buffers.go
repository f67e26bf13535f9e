package ahead

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/project"
)

// A Buffer is the editor's text of an open file, which may not have been saved.
type Buffer struct {
	Path   string // absolute
	Text   string
	Edited time.Time
}

var errChat = errors.New("it is an open chat")

// adopt takes in what the editor has open inside the project.
func (t *tree) adopt(buffers []Buffer, chats []string) {
	root := project.Real(t.listing.Dir)
	relative := func(name string) string {
		rel, _ := filepath.Rel(root, project.Real(name))
		return filepath.ToSlash(rel)
	}
	for _, name := range chats {
		t.chats = append(t.chats, relative(name))
	}
	for _, buffer := range buffers {
		rel, err := t.confine(relative(buffer.Path))
		if err != nil || strings.ContainsRune(buffer.Text, 0) {
			continue
		}
		// A file written since is newer than its buffer: the assistant edited it, and the editor has yet to reload.
		if info, err := folder.Stat(t.disk, rel); err == nil && !info.ModTime().After(buffer.Edited) {
			t.unsaved[rel] = buffer.Text
		}
	}
}

// current returns a confined file as the person sees it.
func (t *tree) current(rel string) (string, error) {
	saved, err := folder.ReadText(t.disk, rel)
	if text, open := t.unsaved[rel]; open && err == nil {
		return text, nil
	}
	return saved, err
}
