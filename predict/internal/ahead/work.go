package ahead

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// A Report says how far the work on a predicted prompt has come. Its JSON is the protocol's.
type Report struct {
	State State    `json:"state"`
	Label string   `json:"label"`
	Files []string `json:"files"`
	Draft string   `json:"draft,omitempty"` // the id by which a finished draft is applied
	Note  string   `json:"note,omitempty"`  // only in a status
}

// A Crew does an engine's work ahead, one job at a time. It belongs to the loop.
type Crew struct {
	Memory *memory.Memory
	Models *ask.Models
	// OpenFiles returns the editor's own text of ordinary files, and the paths of the chats that are open or followed.
	OpenFiles func() (buffers []Buffer, chats []string)

	runner runner
}

// Work is one turn's work ahead.
type Work struct {
	Crew    *Crew
	Turn    *session.Turn
	Screen  *session.Screen
	Guesses *ask.Guesses
	// Moved is told that the work on an offer has moved on, and Withdrawn that the offer is taken back with it.
	Moved, Withdrawn func(*session.Offer)

	job       *job   // nil until one starts
	previewed string // the id of the last draft that the person was shown
}

// A job is the work on one of the turn's suggestions.
type job struct {
	progress
	id       string
	offer    *session.Offer
	cancel   context.CancelFunc
	applying bool // the editor has the draft's edits and has not answered yet
}

// Consider starts the turn's one job, if one of the suggestions for the empty prompt is likely enough.
// Like the model's round, it waits until a reply is seen to end or a suggestion is asked for.
func (w *Work) Consider(suggestions func() []rank.Entry) {
	s := w.Turn.Scene
	if s.Settings.Ahead == "off" || w.Crew.Memory.Use != memory.Remember || w.job != nil || !w.Guesses.Asked() {
		return
	}
	client, _ := w.client()
	if client == nil || ask.Skipped(s).Holds() {
		return
	}
	entries := suggestions()
	if len(entries) == 0 {
		return
	}
	best := slices.MaxFunc(entries, func(a, b rank.Entry) int { return cmp.Compare(a.P, b.P) })
	drafts := s.Settings.Ahead == "draft" && reaches(best.P, s.Settings.AheadDraftFrom)
	outrankable := w.Guesses.Pending() && best.P < w.Guesses.Ceiling()
	// The cooldown keeps two windows on one conversation, or switching between two, from paying for a turn again and again.
	if (drafts || reaches(best.P, s.Settings.AheadReadFrom)) && !outrankable && w.Crew.Models.Cooled(store.ReadAhead, s) {
		w.start(client, w.Screen.Offer(best, ""), drafts)
	}
}

func reaches(p, threshold float64) bool {
	const rounding = 1e-9
	return p >= threshold-rounding
}

// client returns the model that works ahead, or a sentence on why none can.
func (w *Work) client() (*model.Client, string) {
	s := w.Turn.Scene
	client, why := w.Crew.Models.For(s)
	switch {
	case client == nil:
		return nil, why.Message
	case s.Settings.Provider == "editor":
		return nil, "Working ahead needs tools, which a model that the editor lends cannot use. Choose another provider."
	case s.Folder == "":
		return nil, "Working ahead needs a project folder, and this chat has none."
	default:
		return client, ""
	}
}

// CannotDraft returns why nothing can be drafted in this turn, for the person to read, or nil.
func (w *Work) CannotDraft() error {
	why := "Drafting is off. Switch it on with `predict-lsp config set ahead draft`."
	if w.Turn.Scene.Settings.Ahead == "draft" {
		if _, why = w.client(); why == "" {
			return nil
		}
	}
	return errors.New(why)
}

// Drafting reports whether a draft is being made.
func (w *Work) Drafting() bool {
	return w.job != nil && (w.job.state == Drafting || w.job.state == Checking)
}

// Draft drafts an offer, however likely it is, if CannotDraft has no objection.
func (w *Work) Draft(offer *session.Offer) {
	if client, _ := w.client(); client != nil && (!w.Drafting() || w.job.offer != offer) {
		w.start(client, offer, true)
	}
}

