package predict

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/store"
)

const (
	mostOpeners = 20
	usualFrom   = 2 // times sent
)

// starterGuard judges a starter apart from any conversation, and so in any language. Use it only under the lock.
func (e *Engine) starterGuard(t *turn, root string) *guard.Guard {
	return guard.New(guard.Scene{Known: func(path string) bool {
		return t.snapshot.Has(path) || e.memory.model.TypedPath(path, root) && !t.snapshot.Deleted(path)
	}})
}

func (b *Box) startersLater() func(context.Context) (FollowUps, error) {
	e, t, root, findCommands, withModel := b.engine, b.turn, b.project.root, b.commandsLater(), b.project.settings.Model != ""
	if t.listing.seed == 0 {
		t.listing.seed = rand.Uint64()
	}
	return func(ctx context.Context) (list FollowUps, err error) {
		commands := findCommands(ctx)
		var pool []followup.Starter
		var topics []string
		if withModel {
			pool, topics = startersIn(e.readPool(ctx, root)), e.latestTopics(ctx, root)
		}
		err = e.whileCurrent(ctx, func() {
			known := e.memory.model
			openers := slices.DeleteFunc(known.Openers(root, b.conversation.Host, mostOpeners), func(text string) bool { return known.Habit(text, root) < usualFrom })
			vetter := followup.Vetter{Guard: e.starterGuard(t, root), Commands: commands}
			list = listOf(vetter.NewChat(followup.NewChat{
				Pool: followup.Ranked(pool, b.changes(), time.Now()), Changes: b.changes(), Openers: openers, Locale: e.options.Locale, Seed: t.listing.seed,
			}))
			list.Starters, list.Topics = true, vetter.Topics(topics)
			t.listing.made = &list
		})
		return list, err
	}
}

// latestTopics returns those of the project's conversations, newest first. Call it without the lock.
func (e *Engine) latestTopics(ctx context.Context, root string) (topics []string) {
	for _, note := range notesOf[summary](ctx, e, summaryKind, root) {
		topics = append(topics, note.Value.Topics...)
	}
	return topics
}

// loadPool reads an empty chat's starters in the background, for its ghost text.
func (b *Box) loadPool() {
	e, t, root, s := b.engine, b.turn, b.project.root, &b.project.settings
	if s.Model == "" || !s.OnEmpty || len(b.conversation.Turns) > 0 || b.noList().reason != "" {
		return
	}
	t.listing.poolLoading = true
	findCommands := b.commandsLater()
	e.jobs.Go("read the starters", func() {
		pool := startersIn(e.readPool(t.ctx, root))
		if len(pool) > 0 {
			commands := findCommands(t.ctx)
			pool = slices.DeleteFunc(pool, func(s followup.Starter) bool { return !commands.Has(s.Command) })
			_ = await(t.ctx, t.grounded) // the files that they name must be known; if the turn ends, so does this
		}
		_ = e.whileCurrent(t.ctx, func() {
			t.listing.pool, t.listing.poolLoading = pool, false
			b.wake()
			b.announce()
		})
	})
}

// bestStarter returns the likeliest starter that passing lets through, if it is likely enough for ghost text.
func (b *Box) bestStarter(typed string, passing func([]rank.Entry) []rank.Entry) []rank.Entry {
	pool := b.turn.listing.pool
	if typed != "" || len(pool) == 0 {
		return nil
	}
	changes, now := b.changes(), time.Now()
	for _, starter := range followup.Ranked(pool, changes, now) {
		evidence := starter.Evidence(changes, now)
		p := b.engine.memory.calibration.Probability(evidence)
		entry := rank.Entry{Candidate: candidate.Candidate{Text: starter.Text, P: p, Source: candidate.Model}, Agreement: evidence, Raw: p}
		if b.screen.Dismissed(entry.Text) {
			break // the next best is no better a guess
		}
		if p >= b.showFrom() && len(passing([]rank.Entry{entry})) == 1 {
			return []rank.Entry{entry}
		}
	}
	return nil
}

// notesOf returns a project's notes of one kind, newest first, or none if they cannot be read. Call it without the lock.
func notesOf[T any](ctx context.Context, e *Engine, kind, root string) []store.Note[T] {
	kept, err := e.openStore(ctx)
	if err != nil {
		return nil
	}
	notes, err := store.Notes[T](ctx, kept, kind, root)
	if err != nil && ctx.Err() == nil {
		e.log.Warn("reading notes", "kind", kind, "cause", err)
	}
	return notes
}
