package memory

import (
	"strings"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/suggest"
)

// guessFrom is the chance from which a guess is shown unasked, by eagerness.
var guessFrom = map[string]float64{"quiet": 2 * nextstep.ShowFrom, "normal": nextstep.ShowFrom, "eager": nextstep.ShowFrom / 2}

// guessed is the guesses of one scene.
type guessed struct {
	scene   *scene.Scene
	guesses []nextstep.Guess
}

// Next returns every guess at the whole of the next prompt, in the order in which to offer them.
func (r *Reader) Next(s *scene.Scene) []nextstep.Guess {
	if r.next.scene != s {
		moment := nextstep.Moment{Turns: s.Turns, Reading: s.Reply(), Past: r.memory.Past(r.viewOf(s))}
		if s.Settings.Grounding {
			moment.Repo, moment.Changes = s.Files.Repo, s.Changes()
		}
		r.next.scene, r.next.guesses = s, r.memory.steps.Guesses(moment)
	}
	return r.next.guesses
}

// proposeWhole gives the guesses for an empty prompt: by hand all are shown, and else the likely ones with their close rivals.
func (r *Reader) proposeWhole(s *scene.Scene, q suggest.Query) suggest.Proposal {
	guesses := r.Next(s)
	if q.ByHand || len(guesses) == 0 {
		return r.proposalOf(guesses, q.Typed)
	}
	proposal := r.proposalOf(guesses, q.Typed)
	least := guessFrom[s.Settings.Eagerness]
	if proposal.Least = least; guesses[0].Kind == nextstep.Pick && nextstep.Worth(guesses, guesses[0]) >= least {
		proposal.Least = min(least, proposal.Entries[0].P)
	}
	proposal.Follows = func(i int) bool {
		return guesses[i].P >= least/2 || guesses[0].Kind == nextstep.Pick && guesses[i].Kind == nextstep.Pick
	}
	return proposal
}

// proposeOffered goes on from a typed "yes, " with what the reply offers.
func (r *Reader) proposeOffered(s *scene.Scene, typed string) suggest.Proposal {
	if len(typed) > candidate.LongestGhost || strings.Contains(typed, "\n") || len(s.Reply().Offers)+len(s.Reply().Options) == 0 {
		return suggest.Proposal{}
	}
	return r.proposalOf(nextstep.Continuing(r.Next(s), typed), "")
}

// Guesses returns a source of the n likeliest whole prompts, however unlikely.
func (r *Reader) Guesses(n int) suggest.Source {
	return func(s *scene.Scene, _ suggest.Query) suggest.Proposal {
		guesses := r.Next(s)
		return r.proposalOf(guesses[:min(n, len(guesses))], "")
	}
}

// proposalOf puts blank, which is what has been typed, before each guess.
func (r *Reader) proposalOf(guesses []nextstep.Guess, blank string) suggest.Proposal {
	candidates := make([]candidate.Candidate, len(guesses))
	for i, g := range guesses {
		candidates[i] = candidate.Candidate{Text: blank + g.Text, P: g.P, Source: candidate.Local}
	}
	return suggest.Proposal{Entries: r.memory.Calibration.Locals(candidates)}
}
