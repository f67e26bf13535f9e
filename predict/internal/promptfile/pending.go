package promptfile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/scene"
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
	Log    string `privacy:"id"`
	Mapped bool   // by the transcripts setting
	Anchor string `privacy:"id"` // of the conversation at that time
	Offers []session.Offer
	Asked  bool // a model had answered
}

// KeepPending stores what was shown in a scene, for the next launch to settle and catch up on. asked says that a model had answered.
func (l *Log) KeepPending(s *scene.Scene, screen *session.Screen, asked bool) {
	if l.Path == "" || s.Shared.Private() {
		return
	}
	anchor := anchorOf(l.whole.Turns)
	l.settled.Then(func() { // or it would replace a note that has not been read
		place := store.Place{Kind: pendingKind, Project: s.Root, Conversation: s.ID}
		// An offer begins with what was typed, which may be a paste or a secret.
		offers := slices.DeleteFunc(screen.Unsettled(), func(o session.Offer) bool {
			return s.Shared.Derived(o.Text).String() == "" || s.Shared.Draft(o.Text).String() != o.Text
		})
		note := s.Shared.Note(pending{l.Path, l.Mapped != "", anchor, offers, asked})
		l.memory.WithStore(func(kept *store.Store) { kept.PutNote(place, note, keptPendings) })
	})
}

// A sequel is a pending note, and its conversation as that went on.
type sequel struct {
	store.Note[pending]
	turns []chat.Turn
}

// SettlePending settles what earlier launches showed in a scene's project, and gives settled the verdicts.
// What they showed at this same prompt goes back on screen.
func (l *Log) SettlePending(s *scene.Scene, screen *session.Screen, settled func(conversation string, verdicts []session.Verdict)) {
	m, turns := l.memory, l.whole.Turns
	if s.Shared.Private() {
		l.settled.Fire()
		return
	}
	m.WithStore(func(kept *store.Store) {
		session.Go(m.Loop, "read what was shown earlier", func() []sequel { return l.sequels(kept, s, turns) }, func(sequels []sequel) {
			defer l.settled.Fire()
			for _, next := range sequels {
				switch sent := promptsAfter(next.turns, next.Value.Anchor); {
				case len(sent) > 0:
					shown := &session.Screen{}
					shown.Restore(next.Value.Offers)
					settled(next.Conversation, m.Settle(s, shown, next.Value.Asked, next.turns[:sent[0]+1]))
				case next.Conversation == s.ID && anchorOf(turns) == next.Value.Anchor:
					screen.Restore(next.Value.Offers)
				case time.Since(next.Time) < pendingFor:
					continue
				}
				kept.DeleteNote(next.Place)
			}
		})
	})
}

func (l *Log) sequels(kept *store.Store, s *scene.Scene, current []chat.Turn) (found []sequel) {
	notes, err := store.Notes[pending](context.Background(), kept, pendingKind, s.Root)
	if err != nil {
		l.memory.Log.Warn("reading what was shown earlier", "cause", err)
	}
	for _, note := range notes {
		turns := current
		if note.Conversation != s.ID {
			turns = turnsSince(l.ctx, note, l.markers)
			if l.learn(kept, note.Value.Log, note.Conversation, note.Value.Mapped); l.ctx.Err() != nil {
				continue // it is left for the next launch
			}
		}
		found = append(found, sequel{note, turns})
	}
	return found
}

// turnsSince returns the turns around a note's anchor from its log, or none if that has not been written to since.
func turnsSince(ctx context.Context, note store.Note[pending], markers transcript.Markers) (turns []chat.Turn) {
	const clockSlack = 2 * time.Second // file times are coarse
	file, err := transcript.Open(note.Value.Log)
	if err != nil {
		return nil
	}
	defer file.Close()
	if log, err := transcript.Stat(note.Value.Log); err != nil || log.Modified.Before(note.Time.Add(-clockSlack)) {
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
