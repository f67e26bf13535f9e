package predict

import (
	"context"
	"io/fs"
	"os"
	"slices"

	"predict-lsp/context/chat"
	"predict-lsp/files"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/followup"
	"predict-lsp/predict/internal/model"
)

// A FollowUp is a next step to pick from a list. Its JSON is the protocol's.
type FollowUp struct {
	Text     string `json:"text"`
	Title    string `json:"title"`
	Category string `json:"category"`
	Priority int    `json:"priority"`
	Command  string `json:"command,omitempty"`
}

// FollowUps is the list for one reply, or the starters for an empty chat. Its JSON is the protocol's.
type FollowUps struct {
	Items    []FollowUp `json:"items"`
	Starters bool       `json:"starters"`
	Source   string     `json:"source,omitempty"`
	Summary  string     `json:"summary,omitempty"`
	Topics   []string   `json:"topics"`
	Commands []string   `json:"commands"`
	Harm     *int       `json:"harm,omitempty"`
	Reason   string     `json:"reason,omitempty"` // why there is no list, or why the model had no part in it
	Message  string     `json:"message,omitempty"`
}

// listing is what a turn holds for its list, so that filtering repeats no work.
type listing struct {
	call *followUpCall
	made *FollowUps // nil until it is asked for

	pool        []followup.Starter // of an empty chat, newest first
	poolLoading bool
	seed        uint64
}

func noFollowUps(why silence) FollowUps {
	return FollowUps{Items: []FollowUp{}, Topics: []string{}, Commands: []string{}, Reason: why.reason, Message: why.message}
}

// FollowUps returns a function that makes the list, which may take a model call.
// It fails with context.Canceled if the conversation moves on first.
func (b *Box) FollowUps(filter string) func(context.Context) (FollowUps, error) {
	var list func(context.Context) (FollowUps, error)
	b.engine.locked(func() {
		t := b.turn
		switch why := b.noList(); {
		case why.reason != "":
			list = func(context.Context) (FollowUps, error) { return noFollowUps(why), nil }
		case filter != "" && t.listing.made != nil:
			made := *t.listing.made
			list = func(context.Context) (FollowUps, error) { return made, nil }
		case len(b.conversation.Turns) == 0:
			list = t.within(b.startersLater())
		default:
			list = t.within(b.followUpsLater())
		}
	})
	return func(ctx context.Context) (FollowUps, error) {
		made, err := list(ctx)
		return made.filtered(filter), err
	}
}

// noList returns why the box has neither follow-ups nor starters now.
func (b *Box) noList() silence {
	if why := b.absent(); why.reason != "" {
		return why
	}
	if b.private() {
		return silence{model.Private, "An incognito conversation has no follow-ups or starters."}
	}
	return silence{}
}

// within runs list once the turn's files are known, and ends it with the turn.
func (t *turn) within(list func(context.Context) (FollowUps, error)) func(context.Context) (FollowUps, error) {
	return func(caller context.Context) (FollowUps, error) {
		ctx, cancel := context.WithCancel(t.ctx)
		defer cancel()
		defer context.AfterFunc(caller, cancel)()
		if err := await(ctx, t.grounded); err != nil {
			return FollowUps{}, err
		}
		return list(ctx)
	}
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (b *Box) followUpsLater() func(context.Context) (FollowUps, error) {
	e, t, turns := b.engine, b.turn, b.shared().Turns
	call, findCommands := b.callByHand(), b.commandsLater()
	return func(ctx context.Context) (list FollowUps, err error) {
		commands := findCommands(ctx)
		var changes []files.Change
		if err = e.whileCurrent(ctx, func() { changes = b.changes() }); err != nil {
			return list, err
		}
		patterns := followup.Patterns(turns, changes)
		if err = await(ctx, call.done); err != nil {
			return list, err
		}
		err = e.whileCurrent(ctx, func() {
			vetter, answer := followup.Vetter{Guard: b.guards(), Commands: commands}, call.answer
			items, fromModel := vetter.FollowUps(answer.FollowUps, patterns)
			list = listOf(items, fromModel)
			list.Summary, list.Harm, list.Topics, list.Commands = answer.Summary, answer.Harm, vetter.Topics(answer.Topics), vetter.WorthKnowing(answer.Commands)
			if fromModel == 0 && b.project.settings.Model != "" {
				why := call.whyUnused()
				list.Reason, list.Message = why.reason, why.message
			}
			t.listing.made = &list
		})
		return list, err
	}
}

// whileCurrent runs f under the lock, unless ctx has ended. With a turn's context, f sees the box still at that turn.
func (e *Engine) whileCurrent(ctx context.Context, f func()) (err error) {
	e.locked(func() {
		if err = ctx.Err(); err == nil {
			f()
		}
	})
	return err
}

// commandsLater returns a function that finds the commands that exist for this box. Call that function without the lock.
func (b *Box) commandsLater() func(context.Context) followup.Commands {
	e, root, host, declared := b.engine, b.project.root, b.conversation.Host, b.options.Commands
	return func(ctx context.Context) followup.Commands {
		_, _ = e.openStore(ctx) // without it, only this session's commands count as used
		var used []string
		e.locked(func() { used = e.memory.model.Commands(host) })
		var project fs.FS
		if root != "" {
			project = os.DirFS(root)
		}
		return followup.FindCommands(slices.Concat(used, declared), project, host)
	}
}

func listOf(items []followup.Item, fromModel int) FollowUps {
	list := noFollowUps(silence{})
	for _, item := range items {
		list.Items = append(list.Items, FollowUp(item))
	}
	if list.Source = string(candidate.Local); fromModel > 0 {
		list.Source = string(candidate.Model)
	}
	return list
}

func (list FollowUps) filtered(filter string) FollowUps {
	items := make([]followup.Item, len(list.Items))
	for i, item := range list.Items {
		items[i] = followup.Item(item)
	}
	list.Items = listOf(followup.Filter(items, filter), 0).Items
	return list
}

func countPrompts(turns []chat.Turn) (n int) {
	for _, turn := range turns {
		if turn.Role == chat.User {
			n++
		}
	}
	return n
}
