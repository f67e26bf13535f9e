package privacy

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
)

// A Kind is how a conversation reaches the server.
type Kind int

// The three ways.
const (
	InputBox     Kind = iota // a client tells its turns
	ChatDocument             // it is a document's text
	PromptFile               // it is an agent's log, and the editor exits before each prompt is sent
)

// A Sight is a conversation as it now stands, and all that bears on its privacy.
type Sight struct {
	chat.Conversation
	Tree      string // the working tree of its project, whose id is Root
	Origin    string // the folder that its log names, which may be of another project
	Sent      []int  // the turns that this person has just sent
	Private   bool   // the settings say off or incognito
	Incognito *bool  // what the client last said of this conversation; nil if nothing
}

// A Thread follows one conversation in one box. It is for one goroutine.
type Thread struct {
	gate  *Gate
	kind  Kind
	file  string
	id    string
	since time.Time

	seen      bool
	turns     []chat.Turn    // at the last sight
	told      *bool          // the client's word that was last acted on
	unwatched bool           // it has been private since its turns last changed, and the client may have kept quiet
	places    map[int]string // the prompts of its withheld exchanges, by position
}

// Follow starts on the conversation with this id. file is the chat document's, if it has one.
func (g *Gate) Follow(id string, kind Kind, file string) *Thread {
	if id == "" || kind == ChatDocument && file == "" {
		id = rand.Text() // tomorrow's unnamed buffer is another conversation
	}
	if kind != ChatDocument {
		file = ""
	}
	return &Thread{gate: g, kind: kind, file: file, id: id, since: time.Now(), places: map[int]string{}}
}

// See records which of the conversation's turns are made in private, and returns what may be shared of it.
func (t *Thread) See(s Sight) Shared {
	shared := Shared{conversation: s.Conversation, since: t.since}
	known := t.gate.use(func(l *ledger) {
		if s.Private || s.Incognito != nil && *s.Incognito {
			l.salted()
		}
		if l.salt == "" {
			return // nothing has ever been private
		}
		exchanges := exchangesOf(t.id, s.Conversation)
		shared.incognito = t.incognito(l, s, exchanges)
		if s.Private && t.gate.editorPrivate {
			t.gate.attend(s.Root)
		}
		shared.withheld = t.judge(l, s, exchanges, s.Private || shared.incognito)
	})
	private := s.Private || shared.incognito
	t.unwatched = private || t.unwatched && len(s.Turns) == len(t.turns)
	t.seen, t.turns, t.told = true, s.Turns, s.Incognito
	if known && !private {
		shared.Pass = t.gate.pass(s.Tree, secretsIn(s.Turns, 0), sync.OnceValue(func() []string { return pastesIn(s.Turns) }))
	}
	return shared
}

// incognito reports whether the conversation itself is. That lasts until the client says otherwise, and passes to a fork.
func (t *Thread) incognito(l *ledger, s Sight, exchanges []exchange) bool {
	scope := l.conversationScope(t.id)
	_, decided := l.spans[spanKey{Cause: byChat, Scope: scope}]
	switch {
	case s.Incognito != nil && (t.told == nil || *t.told != *s.Incognito):
		if *s.Incognito {
			l.set(byChat, scope, true, time.UnixMilli(0))
		} else {
			l.set(byChat, scope, false, time.Now())
		}
	case s.Incognito == nil && !decided && len(t.turns) == 0:
		if slices.ContainsFunc(exchanges, func(e exchange) bool {
			_, forked := l.running(byChat, l.marks[l.copied(e)])
			return forked && (!slices.Contains(s.Sent, e.from) || isLong(e))
		}) {
			l.set(byChat, scope, true, time.UnixMilli(0))
		}
	}
	_, incognito := l.running(byChat, scope)
	return incognito
}

// isLong reports whether a reply is too long to be given twice, so that a second sight of it is a copy.
func isLong(e exchange) bool { return len(e.reply) >= 60 }

