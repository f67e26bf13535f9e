package followup

import (
	"cmp"
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/ask"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/guard"
	"predict-lsp/predict/internal/memory"
	"predict-lsp/predict/internal/nextstep"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/session"
	"predict-lsp/predict/internal/store"
)

const (
	mostOpeners = 20
	usualFrom   = 2 // times sent
)

// A List is the follow-ups of one reply, or the starters for an empty chat. Its JSON is the protocol's.
type List struct {
	Items             []Item   `json:"items"`
	Starters          bool     `json:"starters"`
	Source            string   `json:"source,omitempty"`
	Summary           string   `json:"summary,omitempty"`
	Topics            []string `json:"topics"`
	Commands          []string `json:"commands"`
	Harm              *int     `json:"harm,omitempty"`
	candidate.Silence          // why there is no list, or why the model had no part in it
}

// None returns an empty list that says why.
func None(why candidate.Silence) List {
	return List{Items: []Item{}, Topics: []string{}, Commands: []string{}, Silence: why}
}

func listOf(items []Item, fromModel int, filter string) List {
	list := None(candidate.Silence{})
	if list.Items, list.Source = append(list.Items, filtered(items, filter)...), string(candidate.Local); fromModel > 0 {
		list.Source = string(candidate.Model)
	}
	return list
}

// A Desk makes an engine's lists. It belongs to the loop.
type Desk struct {
	Memory *memory.Memory
	Models *ask.Models
	Locale string // of the editor's UI, for the starters
	// Pooled is told that a project has new starters.
	Pooled func(root string)

	retired *session.Signal // fires once the starters sent so far have left the pool; may be nil
}

// A Listing is what one turn holds for its list, so that asking again repeats no work.
type Listing struct {
	desk *Desk
	turn *session.Turn
	seed uint64

	call    *call // nil until the model is asked
	shelf   shelf
	reading int // jobs that are reading the shelf
	read    bool
}

// A shelf is what a list needs from the disk.
type shelf struct {
	commands Commands
	pool     []pooled // newest first
	topics   []string
}

// Listing returns that of a new turn. An empty chat's starters are read at once, for its ghost text.
func (d *Desk) Listing(t *session.Turn) *Listing {
	l := &Listing{desk: d, turn: t, seed: rand.Uint64()}
	l.Reload()
	return l
}

// Reload reads an empty chat's starters again.
func (l *Listing) Reload() {
	if s := l.turn.Scene; s.Settings.Model != "" && s.Settings.OnEmpty && len(s.Turns) == 0 && !s.Shared.Private() && !s.Busy {
		l.load()
	}
}

// Loading reports whether starters may be about to come.
func (l *Listing) Loading() bool { return l.reading > 0 && len(l.turn.Scene.Turns) == 0 }

func (l *Listing) load() {
	d, t := l.desk, l.turn
	l.reading++
	t.Grounded.Then(func() {
		d.withPool(func(kept *store.Store) {
			s, findCommands := t.Scene, d.commandFinder(t.Scene)
			session.Go(d.Memory.Loop, "read the starters and commands", func() (read shelf) {
				if len(s.Turns) == 0 && s.Settings.Model != "" {
					read.pool, read.topics = notesOf[Item](t.Ctx, d, kept, starterKind, s.Root), d.latestTopics(t.Ctx, kept, s.Root)
				}
				read.commands = findCommands()
				return read
			}, func(read shelf) {
				// A prompt that was learnt from an agent's log, or as the editor closed, has not retired its starter yet.
				read.pool = d.retire(read.pool, func(text string) bool { return d.Memory.Habit(text, s.Root) > 0 })
				l.shelf, l.reading, l.read = read, l.reading-1, true
				t.Changed()
			})
		})
	})
}

// commandFinder returns a function, for a job, that finds the commands that exist in a scene.
func (d *Desk) commandFinder(s *scene.Scene) func() Commands {
	known := slices.Concat(d.Memory.Commands(s.Host), s.Commands)
	return func() Commands {
		var project fs.FS
		if s.Tree != "" {
			project = os.DirFS(s.Tree)
		}
		return FindCommands(known, project, s.Host)
	}
}

// latestTopics returns those of the project's conversations, newest first.
func (d *Desk) latestTopics(ctx context.Context, kept *store.Store, root string) (topics []string) {
	for _, note := range notesOf[ask.Summary](ctx, d, kept, ask.SummaryKind, root) {
		topics = append(topics, note.Value.Topics...)
	}
	return topics
}

// A Want says which list is asked for.
type Want struct {
	Filter string `json:"filter"`
	Local  bool   `json:"local"` // do not ask the model, or wait for it
}

// Prepare starts the work for a list, and returns a function that gives the list once that is done.
func (l *Listing) Prepare(want Want) (made func() (List, bool)) {
	narrowing := want.Filter != "" && l.read
	if !narrowing {
		l.load()
	}
	starting, call := len(l.turn.Scene.Turns) == 0, l.call
	switch {
	case starting || narrowing && call != nil && call.done:
	case !want.Local:
		call = l.callByHand()
	case call == nil || !call.done:
		call = nil
	}
	return func() (List, bool) {
		switch {
		case l.reading > 0 || call != nil && !call.done:
			return List{}, false
		case starting:
			return l.starters(want.Filter), true
		default:
			return l.followUps(call, want.Filter), true
		}
	}
}

// followUps makes the list, with the answer to a call if there was one.
func (l *Listing) followUps(c *call, filter string) List {
	s := l.turn.Scene
	var answer Answer
	if c != nil {
		answer = c.answer
	}
	v := vetter{guard: s.Guard(), commands: l.shelf.commands}
	items, fromModel := v.followUps(answer.FollowUps, l.offline(nextstep.LanguageOf(s.Turns)))
	list := listOf(items, fromModel, filter)
	list.Summary, list.Harm, list.Topics, list.Commands = answer.Summary, answer.Harm, v.topics(answer.Topics), v.worthKnowing(answer.Commands)
	if c != nil && fromModel == 0 && s.Settings.Model != "" {
		list.Silence = cmp.Or(c.failure, candidate.Silence{Reason: "model-unusable", Message: "The model's answer held no usable follow-up."})
	} else if len(items) == 0 {
		list.Reason, list.Message = "nothing-next", "Neither the reply nor the state of the work points to a next step."
	}
	return list
}

func (l *Listing) offline(language *text.Language) []Item {
	s := l.turn.Scene
	return offline{Guesses: l.desk.Memory.Reader().Next(s), Turns: s.Turns, Reading: s.Reply(), Changes: s.Changes(), Language: language}.items()
}

func (l *Listing) starters(filter string) List {
	s, known := l.turn.Scene, l.desk.Memory
	openers := slices.DeleteFunc(known.Openers(s.Root, s.Host, mostOpeners), func(text string) bool { return known.Habit(text, s.Root) < usualFrom })
	language := text.Spoken(openers, nil)
	if tag, known := tagOf(l.desk.Locale); known {
		language = cmp.Or(languageOf(tag), text.English())
	}
	v := starterVetter(s, l.shelf.commands)
	items, fromModel := v.newChat(ranked(l.shelf.pool, s.Changes(), time.Now()), l.offline(language), openers, l.seed)
	list := listOf(items, fromModel, filter)
	list.Starters, list.Topics = true, v.topics(l.shelf.topics)
	return list
}

// starterVetter judges a starter apart from any conversation, and so in any language.
func starterVetter(s *scene.Scene, commands Commands) vetter {
	return vetter{guard: guard.New(guard.Scene{Known: s.Knows}), commands: commands}
}
