package ask

import (
	"context"
	"slices"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
	"predict-lsp/predict/internal/suggest"
)

// keptRounds is how many turns' answers are held for when a conversation is come back to.
const keptRounds = 32

// A round is the model's work on one turn. Boxes that show the same turn share it.
type round struct {
	key    string
	turns  []*session.Turn
	cancel context.CancelFunc

	done bool
	yield
}

// A yield is what came of asking the model.
type yield struct {
	answered  bool
	proposals []rank.Proposal
	dropped   []candidate.Dropped
	failure   candidate.Silence
	usage     candidate.Usage
}

func yieldOf(answer model.Round, err error, typed string) yield {
	y := yield{answered: err == nil, dropped: answer.Dropped, failure: model.Explain(err), usage: answer.Usage}
	for _, c := range answer.Clusters {
		agreement := rank.Agreement{Votes: c.Votes, Samples: answer.Samples}
		y.proposals = append(y.proposals, rank.Proposal{Text: c.Text, Typed: typed, Agreement: agreement, Stated: c.Stated, Confirmed: c.Confirmed})
	}
	return y
}

func (m *Models) roundOf(key string) *round {
	if i := slices.IndexFunc(m.rounds, func(r *round) bool { return r.key == key }); i >= 0 {
		return m.rounds[i]
	}
	return nil
}

func (m *Models) startRound(t *session.Turn, client *model.Client) *round {
	s := t.Scene
	ctx, cancel := context.WithCancel(context.Background()) // it ends with the last of its turns
	r := &round{key: s.Key, cancel: cancel}
	m.rounds = append(m.rounds[max(len(m.rounds)+1-keptRounds, 0):], r)
	place := store.Place{Kind: "round", Project: s.Root, Conversation: s.ID, Name: s.Key}
	Go(ctx, m, t, "ask the model", func(b Briefing) yield {
		if s.Reopens {
			if proposals, found, err := store.NoteAt[[]rank.Proposal](ctx, b.Store, place); found && err == nil {
				return yield{answered: true, proposals: proposals}
			}
		}
		answer, err := client.Predict(ctx, b.Brief)
		y := yieldOf(answer, err, "")
		y.proposals = suggest.ByEffect(s.Reply(), y.proposals)
		return y
	}, func(y yield) {
		defer cancel()
		m.Memory.Spend(store.Suggestions, y.usage)
		if r.done, r.yield = true, y; !y.answered {
			m.drop(r)
		} else if s.Reopens && y.usage.Requests > 0 && ctx.Err() == nil {
			m.Memory.WithStore(func(kept *store.Store) { kept.PutNote(place, s.Shared.Note(y.proposals), keptRounds) })
		}
		for _, t := range slices.Clone(r.turns) {
			t.Changed()
		}
	})
	return r
}

// join shares a round with a turn. One that no turn is waiting for any more is cancelled.
func (m *Models) join(r *round, t *session.Turn) *round {
	r.turns = append(r.turns, t)
	t.Ended.Then(func() {
		if r.turns = slices.DeleteFunc(r.turns, func(other *session.Turn) bool { return other == t }); len(r.turns) == 0 && !r.done {
			r.cancel()
			m.drop(r)
		}
	})
	return r
}

func (m *Models) drop(r *round) {
	m.rounds = slices.DeleteFunc(m.rounds, func(other *round) bool { return other == r })
}
