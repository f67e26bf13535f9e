package predict

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/files"
	"predict-lsp/internal/folder"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/rank"
)

// mentionSource keeps mentions out of the two predictors' calibration.
const mentionSource candidate.Source = "ahead"

// openedFolder returns the folder that the person opened, which may be only a part of the project at root.
// Where a chat file happens to lie is no such choice.
func (b *Box) openedFolder(root string) string {
	home := b.home()
	if b.options.Root == "" && len(b.engine.options.Folders) == 0 && home == filepath.Dir(b.path) {
		return root
	}
	return home
}

// keepUnsaved holds on to the text of a file that is no chat, since a job ahead must read what the person sees.
func (b *Box) keepUnsaved(text []byte) {
	b.engine.locked(func() {
		b.unsaved = nil
		if b.kind == notAChat && b.path != "" && b.project.settings.Ahead != "off" && len(text) <= folder.LargestFile {
			b.unsaved = &ahead.Buffer{Path: b.path, Text: string(text), Edited: time.Now()}
		}
	})
}

// openFiles returns the editor's own text of ordinary files, and the paths of the chats that are open or followed.
func (e *Engine) openFiles() (buffers []ahead.Buffer, chats []string) {
	for b := range e.boxes {
		switch {
		case b.kind == notAChat && b.unsaved != nil:
			buffers = append(buffers, *b.unsaved)
		case b.kind != notAChat && b.path != "":
			chats = append(chats, b.path)
		}
		if b.log != nil && b.log.path != "" {
			chats = append(chats, b.log.path)
		}
	}
	return buffers, chats
}

// mentions returns the suggestion that adds the files read ahead, once typed holds the prompt they were read for.
func (b *Box) mentions(typed string) (rank.Entry, bool) {
	w := b.turn.work
	if w == nil || w.State != ahead.Ready || len(typed) < len(w.offer.Text) {
		return rank.Entry{}, false
	}
	named, added := files.Paths(w.offer.Text), ""
	for _, path := range w.Files {
		if slices.Contains(named, path) {
			continue
		}
		if strings.Contains(path, " ") {
			path = strconv.Quote(path)
		}
		if longer := added + " " + chat.Mention(b.conversation.Host, path); utf8.RuneCountInString(longer) <= candidate.LongestGhost {
			added = longer
		}
	}
	text, fits := rank.Continue(typed, w.offer.Text+added)
	entry := rank.Entry{Candidate: candidate.Candidate{Text: text, P: w.offer.P, Source: mentionSource}, Raw: w.offer.Raw}
	return entry, fits && !b.screen.Dismissed(text)
}

// withMentions puts the mentions first, or second if another suggestion is on screen.
func (b *Box) withMentions(entries []rank.Entry, typed string) []rank.Entry {
	entry, ok := b.mentions(typed)
	if !ok {
		return entries
	}
	entries = slices.DeleteFunc(entries, func(e rank.Entry) bool { return e.Text == entry.Text })
	at := 0
	if standing := b.screen.Standing(typed); len(standing) > 0 && len(entries) > 0 && entries[0].Text == standing[0].Text {
		at = 1
	}
	return slices.Insert(entries, at, entry)
}
