package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"predict-lsp/predict/internal/candidate"
)

// A Tally counts what became of the prompts offered to the store.
type Tally struct {
	New       int
	Known     int
	Forgotten int // these stay forgotten
	Withheld  int // they were sent while incognito or off
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.New + other.New, t.Known + other.Known, t.Forgotten + other.Forgotten, t.Withheld + other.Withheld}
}

// Add remembers prompts that the caller has itself learnt, so [Store.Watch] does not report them back.
// If one of them was forgotten, Watch has the caller learn everything anew.
func (s *Store) Add(prompts ...Sent) {
	relearnt := s.news.relearnings()
	s.push(change{prompts: prompts, write: func(w *writer) error {
		tally, err := w.add(prompts, func(id int64) { w.own = append(w.own, added{id, relearnt}) })
		w.refused = w.refused || tally.Forgotten > 0
		return err
	}})
}

func (w *writer) add(prompts []Sent, stored func(id int64)) (Tally, error) {
	var tally Tally
	var lastSlot hash
	var last int64
	for _, sent := range prompts {
		s := w.sightingOf(sent.key, sent.about.Time)
		old, seen, err := w.recognise(sent)
		if err != nil {
			return tally, err
		}
		if seen {
			if err = w.seeAgain(s, old); err == nil {
				s.prompt, err = w.remembered(old.prompt)
			}
		} else {
			if sent.key.After != lastSlot {
				last, err = w.promptAt(sent.key.After)
			}
			if err == nil {
				s.prompt, err = w.addNew(sent, s, last)
			}
		}
		switch {
		case err != nil:
			return tally, err
		case s.prompt == 0:
			tally.Forgotten++
		case seen:
			tally.Known++
		default:
			tally.New++
			w.announce = true
			stored(s.prompt)
		}
		lastSlot, last = sent.key.Slot, s.prompt
	}
	return tally, nil
}

// remembered returns id, or 0 if that prompt was forgotten.
func (w *writer) remembered(id int64) (int64, error) {
	return number(w, "SELECT id FROM prompts WHERE id = ?", id)
}

// addNew returns 0 for a prompt that the person has since told the store to forget.
func (w *writer) addNew(sent Sent, s sighting, previous int64) (int64, error) {
	allowed, err := w.admit(sent, previous)
	if err == nil && allowed {
		s.prompt, err = w.insert("INSERT INTO prompts VALUES (NULL, ?, ?, ?)", s.time, previous, w.vault.seal(encode(sent.key, sent.Prompt())))
	}
	if err != nil {
		return 0, err
	}
	return s.prompt, w.see(s)
}

// A body is the key, then the project, host, conversation, cue and text with a zero byte between them.
func encode(key Key, p candidate.Prompt) []byte {
	body := key.bytes()
	for _, field := range []string{p.Project, p.Host, p.Conversation, p.Cue} {
		body = append(append(body, strings.ReplaceAll(field, "\x00", "")...), 0)
	}
	return append(body, p.Text...)
}

var keyBytes = binary.Size(Key{})

// A decoder keeps one copy of the strings that many prompts share.
type decoder map[string]string

func (d decoder) prompt(body []byte) (p candidate.Prompt, err error) {
	rest := body[min(keyBytes, len(body)):]
	for _, field := range []*string{&p.Project, &p.Host, &p.Conversation, &p.Cue} {
		raw, after, found := bytes.Cut(rest, []byte{0})
		if !found {
			return p, errDamaged
		}
		if *field, found = d[string(raw)]; !found {
			*field = string(raw)
			d[*field] = *field
		}
		rest = after
	}
	p.Text = string(rest)
	return p, nil
}

// A row is a stored prompt. Its body is valid only while it is being visited.
type row struct {
	candidate.Prompt
	id, previous int64
	body         []byte
}

func (r row) key() (k Key) {
	_, _ = binary.Decode(r.body, binary.BigEndian, &k) // a body that gave a prompt is long enough
	return k
}

// rewritePrompts stores anew those that edit changes, and returns how many that was.
func (w *writer) rewritePrompts(edit func(*row)) (int, error) {
	bodies := map[int64][]byte{}
	err := w.vault.eachPrompt(w, func(r row) {
		before := r.Prompt
		if edit(&r); r.Prompt != before {
			bodies[r.id] = encode(r.key(), r.Prompt)
		}
	})
	if err != nil {
		return 0, err
	}
	return len(bodies), w.replaceBodies("prompts", w.vault, bodies)
}

