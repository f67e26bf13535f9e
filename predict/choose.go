package predict

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/local"
	"predict-lsp/predict/internal/rank"
)

const (
	maxSuggestions = 3
	maxPromptBytes = 64 << 10
	unlikely       = "unlikely"
)

// A silence is why there is no suggestion, as a code and a sentence. The zero value is no reason.
type silence struct{ reason, message string }

var wasDismissed = silence{"dismissed", "The suggestion was dismissed."}

// An eagerness sets the local model's level, and moves the probability from which a language model's candidate is shown.
var eagerness = map[string]struct {
	local local.Eagerness
	shift float64
}{"quiet": {local.Quiet, 0.2}, "normal": {local.Normal, 0}, "eager": {local.Eager, -0.1}}

// absent returns why the box has no prompt to offer anything for.
func (b *Box) absent() silence {
	switch {
	case !b.project.settings.Enabled:
		return silence{"off", "predict-lsp is switched off."}
	case b.turn == nil:
		return silence{"not-a-chat", "This document is not a chat in a known format."}
	case b.conversation.Busy:
		return silence{"busy", "A reply is still coming."}
	default:
		return silence{}
	}
}

// silence returns why nothing may be suggested after typed, whatever the predictors think.
func (b *Box) silence(typed string) silence {
	switch s, why := &b.project.settings, b.absent(); {
	case why.reason != "":
		return why
	case typed == "" && !s.OnEmpty:
		return silence{"on-empty-off", "Suggestions on an empty prompt are switched off (on_empty)."}
	case typed != "" && !s.WhileTyping && len(b.screen.Standing(typed)) == 0 && len(b.withMentions(nil, typed)) == 0:
		return silence{"while-typing-off", "Suggestions while typing are switched off (while_typing)."}
	case len(typed) > maxPromptBytes:
		return silence{"too-long", fmt.Sprintf("The prompt is over the limit of %d KiB.", maxPromptBytes>>10)}
	default:
		return silence{}
	}
}

func (b *Box) showFrom() float64 {
	const rounding = 1e-9
	return b.project.settings.ShowFrom + eagerness[b.project.settings.Eagerness].shift - rounding
}

// choose returns what to offer after typed, best first, and what was kept back. A suggestion on screen stays first.
func (b *Box) choose(typed string) (entries []rank.Entry, dropped []candidate.Dropped) {
	guards := b.guards()
	passing := func(all []rank.Entry) []rank.Entry {
		return slices.DeleteFunc(all, func(e rank.Entry) bool {
			reason := guards.Check(e.Candidate, typed)
			if reason == "" && b.screen.Dismissed(e.Text) {
				reason = "dismissed"
			} else if reason == "" && utf8.RuneCountInString(e.Text[len(typed):]) > candidate.LongestGhost {
				reason = "too-long"
			}
			if reason != "" {
				dropped = append(dropped, candidate.Dropped{Text: e.Text, Reason: reason})
			}
			return reason != ""
		})
	}
	proposed := b.proposed(typed, passing, &dropped)
	standing := b.screen.Standing(typed)
	if len(standing) > 0 && len(passing(standing[:1])) == 1 {
		others := slices.DeleteFunc(rank.Merge(passing(standing[1:]), proposed, typed), func(e rank.Entry) bool { return e.Text == standing[0].Text })
		entries = slices.Concat(standing[:1], others)
	} else {
		entries = rank.Merge(passing(b.locals(typed)), proposed, typed)
	}
	entries = b.withMentions(entries, typed)
	return entries[:min(len(entries), maxSuggestions)], dropped
}

func (b *Box) locals(typed string) []rank.Entry {
	m, s := &b.engine.memory, &b.project.settings
	entries := m.calibration.Locals(m.model.Predict(b.localView(), typed, eagerness[s.Eagerness].local))
	if len(s.Sequences) > 0 {
		previous, _ := chat.Last(b.conversation.Turns, chat.User)
		entries = rank.Merge(append(rank.Sequence(s.Sequences, previous.Content, typed), entries...), nil, typed)
	}
	return entries
}

// proposed returns the language model's candidates that may be shown. Those asked for by hand need no threshold.
func (b *Box) proposed(typed string, passing func([]rank.Entry) []rank.Entry, dropped *[]candidate.Dropped) []rank.Entry {
	t, calibration := b.turn, b.engine.memory.calibration
	entries := append(passing(calibration.Proposals(t.continued.proposals, typed)), b.bestStarter(typed, passing)...)
	*dropped = append(*dropped, t.continued.dropped...)
	if t.round == nil {
		return entries
	}
	*dropped = append(*dropped, t.round.dropped...)
	for _, entry := range passing(calibration.Proposals(t.round.proposals, typed)) {
		if entry.P >= b.showFrom() {
			entries = append(entries, entry)
		} else {
			*dropped = append(*dropped, candidate.Dropped{Text: entry.Text, Reason: unlikely})
		}
	}
	return entries
}

// whyNone explains an empty choice by its most useful cause.
func (b *Box) whyNone(dropped []candidate.Dropped) silence {
	t := b.turn
	guarded := slices.IndexFunc(dropped, func(d candidate.Dropped) bool { return d.Reason != unlikely })
	switch {
	case t.round != nil && !t.round.done:
		return silence{"waiting-for-model", "The model has not answered yet, and no local guess is likely enough."}
	case t.round != nil && t.round.failure.reason != "":
		return t.round.failure
	case t.continued.failure.reason != "":
		return t.continued.failure
	case guarded >= 0:
		return silence{dropped[guarded].Reason, "The best guess was kept back: " + dropped[guarded].Reason + "."}
	case t.notAsked.reason != "" && b.project.settings.Model != "":
		return t.notAsked
	default:
		return silence{unlikely, "No guess is likely enough yet."}
	}
}
