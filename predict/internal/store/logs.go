package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"predict-lsp/context/chat"
)

// A Log is a transcript file as it was when it was read.
type Log struct {
	Path     string // absolute
	Size     int64
	Modified time.Time
}

// An Import remembers the prompts of one log, once each, as its turns are read.
// [Store.Watch] reports the new ones, in this process too.
type Import struct {
	// Gate, if set, holds back every write until it is closed. Logs can then be read side by side, yet stored in order.
	Gate <-chan struct{}

	store   *Store
	log     Log
	cue     Cue
	threads map[string]*thread
	current *thread
	prompts []Sent
	digests []exchange
	tally   Tally
}

// Import starts on a log.
func (s *Store) Import(log Log, cue Cue) *Import {
	return &Import{store: s, log: log, cue: cue, threads: map[string]*thread{}}
}

// Take reads the next turn, which belongs to c. c's own turns are not looked at.
// named says that c.ID came from the chat tool, and was not made up from the log's path.
func (i *Import) Take(ctx context.Context, c chat.Conversation, named bool, turn chat.Turn) error {
	if i.current == nil || i.current.ID != c.ID {
		i.endThread()
		if i.current = i.threads[c.ID]; i.current == nil {
			i.current = newThread(c, i.cue)
			i.current.named, i.current.clock = named, i.log.Modified
			i.threads[c.ID] = i.current
		}
	}
	i.current.Root, i.current.Host = cmp.Or(c.Root, i.current.Root), cmp.Or(c.Host, i.current.Host)
	i.current.take(turn)
	if i.prompts = append(i.prompts, i.current.takePrompts(false)...); len(i.prompts) < batchSize {
		return nil
	}
	return i.save(ctx, func(*writer) error { return nil })
}

func (i *Import) endThread() {
	if t := i.current; t != nil {
		i.prompts, i.digests = append(i.prompts, t.takePrompts(true)...), append(i.digests, t.lastExchanges()...)
		t.recent, t.recentPrompts = nil, nil
	}
}

// Finish saves the rest, and notes that the log has been read.
func (i *Import) Finish(ctx context.Context) (Tally, error) {
	i.endThread()
	err := i.save(ctx, func(w *writer) error {
		return w.exec("REPLACE INTO logs VALUES (?, ?, ?)", w.vault.blindText(i.log.Path), i.log.Size, i.log.Modified.UnixNano())
	})
	return i.tally, err
}

func (i *Import) save(ctx context.Context, also func(*writer) error) error {
	if i.Gate != nil {
		<-i.Gate
	}
	tally, err := i.store.addInBatches(ctx, i.prompts, func(w *writer) error {
		if err := w.putDigests(i.digests); err != nil {
			return err
		}
		return also(w)
	})
	i.tally, i.prompts, i.digests = i.tally.Plus(tally), nil, nil
	return err
}

// Unread returns the logs that are new, or have changed since they were imported.
func (s *Store) Unread(ctx context.Context, logs []Log) ([]Log, error) {
	var unread []Log
	err := s.read(ctx, func(tx *sql.Tx) error {
		unread = nil
		for _, log := range logs {
			same, err := number(tx, "SELECT 1 FROM logs WHERE path = ? AND size = ? AND modified = ?",
				s.vault.blindText(log.Path), log.Size, log.Modified.UnixNano())
			if err != nil {
				return err
			}
			if same == 0 {
				unread = append(unread, log)
			}
		}
		return nil
	})
	return unread, err
}
