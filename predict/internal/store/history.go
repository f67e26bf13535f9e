package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

// A Kept is a remembered prompt, with its digest if it has one.
type Kept struct {
	candidate.Prompt
	Key    Key
	Digest *Digest
}

// History returns everything that is remembered of each selected prompt, oldest first.
func (s *Store) History(ctx context.Context, selection Selection) ([]Kept, error) {
	picker, err := s.picker(ctx, selection)
	if err != nil {
		return nil, err
	}
	var history []Kept
	err = s.read(ctx, func(tx *sql.Tx) error {
		digests, err := decoded[Digest](s.vault, tx, "digests")
		if err != nil {
			return err
		}
		history = nil
		places := map[int64]int{}
		return s.vault.eachPrompt(tx, func(r row) {
			kept := Kept{r.Prompt, r.key(), digests[r.id]}
			kept.Key.After = 0
			if i, found := places[r.previous]; found {
				kept.Previous, kept.Key.After = history[i].Text, history[i].Key.Slot
			}
			places[r.id] = len(history)
			history = append(history, kept)
		})
	})
	history = slices.DeleteFunc(history, func(k Kept) bool {
		texts := []string{k.Text}
		if d := k.Digest; d != nil && selection.Derived {
			texts = append(append(texts, d.Goal, d.Result), d.Gaps...)
		}
		return !picker.holds(k.Project) || !picker.findsAny(texts)
	})
	return oldestFirst(history, func(k *Kept) time.Time { return k.Time }), err
}

// AllNotes returns every text of each selected note, oldest first.
func (s *Store) AllNotes(ctx context.Context, selection Selection) ([]Note[[]string], error) {
	picker, err := s.picker(ctx, selection)
	if err != nil {
		return nil, err
	}
	var notes []Note[[]string]
	err = s.read(ctx, func(tx *sql.Tx) error {
		notes = nil
		return s.vault.eachNote(tx, func(r noteRow) {
			texts := slices.DeleteFunc(append(stringsIn(r.Value), r.Name), func(text string) bool { return text == "" })
			if slices.Sort(texts); len(texts) > 0 && picker.holds(r.Project) && picker.findsAny(texts) {
				notes = append(notes, Note[[]string]{Place{Kind: r.kind, Project: r.Project, Conversation: r.Conversation}, r.time, slices.Compact(texts)})
			}
		})
	})
	return notes, err
}

// Restore remembers what another store's [Store.History] returned. likenesses describe its projects, by their folders there.
func (b Batch) Restore(ctx context.Context, history []Kept, likenesses map[string]project.Likeness) (Tally, error) {
	here, err := b.store.place(ctx, likenesses)
	if err != nil {
		return Tally{}, err
	}
	// The times are another machine's, so only a project's settings can withhold a prompt.
	type origin struct{ conversation, project string }
	judges := map[origin]*privacy.Log{}
	for i := range history {
		kept := &history[i]
		if id, found := here[kept.Project]; found {
			kept.Project = id
		}
		from := origin{kept.Conversation, kept.Project}
		if judges[from] == nil {
			judges[from] = b.gate.Read(chat.Conversation{ID: kept.Conversation, Root: kept.Project}, "", time.Time{})
		}
		judges[from].Withholds(kept.Project, chat.Turn{Role: chat.User, Content: kept.Text})
	}
	var prompts []Sent
	var digests []exchange
	var withheld Tally
	for _, kept := range history {
		pass := judges[origin{kept.Conversation, kept.Project}].Pass
		sent := Sent{text: pass.Prompt(kept.Text), about: kept.Prompt, key: kept.Key, stated: kept.Time, asked: b.asked}
		if pass.Private() {
			withheld.Withheld++
		}
		if sent.about.Text = ""; sent.text.String() == "" {
			continue
		}
		if prompts = append(prompts, sent); kept.Digest != nil {
			digests = append(digests, exchangeOf(pass, sent, *kept.Digest))
		}
	}
	for from, judge := range judges {
		b.found(from.conversation, judge.Pass)
	}
	tally, err := b.store.addInBatches(ctx, prompts, digests, nil)
	return tally.Plus(withheld), err
}
