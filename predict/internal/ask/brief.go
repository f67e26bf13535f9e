package ask

import (
	"context"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// A Briefing is what a job that asks a model starts from.
type Briefing struct {
	Store *store.Store
	Brief privacy.Brief
}

// Go runs job once the store is open and the turn's files are known, and publishes its result on the loop.
// It does so even if ctx has ended by then.
func Go[T any](ctx context.Context, m *Models, t *session.Turn, name string, job func(Briefing) T, publish func(T)) {
	t.Grounded.Then(func() {
		m.Memory.WithStore(func(kept *store.Store) {
			s := t.Scene
			around := brief.Input{Voice: s.Voice(), Changes: s.Changes(), Repo: s.Files.Repo}
			session.Go(m.Memory.Loop, name, func() T { return job(Briefing{kept, briefOf(ctx, kept, s, around)}) }, publish)
		})
	})
}

// briefOf leaves out what has been forgotten, and puts the summary in place of the old turns.
// The newer half of the messages stays, since twenty words cannot stand for what was just said.
func briefOf(ctx context.Context, kept *store.Store, s *scene.Scene, around brief.Input) privacy.Brief {
	const forDigests = 8 // turns, of which a compact brief needs two exchanges
	turns := max(s.Settings.BriefMessages, forDigests)
	shared, err := kept.Unforgotten(ctx, s.Shared, turns)
	if err != nil || len(shared.Open()) == 0 && len(s.Shared.Open()) > 0 {
		return privacy.Brief{}
	}
	if s.Settings.Model != "" && s.Settings.Brief != "compact" {
		if summary, covered, _ := SummaryOf(ctx, kept, s); summary.Text != "" && covered < len(s.Shared.Open()) {
			around.Summary, turns = summary.Text, min(turns, max(len(s.Shared.Open())-covered, s.Settings.BriefMessages/2, 2))
		}
	}
	return shared.Brief(turns, around)
}

// SummaryKind is the kind of note that holds a Summary.
const SummaryKind = "summary"

const keptSummaries = 200

// A Summary is what a conversation's calls said of it. One with no text still records that a call was made.
type Summary struct {
	Text   string
	Topics []string
	After  string `privacy:"id"` // the key of the exchange that it goes up to
}

// Keep stores the summary with what a call about the scene added to it.
func (s Summary) Keep(kept *store.Store, of *scene.Scene, text string, topics []string) {
	if text != "" || s.Text == "" {
		s.Text, s.After = text, exchangeKey(of.Shared.Open())
	}
	if len(topics) > 0 {
		s.Topics = topics
	}
	kept.PutNote(summaryPlace(of), of.Shared.Note(s), keptSummaries)
}

// SummaryOf returns the conversation's summary and how many of its shared turns that covers. It is for a job.
// One whose exchange is gone is not found: the turns were edited, or the document now holds another conversation.
func SummaryOf(ctx context.Context, kept *store.Store, of *scene.Scene) (s Summary, covered int, found bool) {
	if s, found, _ = store.NoteAt[Summary](ctx, kept, summaryPlace(of)); found { // an unreadable one is as good as none
		turns := of.Shared.Open()
		for covered = len(turns); covered > 0; covered-- {
			if exchangeKey(turns[:covered]) == s.After {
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
