package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/digest"
	"predict-lsp/predict/internal/privacy"
)

// A Log is a transcript file as it was when it was read.
type Log struct {
	Path     string // absolute
	Size     int64
	Modified time.Time
	Only     string // if set, the one conversation of it that is to be read
}

func (l Log) hash() hash {
	if l.Only == "" {
		return hashOf(l.Path)
	}
	return hashOf(l.Path, l.Only)
}

// An Import remembers the prompts of one log, once each, as its turns are read.
// [Store.Watch] reports the new ones, in this process too.
type Import struct {
	Batch
	// Turn, if set, holds back every write until it is closed. Logs can then be read side by side, yet stored in order.
	Turn <-chan struct{}

	log     Log
	cue     Cue
	threads map[string]*loggedThread
	current *loggedThread
	prompts []Sent
	digests []exchange
	tally   Tally
}

// A Batch is some logs and exports that are read together. The secrets found in them leave the rest of the store at its end,
// since that takes a pass over every prompt.
type Batch struct {
	store *Store
	gate  *privacy.Gate
	asked bool
	found func(conversation string, pass privacy.Pass)
}

// Importing runs read on a batch. asked says that the person asked for it, and so for prompts from before a forget, too.
func (s *Store) Importing(ctx context.Context, gate *privacy.Gate, asked bool, read func(Batch) error) error {
	var mu sync.Mutex
	var purge privacy.Purge
	err := read(Batch{s, gate, asked, func(conversation string, pass privacy.Pass) {
		mu.Lock()
		defer mu.Unlock()
		purge.Add(conversation, pass, nil)
	}})
	if purge.Empty() {
		return err
	}
	return errors.Join(err, s.explain(s.writeNow(context.WithoutCancel(ctx), func(w *writer) error { return w.purge(&purge, nil) })))
}

type loggedThread struct {
	*thread
	judge *privacy.Log
}

// Import starts on a log.
func (b Batch) Import(log Log, cue Cue) *Import {
	return &Import{Batch: b, log: log, cue: cue, threads: map[string]*loggedThread{}}
}

// Take reads the next turn, which belongs to c. c's own turns are not looked at.
// named says that c.ID came from the chat tool, and was not made up from the log's path.
func (i *Import) Take(ctx context.Context, c chat.Conversation, named bool, turn chat.Turn) error {
	if i.log.Only != "" && c.ID != i.log.Only {
		return nil
	}
	if i.current == nil || i.current.ID != c.ID {
		i.endThread()
		if i.current = i.threads[c.ID]; i.current == nil {
			judge := i.gate.Read(c, i.log.Path, i.log.Modified)
			i.current = &loggedThread{newThread(c, judge.Pass, i.cue), judge}
			i.current.named, i.current.clock = named, i.log.Modified
			i.threads[c.ID] = i.current
		}
	}
	t := i.current
	t.Root, t.Host = cmp.Or(c.Root, t.Root), cmp.Or(c.Host, t.Host)
	withheld := t.judge.Withholds(t.Root, turn)
	if withheld && turn.Role == chat.User {
		i.tally.Withheld++
	}
	t.take(turn, withheld)
	if i.prompts = append(i.prompts, t.takePrompts(false)...); len(i.prompts) < batchSize {
		return nil
	}
	return i.save(ctx, nil)
}

func (i *Import) endThread() {
	if t := i.current; t != nil {
		i.prompts, i.digests = append(i.prompts, t.takePrompts(true)...), append(i.digests, t.lastExchanges(digest.Kept)...)
		t.recent, t.recentPrompts = nil, nil
		i.found(t.ID, t.pass)
	}
}

// Finish saves the rest, and notes that the log has been read.
func (i *Import) Finish(ctx context.Context) (Tally, error) {
	i.endThread()
	err := i.save(ctx, &i.log)
	return i.tally, err
}

func (i *Import) save(ctx context.Context, read *Log) error {
	if i.Turn != nil {
		<-i.Turn
	}
	if err := i.date(ctx); err != nil {
		return err
	}
	tally, err := i.store.addInBatches(ctx, i.prompts, i.digests, read)
	i.tally, i.prompts, i.digests = i.tally.Plus(tally), nil, nil
	return err
}

// date says when the prompts to be saved were sent. One that states no time may be as old as the last reading of its log.
func (i *Import) date(ctx context.Context) error {
	var lastRead int64
	if !i.asked {
		err := i.store.read(ctx, func(tx *sql.Tx) (err error) {
			lastRead, err = number(tx, "SELECT modified FROM logs WHERE path = ?", i.store.vault.blind(i.log.hash()))
			return err
		})
		if err != nil {
			return err
		}
	}
	for n := range i.prompts {
		p := &i.prompts[n]
		if p.asked = i.asked; p.stated.IsZero() {
			if p.stated = p.about.Time; p.stated.UnixNano() < lastRead || lastRead != 0 && p.stated.Equal(i.log.Modified) {
				p.stated = time.Unix(0, lastRead)
			}
		}
	}
	return nil
}

// Unread returns the logs that are new, or have changed since they were read.
func (s *Store) Unread(ctx context.Context, logs []Log) (unread []Log, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		unread = nil
		for _, log := range logs {
			same, err := number(tx, "SELECT 1 FROM logs WHERE path = ? AND size = ? AND modified = ?", s.vault.blind(log.hash()), log.Size, log.Modified.UnixNano())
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