func (w *Work) start(client *model.Client, offer *session.Offer, drafts bool) {
	if w.job != nil {
		w.job.cancel()
	}
	s, m := w.Turn.Scene, w.Crew.Memory
	purpose, first := store.ReadAhead, progress{state: Reading, label: "reading ahead"}
	if drafts {
		purpose, first = store.Draft, progress{state: Drafting, label: "drafting"}
	}
	ctx, cancel := context.WithCancel(w.Turn.Ctx)
	o := order{
		Job:   Job{Root: s.Folder, Prompt: offer.Text, Shared: s.Shared, Settings: *s.Settings},
		model: client, drafts: drafts,
		spent: func(usage candidate.Usage) { m.Loop.Post(func() { m.Spend(purpose, usage) }) },
		moved: func(p progress) {
			m.Loop.Post(func() {
				if ctx.Err() == nil {
					w.report(p)
				}
			})
		},
	}
	o.Buffers, o.Chats = w.Crew.OpenFiles()
	w.job = &job{id: rand.Text()[:12], offer: offer, cancel: cancel}
	w.report(first)
	m.WithStore(func(kept *store.Store) {
		o.store = kept
		w.Crew.runner.start(ctx, m.Loop, o)
	})
}

func (w *Work) report(p progress) {
	w.job.progress = p
	w.Moved(w.job.offer)
}

// On returns the work on an offer, or nil.
func (w *Work) On(offer *session.Offer) *Report {
	j := w.job
	if j == nil || j.offer.ID != offer.ID || j.state == Idle {
		return nil
	}
	report := &Report{State: j.state, Label: j.label, Files: append([]string{}, j.files...)}
	if j.state == Drafted {
		report.Draft = j.id
	}
	return report
}

// StopIfUnwanted ends a running job once its suggestion is dismissed, or a word of another prompt is typed.
// What is already finished costs nothing more, so it stays until a prompt is sent.
func (w *Work) StopIfUnwanted(typed string) {
	j := w.job
	if j == nil || j.state != Reading && !w.Drafting() {
		return
	}
	words := strings.TrimRightFunc(typed, inSpacedWord) // the word being typed may hold a slip
	_, extends := rank.Continue(j.offer.Text, typed)
	switch {
	case w.Screen.Dismissed(j.offer.Text):
		w.discard("Working ahead stopped, as the suggestion was dismissed.")
	case !extends && !stillMeans(words, j.offer.Text) && !stillMeans(typed, j.offer.Text):
		j.cancel()
		w.report(progress{state: Stopped, note: "Working ahead stopped, as another prompt is being written."})
	}
}

// inSpacedWord is false for scripts that put no space between words, where every character is a deliberate choice.
func inSpacedWord(r rune) bool {
	return !unicode.IsSpace(r) && !text.Unspaced(r) && !unicode.Is(unicode.Thai, r)
}

// discard ends the turn's work and takes back its suggestion. No other job starts by itself in this turn.
func (w *Work) discard(note string) {
	w.job.cancel()
	w.job.progress = progress{state: Idle, note: note}
	w.Withdrawn(w.job.offer)
}

// Status is nil while working ahead is off.
func (w *Work) Status() *Report {
	if w.Turn.Scene.Settings.Ahead == "off" {
		return nil
	}
	status := &Report{State: Idle, Files: []string{}}
	var notes []string
	if j := w.job; j != nil {
		status, notes = cmp.Or(w.On(j.offer), status), append(notes, j.note)
	}
	_, unable := w.client()
	status.Note = strings.TrimSpace(strings.Join(append(notes, cmp.Or(unable, w.outOfReach())), " "))
	return status
}

// outOfReach says which thresholds no prediction by the model can reach, if any.
func (w *Work) outOfReach() string {
	s, ceiling := w.Turn.Scene.Settings, w.Guesses.Limit()
	var missed []string
	if !reaches(ceiling, s.AheadReadFrom) {
		missed = append(missed, fmt.Sprintf("ahead_read_from (%g)", s.AheadReadFrom))
	}
	if s.Ahead == "draft" && !reaches(ceiling, s.AheadDraftFrom) {
		missed = append(missed, fmt.Sprintf("ahead_draft_from (%g)", s.AheadDraftFrom))
	}
	if missed == nil {
		return ""
	}
	note := fmt.Sprintf("With the present calibration a model's prediction is at most %.2f, so it cannot reach %s.", ceiling, strings.Join(missed, " or "))
	if s.Ahead == "draft" {
		note += " The draft command works at any probability."
	}
	return note
}
