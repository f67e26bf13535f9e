package predict

import (
	"context"
	"slices"

	"predict-lsp/context/chat"
	"predict-lsp/files"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

// A turn is the work done for one state of a conversation. Keys typed at the prompt never cancel it.
type turn struct {
	key    string
	ctx    context.Context // ends with the turn
	cancel context.CancelFunc

	snapshot  files.Snapshot
	grounded  chan struct{} // closed when the first look at the files is over
	grounding bool
	regrounds bool // files changed during that look
	viewed    bool // the box's view is of this turn and snapshot
	guard     *guard.Guard

	asked     bool
	notAsked  silence
	round     *round
	continued yield // from typed text

	work *work // nil until a job ahead starts

	listing listing

	announced string // ids of the last suggestion announced,
	offered   string // and of the last one given in any way
}

// advance moves the box to a new state of its conversation. sent indexes the prompts that this person has just sent.
func (b *Box) advance(next chat.Conversation, sent []int) {
	if b.turn != nil && b.conversation.ID != next.ID {
		b.leaveConversation()
	}
	before, firstSight := b.conversation, b.turn == nil
	if next.Root = b.project.root; !b.project.settings.Grounding {
		next.Turns = withoutFiles(next.Turns)
	}
	b.conversation = next
	key := session.Key(next.ID, next.Turns)
	if !firstSight && key == b.turn.key && next.Busy == before.Busy && next.Host == before.Host {
		return
	}
	if b.unshared > len(next.Turns) || b.private() && !firstSight {
		b.unshared = len(next.Turns)
	}
	b.endTurn()
	if len(sent) > 0 {
		b.settle(next.ID, &b.screen, b.modelAnswered(), next.Turns[sent[0]].Content)
		b.learn(sent)
		b.retireStarters(sent)
	}
	b.beginTurn(key)

	// Only a reply that is seen to end starts work by itself. Opening a chat, or editing an old turn, does not.
	_, replied := chat.Reply(next.Turns)
	if !firstSight && replied && !next.Busy && (before.Busy || len(next.Turns) > len(before.Turns)) {
		b.replyEnded()
	}
}

func (b *Box) replyEnded() {
	if b.engine.options.Replay != nil {
		return
	}
	if !b.private() {
		shared := b.shared()
		b.engine.keep(func(s *store.Store) { s.SaveDigests(shared) })
	}
	b.ask(false)
	b.callUnasked()
}

func (b *Box) beginTurn(key string) {
	t := &turn{key: key, snapshot: b.project.snapshot, grounded: make(chan struct{})}
	t.ctx, t.cancel = context.WithCancel(b.engine.ctx)
	b.turn = t
	b.screen.NewTurn()
	if b.project.settings.Enabled && !b.conversation.Busy {
		b.ground()
	} else {
		close(t.grounded)
	}
	b.loadPool()
	b.wake()
}

// endTurn cancels the turn's work and takes back its suggestion.
func (b *Box) endTurn() {
	t := b.turn
	if t == nil {
		return
	}
	t.cancel()
	b.engine.release(t.round)
	if t.offered != "" {
		b.emit(Event{Kind: "clear", ID: t.offered})
	}
}

// restartTurn applies new settings: work under the old ones ends at once.
func (b *Box) restartTurn() {
	b.endLastingCall()
	if b.turn != nil {
		b.endTurn()
		b.beginTurn(b.turn.key)
	}
}

func (b *Box) leaveConversation() {
	b.endTurn()
	b.turn, b.view, b.conversation, b.unshared = nil, nil, chat.Conversation{}, 0
	b.composer, b.screen = session.Composer{}, session.Screen{}
	b.calledOnce = false
}

// reconsider follows a new local model.
func (b *Box) reconsider() {
	if b.turn != nil {
		b.turn.guard = nil
		b.announce()
	}
}

// forgetSuggestions drops everything that may have been made from a forgotten prompt.
func (b *Box) forgetSuggestions() {
	b.screen, b.view = session.Screen{}, nil
	b.restartTurn()
}

// wake has the request being held look again.
func (b *Box) wake() {
	close(b.changed)
	b.changed = make(chan struct{})
}

func withoutFiles(turns []chat.Turn) []chat.Turn {
	turns = slices.Clone(turns)
	for i := range turns {
		turns[i].Files = nil
	}
	return turns
}
