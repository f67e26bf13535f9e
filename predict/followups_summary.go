package predict

import (
	"context"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

const (
	summaryKind   = "summary"
	keptSummaries = 200
)

// A summary is what a conversation's calls said of it. One with no text still records that a call was made.
type summary struct {
	Text   string
	Topics []string
	After  string // the key of the exchange that it goes up to
}

func (s summary) updated(answer followup.Answer, turns []chat.Turn) summary {
	if answer.Summary != "" || s.Text == "" {
		s.Text, s.After = answer.Summary, exchangeKey(turns)
	}
	if len(answer.Topics) > 0 {
		s.Topics = answer.Topics
	}
	return s
}

// exchangeKey names the end of turns, whatever came before, since only a long log's newest turns are read.
func exchangeKey(turns []chat.Turn) string { return session.Key("", turns[max(len(turns)-2, 0):]) }

func (b *Box) summaryPlace() store.Place {
	return store.Place{Kind: summaryKind, Project: b.project.root, Conversation: b.conversation.ID}
}

// summaryOf returns the conversation's summary and how many of turns it covers. Call it without the lock.
// One whose exchange is gone is not found: the turns were edited, or the document now holds another conversation.
func (e *Engine) summaryOf(ctx context.Context, place store.Place, turns []chat.Turn) (s summary, covered int, found bool) {
	kept, err := e.openStore(ctx)
	if err != nil {
		return summary{}, 0, false
	}
	if s, found, _ = store.NoteAt[summary](ctx, kept, place); found { // an unreadable one is as good as none
		for covered = len(turns); covered > 0; covered-- {
			if exchangeKey(turns[:covered]) == s.After {
				return s, covered, true
			}
		}
	}
	return summary{}, 0, false
}

// summariseLater returns a function that puts the summary in place of a brief's old turns. Call that function without the lock.
// The newer half of the brief's messages stays, since twenty words cannot stand for what was just said.
func (b *Box) summariseLater() func(context.Context, *brief.Input) {
	e, place, s := b.engine, b.summaryPlace(), b.project.settings
	return func(ctx context.Context, in *brief.Input) {
		if s.Model == "" || s.Brief == "compact" {
			return
		}
		if summary, covered, _ := e.summaryOf(ctx, place, in.Turns); summary.Text != "" && covered < len(in.Turns) {
			recent := max(s.BriefMessages/2, 2)
			in.Summary, in.Turns = summary.Text, in.Turns[max(min(covered, len(in.Turns)-recent), 0):]
		}
	}
}
