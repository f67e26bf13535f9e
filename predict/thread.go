package predict

import (
	"cmp"
	"context"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
)

// A thread is a conversation as one box has followed it.
type thread struct {
	chat.Conversation
	privacy  *privacy.Thread
	origin   string    // the folder that its log names
	barred   bool      // its log is of another project, which is off or incognito
	sentAt   time.Time // when its last prompt was seen to be sent
	unsummed int       // prompts sent since a reply was last seen to end
	called   bool      // it has had its call for a summary and starters
	composer session.Composer
	screen   session.Screen
	reader   *memory.Reader
	turn     *turn
}

var ways = map[kind]privacy.Kind{inputBox: privacy.InputBox, chatDocument: privacy.ChatDocument, promptFile: privacy.PromptFile}

// advance moves the box to a new state of its conversation. sent indexes the prompts that this person has just sent.
func (b *Box) advance(next chat.Conversation, sent []int) {
	e := b.engine
	if b.thread != nil && b.thread.ID != next.ID {
		b.leaveConversation()
	}
	origin := cmp.Or(next.Root, b.options.Origin)
	barred := next.Root != "" && next.Root != b.place.id && privacy.Bars(next.Root)
	if next.Root, next.Dir = b.place.id, b.place.home; !b.place.settings.Grounding {
		next.Turns = withoutFiles(next.Turns)
	}
	key := scene.Key(next.ID, next.Turns)
	if b.thread == nil {
		b.thread = &thread{Conversation: next, origin: origin, barred: barred, privacy: e.memory.Gate.Follow(next.ID, ways[b.document.kind], b.path), reader: e.memory.Reader()}
		b.begin(b.scene(key, nil))
		return
	}
	th := b.thread
	before, last := th.Conversation, th.turn
	if th.Conversation = next; key == last.Scene.Key && next.Busy == before.Busy && next.Host == before.Host {
		if !slices.Equal(b.options.Commands, last.Scene.Commands) {
			last.Scene = b.scene(key, nil).With(last.Scene.Files)
		}
		return
	}
	last.end()
	s := b.scene(key, sent)
	if len(sent) > 0 {
		th.sentAt, th.unsummed = time.Now(), th.unsummed+len(sent)
		b.settled(next.ID, e.memory.Settle(s, &th.screen, last.guesses.Answered(), next.Turns[:sent[0]+1]))
		if b.log == nil { // a prompt file's are learnt from its log
			e.memory.Sent(s, sent, th.composer.SentAt())
		}
		e.desk.Sent(s, sent)
	}
	b.begin(s)

	// Only a reply that is seen to end starts work by itself. Opening a chat, or editing an old turn, does not.
	if _, replied := chat.Reply(next.Turns); replied && !next.Busy && (before.Busy || len(next.Turns) > len(before.Turns)) && e.options.Replay == nil {
		unsummed := th.unsummed
		th.unsummed = 0
		th.turn.Grounded.Then(func() { e.memory.Replied(s, unsummed) }) // or it would go ahead of the suggestion
		th.turn.ask(false)
		b.readForTyping()
		th.turn.listing.CallUnasked(&th.called)
	}
}

// scene builds that of the conversation as it now stands, with the project's files as they were last seen.
func (b *Box) scene(key string, sent []int) *scene.Scene {
	th := b.thread
	shared := th.privacy.See(privacy.Sight{
		Conversation: th.Conversation, Tree: b.place.root, Origin: th.origin, Sent: sent,
		Private: b.place.settings.Private() || b.place.barred || th.barred, Incognito: b.options.Incognito,
	})
	return scene.New(scene.Given{
		Conversation: th.Conversation, Key: key, Shared: shared, Tree: b.place.root, Reopens: b.log != nil,
		Folder: b.place.folder, Commands: b.options.Commands, Settings: b.place.settings, Person: b.engine.memory,
	}, b.place.snapshot, b.place.words.Vocabulary)
}

// restart applies new settings: work under the old ones ends at once.
func (b *Box) restart() {
	b.endLasting()
	b.lasting, b.endLasting = context.WithCancel(b.engine.ctx)
	if th := b.thread; th != nil {
		th.turn.end()
		th.Root, th.Dir = b.place.id, b.place.home
		b.begin(b.scene(th.turn.Scene.Key, nil))
	}
}

func (b *Box) leaveConversation() {
	if b.thread != nil {
		b.thread.turn.end()
		b.thread = nil
	}
}

func withoutFiles(turns []chat.Turn) []chat.Turn {
	turns = slices.Clone(turns)
	for i := range turns {
		turns[i].Files = nil
	}
	return turns
}
