package predict

import (
	"context"
	"slices"

	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/store"
)

const starterKind = "starter"

// A pooled starter is a note in the place of the conversation that it came from.
type pooled = store.Note[followup.Item]

func startersIn(pool []pooled) []followup.Starter {
	starters := make([]followup.Starter, len(pool))
	for i, note := range pool {
		starters[i] = followup.Starter{Item: note.Value, Made: note.Time}
	}
	return starters
}

// readPool returns the project's starters that have not been sent, newest first. Call it without the lock.
func (e *Engine) readPool(ctx context.Context, root string) []pooled {
	var retiring chan struct{}
	if e.locked(func() { retiring = e.retiring }); retiring != nil && await(ctx, retiring) != nil {
		return nil
	}
	pool := notesOf[followup.Item](ctx, e, starterKind, root)
	// A prompt that was learnt from an agent's log, or as the editor closed, has not retired its starter yet.
	e.locked(func() { pool = e.retire(pool, func(text string) bool { return e.memory.model.Habit(text, root) > 0 }) })
	return pool
}

// retire removes the starters that are gone from the pool and from the store.
func (e *Engine) retire(pool []pooled, gone func(text string) bool) []pooled {
	return slices.DeleteFunc(pool, func(note pooled) bool {
		if !gone(note.Value.Text) {
			return false
		}
		if e.options.Memory == Remember {
			e.keep(func(s *store.Store) { s.DeleteNote(note.Place) })
		}
		return true
	})
}

// retireStarters removes those that the person has just sent, as they were or reworded.
func (b *Box) retireStarters(sent []int) {
	e, root, turns := b.engine, b.project.root, b.conversation.Turns
	if b.project.settings.Model == "" || b.private() {
		return
	}
	earlier, done, cut := e.retiring, make(chan struct{}), e.memory.cut
	e.retiring = done
	e.jobs.Go("retire starters", func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		pool := slices.DeleteFunc(notesOf[followup.Item](e.ctx, e, starterKind, root), func(note pooled) bool {
			return !slices.ContainsFunc(sent, func(i int) bool { return followup.WasSent(note.Value.Text, turns[i].Content, cut) })
		})
		e.locked(func() { e.retire(pool, func(string) bool { return true }) })
	})
}

// addStarters puts a call's starters in the pool, in place of any that say the same, and shows them to the project's empty chats.
func (e *Engine) addStarters(kept *store.Store, source store.Place, pool []pooled, starters []followup.Item) {
	if len(starters) == 0 {
		return
	}
	e.retire(pool, func(text string) bool { return followup.Holds(starters, text) })
	for _, starter := range slices.Backward(starters) { // the best is then the newest
		kept.PutNote(store.Place{Kind: starterKind, Project: source.Project, Conversation: source.Conversation, Name: starter.Text}, starter, followup.PoolSize)
	}
	for b := range e.boxes {
		if b.turn != nil && b.project.root == source.Project {
			b.loadPool()
		}
	}
}