// judge returns, for each turn, whether it is withheld.
func (t *Thread) judge(l *ledger, s Sight, exchanges []exchange, private bool) []bool {
	scope := l.conversationScope(t.id)
	spans, unchanged := l.spansOver(t.id, projectsAt(s.Tree, s.Dir, s.Origin), isGone(s.Origin)), 0
	for unchanged < min(len(t.turns), len(s.Turns)) && t.turns[unchanged].Content == s.Turns[unchanged].Content {
		unchanged++
	}
	_, wholly := l.running(byChat, scope)
	_, lingering := l.running(byPrompt, scope)
	var file []hash
	if t.file != "" {
		file = append(file, l.fileMark(project.Real(t.file)))
	}
	withheld := make([]bool, len(s.Turns))
	for _, e := range exchanges {
		sent, prompt := slices.Contains(s.Sent, e.from), s.Turns[e.from].Content
		was, taken := t.places[e.position]
		// A document may be emptied for another chat, so there a prompt must also resemble the one whose place it takes.
		replaces := taken && e.from >= unchanged && (t.kind == InputBox || t.kind == ChatDocument && isEdit(Typed(was), Typed(prompt)))
		switch {
		case wholly, private && e.to > unchanged && (sent || t.seen || !longAgo(e.time)), lingering && e.time.IsZero():
			l.withhold(e, file...)
		case replaces: // a retry or an edit
			l.withhold(e, file...)
			maps.DeleteFunc(t.places, func(position int, _ string) bool { return position > e.position && t.kind == InputBox })
		case sent && t.unwatched && e.time.IsZero() && e.from != s.Sent[len(s.Sent)-1]:
			l.withhold(e, file...)
		case sent && t.sentInTheOpen(l, s, e, spans) && (l.marked[scope] || l.withholds(e, spans)):
			l.add(entry{Open: l.own(e)})
		}
		if !l.withholds(e, spans) {
			continue
		}
		if t.places[e.position] = prompt; e.to > unchanged && slices.ContainsFunc(spans, func(s span) bool { return s.mayHold(e.time) }) {
			l.withhold(e, file...) // a retry or a fork will have another time
		}
		for i := e.from; i < e.to; i++ {
			withheld[i] = true
		}
	}
	if t.kind == PromptFile {
		t.linger(l, s, private)
	}
	return withheld
}

// isEdit reports whether a prompt keeps most of the words of an earlier one, and too many for chance.
func isEdit(earlier, prompt string) bool {
	const fewest = 3
	old, now := strings.Fields(Folded(earlier)), strings.Fields(Folded(prompt))
	all := len(old)
	kept := len(slices.DeleteFunc(old, func(word string) bool { return !slices.Contains(now, word) }))
	return kept >= fewest && 2*kept > all
}

// longAgo reports whether a turn's own time shows that an old chat is only being looked at.
func longAgo(at time.Time) bool { return !at.IsZero() && time.Since(at) > time.Hour }

// sentInTheOpen reports whether a prompt that a conversation has just gained is a new one, however like a withheld one it is.
// Another editor's being incognito meanwhile does not bear on it.
func (t *Thread) sentInTheOpen(l *ledger, s Sight, e exchange, spans []span) bool {
	alike := slices.ContainsFunc(l.likenesses(e), func(mark hash) bool { return l.marks[mark] != 0 })
	copied := alike && len(s.Sent) > 1 || isLong(e) && l.marks[l.copied(e)] != 0 || l.marks[l.own(e)] != 0 && t.kind != ChatDocument
	return !copied && !slices.ContainsFunc(spans, func(s span) bool {
		return s.holds(e.time) && (s.Cause != byEditor || s.Server == t.gate.server)
	})
}

// linger keeps an agent's conversation private after the editor has gone, until a prompt file is next opened on it in the open.
func (t *Thread) linger(l *ledger, s Sight, private bool) {
	if len(s.Turns) > 0 {
		// A settings file's own span ends when it does.
		l.set(byPrompt, l.conversationScope(t.id), private && (t.gate.editorPrivate || !s.Private), time.Now())
	}
	if !private {
		l.set(byPrompt, l.projectScope(s.Root), false, time.Now())
	}
}

// NotePromptFile records that an agent's prompt is being written in a project. If this server is private, so is the project
// for a while after it has gone: the prompt may be a session's first, which has no log yet.
func (g *Gate) NotePromptFile(id string) {
	const toSend = 10 * time.Minute
	g.use(func(l *ledger) {
		key, running := l.running(byPrompt, l.projectScope(id))
		if !running {
			key = spanKey{Cause: byPrompt, Scope: l.projectScope(id), From: time.Now().UnixMilli()}
		}
		if until := time.Now().Add(toSend); g.editorPrivate && until.Sub(time.UnixMilli(l.spans[key])) > time.Minute {
			l.add(entry{Span: &span{key, until.UnixMilli()}})
		}
	})
}
