package predict

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/internal/git"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

const (
	pendingKind  = "pending"
	keptPendings = 16             // conversations of one project
	pendingFor   = 24 * time.Hour // an older one is looked into once more, and then dropped
	anchorTurns  = 6
)

// pending is what a prompt file showed. Its editor exits before the prompt is sent, so the next launch settles it.
type pending struct {
	Log    string
	Anchor string // of the conversation at that time
	Offers []session.Offer
	Asked  bool // a model had answered
}

func (b *Box) keepPending() {
	if b.kind != promptFile || b.log.path == "" || b.private() {
		return
	}
	place := store.Place{Kind: pendingKind, Project: b.project.root, Conversation: b.conversation.ID}
	if note := (pending{b.log.path, anchorOf(b.conversation.Turns), b.screen.Unsettled(), b.modelAnswered()}); len(note.Offers) > 0 || note.Asked {
		b.engine.keep(func(s *store.Store) { s.PutNote(place, note, keptPendings) })
	}
}

// catchUp learns what was sent to the box's agent. On opening it also settles what earlier launches showed,
// and goes through the project's other logs.
func (b *Box) catchUp(ctx context.Context, log followedLog, project string, opening bool) {
	kept, err := b.engine.openStore(ctx)
	if err != nil {
		return
	}
	if opening {
		err = b.settlePending(ctx, kept, project, log.markers)
	}
	if log.mapped == "" || !tracked(ctx, log.path) {
		err = errors.Join(err, logs.CatchUp(ctx, kept, []string{log.path}, log.markers))
	}
	if opening && log.mapped == "" && ctx.Err() == nil {
		err = errors.Join(err, logs.CatchUp(ctx, kept, transcript.ProjectLogs(log.host, log.home), log.markers))
	}
	if err != nil && ctx.Err() == nil {
		b.engine.log.Warn("catching up on the agent's logs", "cause", err)
	}
}

// tracked reports whether a transcript is in git. It may then have come with a clone, and hold someone else's prompts.
func tracked(ctx context.Context, path string) bool {
	folder, name := filepath.Split(path)
	if _, versioned := git.Top(filepath.Clean(folder)); !versioned {
		return false
	}
	repo, err := git.Open(ctx, folder)
	if err != nil {
		return false
	}
	_, err = repo.Output(ctx, "ls-files", "--error-unmatch", "--", name)
	return err == nil
}

func (b *Box) settlePending(ctx context.Context, kept *store.Store, project string, markers transcript.Markers) error {
	notes, err := store.Notes[pending](ctx, kept, pendingKind, project)
	for _, note := range notes {
		var turns []chat.Turn
		current := false
		b.engine.locked(func() { turns, current = b.conversation.Turns, b.conversation.ID == note.Conversation })
		if !current {
			turns = turnsSince(ctx, note, markers)
		}
		sent := promptsAfter(turns, note.Value.Anchor)
		b.engine.locked(func() {
			switch {
			case ctx.Err() != nil || b.private():
				return
			case len(sent) > 0:
				screen := &session.Screen{}
				screen.Restore(note.Value.Offers)
				b.settle(note.Conversation, screen, note.Value.Asked, turns[sent[0]].Content)
			case current && anchorOf(b.conversation.Turns) == note.Value.Anchor:
				b.screen.Restore(note.Value.Offers) // the same prompt, opened again
			case time.Since(note.Time) < pendingFor:
				return
			}
			kept.DeleteNote(note.Place)
		})
	}
	return err
}

// turnsSince returns the turns around a note's anchor from its log, or none if that has not been written to since.
func turnsSince(ctx context.Context, note store.Note[pending], markers transcript.Markers) (turns []chat.Turn) {
	const clockSlack = 2 * time.Second // file times are coarse
	file, err := os.Open(note.Value.Log)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.ModTime().Before(note.Time.Add(-clockSlack)) {
		return nil
	}
	errFound, anchor := errors.New("found"), anchorOf(nil)
	err = logs.Read(ctx, note.Value.Log, file, markers, func(c chat.Conversation, _ bool, turn chat.Turn) error {
		if c.ID != note.Conversation {
			return nil
		}
		if turns = append(turns[max(len(turns)-2*anchorTurns, 0):], turn); turn.Role == chat.User {
			if anchor == note.Value.Anchor {
				return errFound
			}
			anchor = anchorOf(turns)
		}
		return nil
	})
	if !errors.Is(err, errFound) {
		return nil
	}
	return turns
}

// anchorOf names the last prompt of turns by itself and the few turns before it. It does not change when the reply
// grows, or when a long log's oldest turns are no longer read.
func anchorOf(turns []chat.Turn) string {
	for len(turns) > 0 && turns[len(turns)-1].Role != chat.User {
		turns = turns[:len(turns)-1]
	}
	hash := sha256.New()
	for _, turn := range turns[max(len(turns)-anchorTurns, 0):] {
		_, _ = fmt.Fprintf(hash, "%s %d %.200q", turn.Role, turn.Time.UnixMilli(), turn.Content) // a hash takes every write
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// promptsAfter returns where the prompts are that follow an anchor, or none if it is not in turns.
func promptsAfter(turns []chat.Turn, anchor string) (at []int) {
	for i, turn := range slices.Backward(turns) {
		if turn.Role != chat.User {
			continue
		}
		if anchorOf(turns[:i+1]) == anchor {
			return at
		}
		at = slices.Insert(at, 0, i)
	}
	if anchor != anchorOf(nil) {
		return nil
	}
	return at
}
