package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
	"predict-lsp/predict/internal/privacy"
)

// The scopes of sweeps. Their hashes are part of the store's format.
var (
	everything = hashOf("everything")
	anything   = hashOf("anything") // every forget moves this one
)

func projectScope(id string) hash      { return hashOf("project", id) }
func conversationScope(id string) hash { return hashOf("conversation", id) }

func (w *writer) sweep(scopes ...hash) error {
	for _, scope := range scopes {
		if err := w.exec("REPLACE INTO sweeps VALUES (?, ?)", w.vault.blind(scope), time.Now().UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}

// swept returns when any of the scopes was last forgotten, or the zero time.
func (w *writer) swept(scopes ...hash) (last time.Time, err error) {
	for _, scope := range scopes {
		millis, err := number(w, "SELECT time FROM sweeps WHERE scope = ?", w.vault.blind(scope))
		if err != nil {
			return last, err
		}
		if at := time.UnixMilli(millis); millis != 0 && at.After(last) {
			last = at
		}
	}
	return last, nil
}

// sweptAway reports whether a prompt that is new to the store was sent before its project, or everything, was forgotten.
// Someone who asks for an import wants old conversations, but not the rest of one that they had forgotten.
func (w *writer) sweptAway(sent Sent, previous int64) (bool, error) {
	if !sent.asked {
		last, err := w.sweptAround(sent.about.Project, sent.dir)
		return sent.before(last), err
	}
	if previous != 0 || sent.key.Moment == 0 && !sent.key.Live {
		return false, nil
	}
	last, err := w.swept(conversationScope(sent.about.Conversation))
	return sent.before(last), err
}

// sweptAround returns when everything was last forgotten, or a project under any name that it had for someone working in dir.
func (w *writer) sweptAround(root, dir string) (time.Time, error) {
	if last, err := w.swept(anything); last.IsZero() { // which spares a look at the disk
		return last, err
	}
	scopes := []hash{everything, projectScope(root)}
	for _, top := range project.Tops(cmp.Or(dir, root)) {
		scopes = append(scopes, projectScope(top))
	}
	return w.swept(scopes...)
}

// copiesForgotten reports whether a forgotten exchange had the same words in the same place. A fork keeps those, and nothing else.
// A live prompt is told of before its reply, so any reply fits it.
func (w *writer) copiesForgotten(k Key) (bool, error) {
	exchange := Key{Script: k.Script, Answer: k.Answer, Live: k.Live && k.Answer == 0}
	if copied, asked := w.copies[exchange]; asked { // the query reads every repeat of the exchange
		return copied, nil
	}
	found, err := number(w, "SELECT 1 FROM sightings WHERE script = ? AND (answer IN (0, ?) OR ?) AND prompt NOT IN (SELECT id FROM prompts) LIMIT 1",
		w.vault.blind(k.Script), w.vault.blind(k.Answer), exchange.Live)
	if err != nil {
		return false, err
	}
	w.copies[exchange] = found == 1
	return found == 1, nil
}

// Unforgotten returns what is left to share of a conversation that is still open after a forget.
// Without this, a model would be told the forgotten turns, and its summary would bring them back. Prompts before the last few are left out unseen.
func (s *Store) Unforgotten(ctx context.Context, shared privacy.Shared, last int) (privacy.Shared, error) {
	left := shared
	err := s.read(ctx, func(tx *sql.Tx) error {
		if at, err := markOf(tx); err != nil || at.forgettings == 0 || s.outdated != nil {
			return err
		}
		w := s.writerOn(context.WithoutCancel(ctx), tx)
		if err := w.readErasures(); err != nil {
			return err
		}
		root := shared.About().Root
		erased := func(text string) bool { return covering(w.erasures, root, text) != nil }
		forgotten, err := w.forgottenIn(shared, last, erased)
		left = shared.Without(func(turn int) bool { return forgotten[turn] }, erased)
		return err
	})
	if err != nil {
		return privacy.Shared{}, err
	}
	return left, nil
}

// forgottenIn says, for each turn that begins an exchange, whether that is forgotten.
func (w *writer) forgottenIn(shared privacy.Shared, last int, erased func(string) bool) ([]bool, error) {
	c, turns := shared.About(), shared.Turns()
	swept, err := w.sweptSince(c, shared.Since())
	if err != nil {
		return nil, err
	}
	from := lastPromptsStart(turns, last)
	prompts := threadOf(shared, from, len(turns), noCue).takePrompts(true)
	forgotten := slices.Repeat([]bool{true}, len(turns))
	after := swept.IsZero() // the turns from here on came after the sweep
	for i := from; i < len(turns); i++ {
		gone, at := false, turns[i].Time
		if turns[i].Role == chat.User && !shared.Withholds(i) && privacy.Typed(turns[i].Content) != "" {
			var learnt time.Time
			if gone, learnt, err = w.fateOf(prompts[0]); err != nil {
				return nil, err
			}
			gone, at, prompts = gone || erased(prompts[0].text.String()), cmp.Or(learnt, at), prompts[1:]
		}
		after = after || !at.Before(swept)
		forgotten[i] = gone || !after
	}
	return forgotten, nil
}

// fateOf reports whether a prompt was forgotten, and when it was learnt if it is remembered from being seen live.
func (w *writer) fateOf(sent Sent) (gone bool, learnt time.Time, err error) {
	old, seen, err := w.recognise(sent)
	if err != nil {
		return false, learnt, err
	}
	if !seen {
		gone, err = w.copiesForgotten(sent.key)
		return gone, learnt, err
	}
	id, err := w.remembered(old.prompt)
	if id != 0 && old.live {
		learnt = time.UnixMilli(old.time)
	}
	return id == 0, learnt, err
}

// sweptSince returns when a conversation was forgotten whole: it had something in the store then, or was open.
func (w *writer) sweptSince(c chat.Conversation, opened time.Time) (time.Time, error) {
	around, err := w.sweptAround(c.Root, c.Dir)
	if err != nil || around.After(opened) {
		return around, err
	}
	return w.swept(conversationScope(c.ID))
}
