// Package logs reads transcript files as conversations, and into the store.
package logs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/internal/project"
	"predict-lsp/predict/internal/cue"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/store"
)

// A Visit receives one turn of c, which comes without its turns. named is false if c.ID was made from the file's path.
type Visit func(c chat.Conversation, named bool, turn chat.Turn) error

// Read streams the turns of the transcript at path, whose content is r.
func Read(ctx context.Context, path string, r io.Reader, markers transcript.Markers, visit Visit) error {
	var last transcript.Origin
	root := project.Of(transcript.ProjectOf(path)).ID
	var held func() error
	return transcript.Read(readerUntil{ctx, r}, markers, func(origin transcript.Origin, turn chat.Turn) error {
		if transcript.Unspoken(origin.Host, turn) {
			return nil
		}
		if origin.Root != last.Root && origin.Root != "" {
			root = project.Of(origin.Root).ID
		}
		last = origin
		c := chat.Conversation{ID: cmp.Or(turn.Conversation, path), Host: origin.Host, Root: root, Dir: origin.Root}
		if held != nil {
			if err := held(); err != nil {
				return err
			}
		}
		if held = nil; turn.Role == chat.User && !origin.SentOnly() {
			held = func() error { return visit(c, turn.Conversation != "", turn) }
			return nil
		}
		return visit(c, turn.Conversation != "", turn)
	})
}

type readerUntil struct {
	ctx context.Context
	io.Reader
}

func (r readerUntil) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// Learn reads one log, whose content is r, into the store. It also returns the chat tool's name, if the log gives it.
// Nothing is written until turn, which may be nil, is closed.
func Learn(ctx context.Context, batch store.Batch, log store.Log, r io.Reader, markers transcript.Markers, turn <-chan struct{}) (tally store.Tally, host string, err error) {
	type visited struct {
		c     chat.Conversation
		named bool
		turn  chat.Turn
	}
	learning := batch.Import(log, cue.Stored)
	learning.Turn = turn
	turns := make(chan visited, 32) // parsing and learning each get a core
	group, working := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(turns)
		return Read(working, log.Path, r, markers, func(c chat.Conversation, named bool, turn chat.Turn) error {
			select {
			case turns <- visited{c, named, turn}:
				return nil
			case <-working.Done():
				return working.Err()
			}
		})
	})
	empty := true
	group.Go(func() error {
		for v := range turns {
			host, empty = v.c.Host, false
			if err := learning.Take(working, v.c, v.named, v.turn); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return tally, host, err
	}
	if tally, err = learning.Finish(ctx); err == nil && empty {
		err = transcript.ErrNoTurns
	}
	return tally, host, err
}

// CatchUp learns one conversation of an agent's log, if that has changed since it was last read.
// [store.Store.Watch] reports the new prompts.
func CatchUp(ctx context.Context, s *store.Store, gate *privacy.Gate, path, conversation string, markers transcript.Markers) error {
	found, err := transcript.Stat(path)
	if err != nil || found.Size == 0 {
		return nil // the agent may not have written it yet, or has cleared it away
	}
	log := logOf(found)
	log.Only = conversation
	if unread, err := s.Unread(ctx, []store.Log{log}); len(unread) == 0 || err != nil {
		return err
	}
	file, err := transcript.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.Importing(ctx, gate, false, func(batch store.Batch) error {
		if _, _, err := Learn(ctx, batch, log, file, markers, nil); !errors.Is(err, transcript.ErrNoTurns) {
			return err
		}
		return nil
	})
}

func logOf(log transcript.Log) store.Log {
	if absolute, err := filepath.Abs(log.Path); err == nil {
		log.Path = absolute
	}
	return store.Log{Path: log.Path, Size: log.Size, Modified: log.Modified}
}