// eachPrompt visits every prompt, in the order they were stored.
func (v vault) eachPrompt(from source, visit func(row)) error {
	return v.eachPromptWhere(from, "id > ?", 0, visit)
}

func (v vault) eachPromptWhere(from source, condition string, arg int64, visit func(row)) error {
	var r row
	var millis int64
	var sealed sql.RawBytes
	shared := decoder{}
	query := "SELECT id, time, previous, body FROM prompts WHERE " + condition + " ORDER BY id"
	return each(from, query, []any{arg}, []any{&r.id, &millis, &r.previous, &sealed}, func() (err error) {
		if r.body, err = v.unseal(sealed); err != nil {
			return err
		}
		if r.Prompt, err = shared.prompt(r.body); err != nil {
			return err
		}
		r.Time = time.UnixMilli(millis)
		visit(r)
		return nil
	})
}

// Load returns every remembered prompt, oldest first. [Store.Watch] reports what changes from here on.
func (s *Store) Load(ctx context.Context) ([]candidate.Prompt, error) {
	var prompts []candidate.Prompt
	err := s.read(ctx, func(tx *sql.Tx) error {
		at, err := markOf(tx)
		if err != nil {
			return err
		}
		if prompts, err = s.promptsAfter(tx, 0, nil); err == nil {
			s.news.advance(at)
		}
		return err
	})
	return prompts, err
}

// promptsAfter returns the prompts stored after the one with that id, oldest first, except those in skip.
func (s *Store) promptsAfter(tx *sql.Tx, after int64, skip map[int64]bool) ([]candidate.Prompt, error) {
	count, err := number(tx, "SELECT count(*) FROM prompts WHERE id > ?", after)
	if err != nil {
		return nil, err
	}
	idOf := s.projectIDs()
	prompts, texts := make([]candidate.Prompt, 0, count), make(map[int64]string, count)
	if after > 0 {
		const precedeThose = "id IN (SELECT previous FROM prompts WHERE id > ?1 AND previous <= ?1)"
		if err := s.vault.eachPromptWhere(tx, precedeThose, after, func(r row) { texts[r.id] = r.Text }); err != nil {
			return nil, err
		}
	}
	err = s.vault.eachPromptWhere(tx, "id > ?", after, func(r row) {
		if texts[r.id], r.Previous = r.Text, texts[r.previous]; !skip[r.id] {
			r.Project = idOf(r.Project)
			prompts = append(prompts, r.Prompt)
		}
	})
	return oldestFirst(prompts, func(p *candidate.Prompt) time.Time { return p.Time }), err
}

// oldestFirst sorts stably by way of positions, since the values are large to move about.
func oldestFirst[T any](values []T, timeOf func(*T) time.Time) []T {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(timeOf(&values[a]).Compare(timeOf(&values[b])), a-b) })
	sorted := make([]T, len(values))
	for i, from := range order {
		sorted[i] = values[from]
	}
	return sorted
}

// batchSize keeps each transaction short, so that running servers get their turn.
const batchSize = 1000

// addInBatches saves the digests, and notes the log that has been read if there is one, in the last transaction.
func (s *Store) addInBatches(ctx context.Context, prompts []Sent, digests []exchange, read *Log) (Tally, error) {
	s.queue.settle(ctx)
	var total Tally
	for {
		batch := prompts[:min(batchSize, len(prompts))]
		prompts = prompts[len(batch):]
		var tally Tally
		err := s.writeNow(ctx, func(w *writer) (err error) {
			if tally, err = w.add(batch, func(int64) {}); err != nil || len(prompts) > 0 {
				return err
			}
			if err := w.putDigests(digests); err != nil || read == nil {
				return err
			}
			return w.exec("REPLACE INTO logs VALUES (?, ?, ?)", w.vault.blind(read.hash()), read.Size, read.Modified.UnixNano())
		})
		if err != nil {
			return total, s.explain(err)
		}
		if total = total.Plus(tally); len(prompts) == 0 {
			return total, nil
		}
		if err := ctx.Err(); err != nil {
			return total, err
		}
	}
}
