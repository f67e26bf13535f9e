package ask

import (
	"context"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// A Briefing is what a job that asks a model starts from.
type Briefing struct {
	Scene *scene.Scene
	Store *store.Store
	Brief brief.Input
}

// Go runs job once the store is open and the turn's files are known, and publishes its result on the loop.
// It does so even if ctx has ended by then.
func Go[T any](ctx context.Context, m *Models, t *session.Turn, name string, job func(Briefing) T, publish func(T)) {
	t.Grounded.Then(func() {
		m.Memory.WithStore(func(kept *store.Store) {
			s := t.Scene
			b := Briefing{s, kept, brief.Input{Turns: s.Shared, Voice: s.Voice(), Changes: s.Changes(), Repo: s.Files.Repo}}
			session.Go(m.Memory.Loop, name, func() T { return job(b.summarised(ctx)) }, publish)
		})
	})
}

// summarised puts the summary in place of the brief's old turns.
// The newer half of its messages stays, since twenty words cannot stand for what was just said.
func (b Briefing) summarised(ctx context.Context) Briefing {
	s, in := b.Scene.Settings, &b.Brief
	if s.Model == "" || s.Brief == "compact" {
		return b
	}
	if summary, covered, _ := SummaryOf(ctx, b.Store, b.Scene); summary.Text != "" && covered < len(in.Turns) {
		recent := max(s.BriefMessages/2, 2)
		in.Summary, in.Turns = summary.Text, in.Turns[max(min(covered, len(in.Turns)-recent), 0):]
	}
	return b
}

// SummaryKind is the kind of note that holds a Summary.
const SummaryKind = "summary"

const keptSummaries = 200

// A Summary is what a conversation's calls said of it. One with no text still records that a call was made.
type Summary struct {
	Text   string
	Topics []string
	After  string // the key of the exchange that it goes up to
}

// Keep stores the summary with what a call about the scene added to it.
func (s Summary) Keep(kept *store.Store, of *scene.Scene, text string, topics []string) {
	if text != "" || s.Text == "" {
		s.Text, s.After = text, exchangeKey(of.Shared)
	}
	if len(topics) > 0 {
		s.Topics = topics
	}
	kept.PutNote(summaryPlace(of), s, keptSummaries)
}

// SummaryOf returns the conversation's summary and how many of its shared turns that covers. It is for a job.
// One whose exchange is gone is not found: the turns were edited, or the document now holds another conversation.
func SummaryOf(ctx context.Context, kept *store.Store, of *scene.Scene) (s Summary, covered int, found bool) {
	if s, found, _ = store.NoteAt[Summary](ctx, kept, summaryPlace(of)); found { // an unreadable one is as good as none
		for covered = len(of.Shared); covered > 0; covered-- {
			if exchangeKey(of.Shared[:covered]) == s.After {
				return s, covered, true
			}
		}
	}
	return Summary{}, 0, false
}

func summaryPlace(s *scene.Scene) store.Place {
	return store.Place{Kind: SummaryKind, Project: s.Root, Conversation: s.ID}
}

// exchangeKey names the end of turns, whatever came before, since only a long log's newest turns are read.
func exchangeKey(turns []chat.Turn) string { return scene.Key("", turns[max(len(turns)-2, 0):]) }
