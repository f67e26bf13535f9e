package predict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"predict-lsp/files"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/suggest"
)

const maxPromptBytes = 64 << 10

type silence = candidate.Silence

// A turn wires the parts that work on one scene, each with state of its own.
type turn struct {
	*session.Turn
	screen  *session.Screen
	guesses *ask.Guesses
	listing *followup.Listing
	work    *ahead.Work
	sources []suggest.Source
	called  *bool // see thread
	emit    func(Event)

	look      look
	foresight foresight
	announced string // ids of the last suggestion announced,
	offered   string // and of the last one given in any way
}

// begin starts the turn of a scene.
func (b *Box) begin(s *scene.Scene) {
	e, th := b.engine, b.thread
	t := &turn{screen: &th.screen, called: &th.called, emit: func(event Event) { b.emit(s.ID, event) }}
	t.Turn = session.NewTurn(b.lasting, s, b.changed)
	t.guesses = e.models.Guesses(t.Turn)
	t.listing = e.desk.Listing(t.Turn)
	t.work = &ahead.Work{Crew: e.crew, Turn: t.Turn, Screen: t.screen, Guesses: t.guesses, Moved: t.predicted, Withdrawn: t.withdrawn}
	t.sources = []suggest.Source{suggest.Sequences, th.reader.Propose, t.guesses.ProposeContinued, t.listing.Propose, t.guesses.Propose, t.work.Propose}
	th.turn = t
	th.screen.NewTurn()
	e.memory.Saw(s)
	if s.Settings.Enabled && !s.Busy {
		b.ground((*files.Workspace).Snapshot)
	} else {
		t.Grounded.Fire()
	}
	e.loop.Post(b.waits.Retry) // after the caller has started what a held request may wait for
}

// end cancels the turn's work and takes back its suggestion.
func (t *turn) end() {
	t.End()
	if t.offered != "" {
		t.emit(Event{Kind: "clear", ID: t.offered})
	}
}

// changed follows a result that was published for the box's turn.
func (b *Box) changed() {
	t := b.thread.turn
	if b.engine.options.OnEvent != nil {
		t.announce(b.document.typed)
	}
	t.workAhead(b.document.typed)
	b.waits.Retry()
}

func (t *turn) ask(byHand bool) {
	if t.guesses.Ask(byHand) && t.Scene.Reopens { // its reply ended before the editor started
		t.listing.CallUnasked(t.called)
	}
}

func (t *turn) workAhead(typed string) {
	if typed == "" && !t.silence("").Holds() && !t.screen.Hushed() && t.look.settled {
		t.work.Consider(func() []rank.Entry { return t.choose("", false).Entries })
	}
}

// choose returns what to offer after typed. It changes nothing.
func (t *turn) choose(typed string, byHand bool) suggest.Choice {
	q := suggest.Query{Typed: typed, ByHand: byHand, Standing: t.screen.Standing(typed), Dismissed: t.screen.Dismissed, Outlook: t.foresight.on(typed)}
	if typed == "" && len(q.Standing) > 0 && t.look.outdated && q.Standing[0].Source == candidate.Local {
		// The person changed the files under a suggestion. It goes only if it is no longer among the guesses.
		afresh := suggest.Choose(t.Scene, suggest.Query{ByHand: byHand, Dismissed: q.Dismissed}, t.sources...)
		if !slices.ContainsFunc(afresh.Entries, func(e rank.Entry) bool { return e.Text == q.Standing[0].Text }) {
			return afresh
		}
	}
	return suggest.Choose(t.Scene, q, t.sources...)
}

// answer chooses, and records the choice as being on screen.
func (t *turn) answer(typed, gap string, byHand bool) Answer {
	choice, why := t.chooseOrExplain(typed, byHand)
	answer := silent(why)
	answer.AtPrompt, answer.Typed, answer.Gap = true, typed, gap
	for i, offer := range t.screen.Show(choice.Entries, typed) {
		entry := choice.Entries[i]
		answer.Suggestions = append(answer.Suggestions, Suggestion{
			ID: offer.ID, Text: offer.Text, Ghost: gap + strings.TrimPrefix(offer.Text, typed), P: entry.P, Source: string(entry.Source),
		})
	}
	if t.look.outdated = false; len(choice.Entries) > 0 {
		t.offered = answer.Suggestions[0].ID
	}
	for _, d := range choice.Dropped {
		answer.Dropped = append(answer.Dropped, Dropped(d))
	}
	t.workAhead(typed)
	return answer
}

// absent returns why the box has no prompt to offer anything for.
func (b *Box) absent() silence {
	switch {
	case !b.place.settings.Enabled:
		return switchedOff
	case b.thread == nil:
		return silence{Reason: "not-a-chat", Message: "This document is not a chat in a known format."}
	case b.thread.Busy:
		return busy
	default:
		return silence{}
	}
}

var (
	switchedOff = silence{Reason: "off", Message: "predict-lsp is switched off."}
	busy        = silence{Reason: "busy", Message: "A reply is still coming."}
	notAtPrompt = silence{Reason: "not-at-prompt", Message: "The cursor is not at the end of a prompt."}
)

// silence returns why nothing may be suggested after typed, whatever the sources think.
func (t *turn) silence(typed string) silence {
	switch s := t.Scene; {
	case !s.Settings.Enabled:
		return switchedOff
	case s.Busy:
		return busy
	case typed == "" && !s.Settings.OnEmpty:
		return silence{Reason: "on-empty-off", Message: "Suggestions on an empty prompt are switched off (on_empty)."}
	case len(typed) > maxPromptBytes:
		return silence{Reason: "too-long", Message: fmt.Sprintf("The prompt is over the limit of %d KiB.", maxPromptBytes>>10)}
	default:
		return silence{}
	}
}

// chooseOrExplain is choose, with the most useful cause of an empty choice.
func (t *turn) chooseOrExplain(typed string, byHand bool) (choice suggest.Choice, why silence) {
	if why = t.silence(typed); why.Holds() {
		return choice, why
	}
	if t.screen.Hushed() && !byHand {
		return choice, silence{Reason: "dismissed", Message: "The suggestion was dismissed."}
	}
	choice = t.choose(typed, byHand)
	switch s, guarded := t.Scene.Settings, choice.Guarded(); {
	case len(choice.Entries) > 0:
	case typed != "" && !s.WhileTyping:
		why = silence{Reason: "while-typing-off", Message: "Suggestions while typing are switched off (while_typing)."}
	case t.guesses.Pending():
		why = silence{Reason: "waiting-for-model", Message: "The model has not answered yet, and no local guess is likely enough."}
	case t.guesses.Failure().Holds():
		why = t.guesses.Failure()
	case guarded != "":
		why = silence{Reason: guarded, Message: "The best guess was kept back: " + guarded + "."}
	case s.Model != "":
		why = t.guesses.NotAsked()
		fallthrough
	default:
		why = cmp.Or(why, silence{Reason: suggest.Unlikely, Message: "No guess is likely enough yet."})
	}
	return choice, why
}
