package ask

import (
	"cmp"
	"context"

	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
	"predict-lsp/predict/internal/suggest"
)

// Guesses are what the language model says of one turn.
type Guesses struct {
	models *Models
	turn   *session.Turn

	asked      bool
	notAsked   candidate.Silence
	round      *round // nil until asked
	continued  yield  // from typed text
	continuing int    // requests for that which are under way
}

// Guesses returns those of a new turn. Nothing is asked yet.
func (m *Models) Guesses(t *session.Turn) *Guesses { return &Guesses{models: m, turn: t} }

// Ask starts the turn's one round, unless there is a reason not to, and reports whether it did.
// A request by hand may retry, and skips the back-off.
func (g *Guesses) Ask(byHand bool) (started bool) {
	m, s := g.models, g.turn.Scene
	if g.asked && (!byHand || g.Pending() || g.Answered()) || s.Busy || !s.Settings.OnEmpty && !s.Settings.WhileTyping {
		return false
	}
	g.asked = true
	client, why := m.For(s)
	if g.notAsked = why; client == nil {
		return false
	}
	switch known, skipped := m.roundOf(s.Key), Skipped(s); {
	case skipped.Holds():
		g.notAsked = skipped
	case known != nil:
		g.round = m.join(known, g.turn)
	case !byHand && !m.Replaying && !m.Memory.WithinBackoff():
		g.notAsked = candidate.Silence{Reason: "backed-off", Message: "The model's last 20 predictions went unused, so it is asked only every tenth turn."}
	case !m.Cooled(store.Suggestions, s):
		g.notAsked = candidate.Silence{Reason: "cooldown", Message: "The model was asked about this turn less than a minute ago."}
	default:
		g.round = m.join(m.startRound(g.turn, client), g.turn)
		return true
	}
	return false
}

// Continue has the model go on from typed until ctx ends, unless it may not or already did. It reports whether it will.
func (g *Guesses) Continue(ctx context.Context, typed string) bool {
	client, why := g.models.For(g.turn.Scene)
	if client == nil {
		g.notAsked = why
		return false
	}
	if made := g.continued.proposals; len(made) > 0 && made[0].Typed == typed {
		return false
	}
	g.continuing++
	Go(ctx, g.models, g.turn, "continue the prompt", func(b Briefing) yield {
		answer, err := client.Continue(ctx, b.Brief, typed)
		return yieldOf(answer, err, typed)
	}, func(y yield) {
		g.models.Memory.Spend(store.Suggestions, y.usage)
		if g.continuing--; ctx.Err() == nil {
			g.continued = y
		}
		g.turn.Changed()
	})
	return true
}

// Asked reports whether the turn has come to the point of asking, whatever came of it.
func (g *Guesses) Asked() bool { return g.asked }

// Pending reports whether the round is under way.
func (g *Guesses) Pending() bool { return g.round != nil && !g.round.done }

// Answered reports whether the round gave an answer, which may be that there is no guess.
func (g *Guesses) Answered() bool { return g.round != nil && g.round.answered }

// Continuing reports whether the model is going on from typed text.
func (g *Guesses) Continuing() bool { return g.continuing > 0 }

// Continued reports whether the model has gone on from typed text.
func (g *Guesses) Continued() bool { return len(g.continued.proposals) > 0 }

// Failure returns why the model gave no answer.
func (g *Guesses) Failure() candidate.Silence {
	if g.round != nil && g.round.done && !g.round.answered {
		return cmp.Or(g.round.failure, candidate.Silence{Reason: model.Failed, Message: "The request for a prediction failed."})
	}
	return g.continued.failure
}

// NotAsked returns why the model was not asked.
func (g *Guesses) NotAsked() candidate.Silence { return g.notAsked }

// Ceiling is the highest probability that the model's guess at an empty prompt is at all likely to have.
// A local candidate above it is not kept waiting.
func (g *Guesses) Ceiling() float64 {
	const rarelyPassed = 0.8
	return g.ceiling(rarelyPassed)
}

// Limit is the highest probability that it can have, which is lower for a model that states none.
func (g *Guesses) Limit() float64 {
	if g.Answered() && len(g.round.proposals) > 0 && g.round.proposals[0].Stated == 0 {
		return g.ceiling(0)
	}
	return g.ceiling(1)
}

func (g *Guesses) ceiling(stated float64) float64 {
	s := g.turn.Scene.Settings
	voices := s.Samples
	if s.JudgeModel != "" {
		voices++
	}
	return g.models.Memory.Calibration.Ceiling(voices, stated)
}

// ShowFrom is the probability from which a language model's candidate is shown.
func ShowFrom(s *settings.Settings) float64 {
	const rounding = 1e-9
	return s.ShowFrom + map[string]float64{"quiet": 0.2, "eager": -0.1}[s.Eagerness] - rounding
}

// Propose is the source of the round's guesses.
func (g *Guesses) Propose(s *scene.Scene, q suggest.Query) suggest.Proposal {
	if g.round == nil {
		return suggest.Proposal{}
	}
	proposal := g.propose(g.round.yield, q)
	proposal.Guessed, proposal.Judged = true, len(g.round.proposals) > 0 && g.round.proposals[0].Confirmed
	if !q.ByHand || q.Typed != "" {
		proposal.Least = ShowFrom(s.Settings)
	}
	return proposal
}

// ProposeContinued is the source of the continuations that were asked for by hand, which need no threshold.
func (g *Guesses) ProposeContinued(_ *scene.Scene, q suggest.Query) suggest.Proposal {
	return g.propose(g.continued, q)
}

func (g *Guesses) propose(y yield, q suggest.Query) suggest.Proposal {
	return suggest.Proposal{Entries: g.models.Memory.Calibration.Proposals(y.proposals, q.Typed), Dropped: y.dropped}
}
