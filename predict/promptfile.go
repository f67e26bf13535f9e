package predict

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// A followedLog is the transcript behind a prompt file.
type followedLog struct {
	host, home, mapped string // what it was looked for by
	stop               context.CancelFunc

	path     string // empty until it is found
	evidence string // why this one, for the status
}

// pending is what a prompt file showed. Its editor exits before the prompt is sent, so the next launch settles it.
type pending struct {
	After  string // the key of the exchange that it followed
	Offers []session.Offer
}

// followLog reports whether the box is a prompt file, and starts following its log if it is not doing so yet.
func (b *Box) followLog(text []byte) bool {
	e := b.engine
	host, recognised := transcript.PromptFile(b.path)
	mapped := b.mappedTranscript()
	if !recognised && mapped == "" || !b.project.settings.Enabled {
		return false
	}
	home := b.home()
	if b.log != nil && b.log.home == home && b.log.mapped == mapped {
		return true
	}
	ctx, stop := context.WithCancel(e.ctx)
	log := &followedLog{host: host, home: home, mapped: mapped, stop: stop}
	e.locked(func() {
		b.become(notAChat)
		b.become(promptFile)
		b.log = log
		b.advance(chat.Conversation{ID: b.uri, Host: host, Busy: true}, nil) // an empty prompt waits for the log
	})
	read, markRead := context.WithTimeout(ctx, startGrace)
	defer markRead()
	prompt, markers := string(text), b.project.markers()
	e.jobs.Go("follow a log", func() { b.follow(ctx, log, prompt, markers, markRead) })
	<-read.Done()
	return true
}

// mappedTranscript returns the transcript that the user's settings give this file, or "".
func (b *Box) mappedTranscript() string {
	transcripts := b.project.settings.Transcripts
	if b.path == "" || len(transcripts) == 0 {
		return ""
	}
	for _, glob := range slices.Sorted(maps.Keys(transcripts)) {
		byName, _ := filepath.Match(glob, filepath.Base(b.path)) // a malformed glob matches nothing
		byPath, _ := filepath.Match(b.absolute(glob), b.path)
		if path := b.absolute(transcripts[glob]); (byName || byPath) && path != b.path {
			return path
		}
	}
	return ""
}

func (b *Box) absolute(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(b.project.root, path)
}

func (b *Box) follow(ctx context.Context, log *followedLog, prompt string, markers transcript.Markers, markRead func()) {
	e := b.engine
	found, exists := transcript.Log{Path: log.mapped, Evidence: "named in the transcripts setting"}, true
	if log.mapped == "" {
		found, exists = transcript.FindLog(log.host, log.home, prompt)
	}
	first := true
	deliver := func(c chat.Conversation) {
		defer markRead()
		e.locked(func() {
			if ctx.Err() != nil {
				return
			}
			c.ID, c.Host = cmp.Or(c.ID, found.Path, b.uri), cmp.Or(c.Host, log.host, b.options.Host)
			var sent []int
			if first {
				b.leaveConversation()
			} else if c.ID == b.conversation.ID {
				sent = b.composer.Appended(b.conversation.Turns, c.Turns)
			}
			log.path, log.evidence = found.Path, found.Evidence
			if b.advance(c, sent); first && !b.private() {
				place := b.pendingPlace()
				e.jobs.Go("catch up on a log", func() { b.catchUp(ctx, *log, markers, place, c) })
			}
			first = false
		})
	}
	if exists {
		err := transcript.Follow(ctx, found.Path, markers, deliver)
		if err == nil {
			return
		}
		e.problem("Cannot follow the transcript: %v", err)
	}
	found = transcript.Log{Evidence: "no readable log of this project was found"}
	deliver(chat.Conversation{})
}

// catchUp settles what the last launch showed, and learns what was sent since.
func (b *Box) catchUp(ctx context.Context, log followedLog, markers transcript.Markers, place store.Place, c chat.Conversation) {
	e := b.engine
	kept, err := e.openStore(ctx)
	if err != nil {
		return
	}
	if last, found, err := store.NoteAt[pending](ctx, kept, place); found && err == nil {
		if sent, ok := promptAfter(c.Turns, last.After); ok {
			e.locked(func() {
				kept.DeleteNote(place)
				b.settle(session.Restore(last.Offers), sent)
			})
		}
	}
	paths := []string{log.mapped}
	if log.mapped == "" {
		paths = transcript.ProjectLogs(log.host, log.home, time.Time{})
	}
	if err := logs.CatchUp(ctx, kept, paths, markers); err != nil && ctx.Err() == nil {
		e.log.Warn("catching up on the agent's logs", "cause", err)
	}
}

func (b *Box) pendingPlace() store.Place {
	return store.Place{Kind: "pending", Project: b.project.root, Conversation: b.conversation.ID}
}

func (b *Box) keepPending() {
	const keptConversations = 16
	if offers := b.screen.Unsettled(); b.kind == promptFile && !b.private() && len(offers) > 0 {
		place, note := b.pendingPlace(), pending{exchangeKey(b.conversation.Turns), offers}
		b.engine.keep(func(s *store.Store) { s.PutNote(place, note, keptConversations) })
	}
}

// exchangeKey names the end of turns, whatever came before, since only a long log's newest turns are read.
func exchangeKey(turns []chat.Turn) string { return session.Key("", turns[max(len(turns)-2, 0):]) }

func promptAfter(turns []chat.Turn, key string) (string, bool) {
	for i, turn := range slices.Backward(turns) {
		if turn.Role == chat.User && exchangeKey(turns[:i]) == key {
			return turn.Content, true
		}
	}
	return "", false
}
