package privacy

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
)

// A Log judges the turns of one past conversation as they are read, however many there are. It is for one goroutine.
type Log struct {
	Pass     // knows the secrets of the turns so far
	gate     *Gate
	root     string
	dir      string
	barred   bool // that project is private
	spans    []span
	secrets  redact.Secrets
	pastes   []string // the latest
	previous string
	written  time.Time // when the transcript last was
	stated   time.Time // by the last turn that states a time
	current  exchange
	withheld bool
}

// Read starts on a conversation, which comes without its turns, from the transcript at path, last written at some time.
// It is private if its project is, or the one that the transcript lies in.
func (g *Gate) Read(c chat.Conversation, path string, written time.Time) *Log {
	log := &Log{gate: g, dir: c.Dir, written: written, current: exchange{conversation: c.ID}}
	if log.enter(c.Root); !log.barred && (!filepath.IsAbs(path) || !Bars(filepath.Dir(path))) {
		log.Pass = g.pass(c.Root, Secrets{func() *redact.Secrets { return &log.secrets }}, func() []string { return log.pastes })
	}
	return log
}

// enter follows the conversation into a project, which an agent can change on the way.
func (log *Log) enter(root string) {
	if log.root = root; !filepath.IsAbs(root) {
		root = ""
	}
	log.gate.NoteSettings(root)
	id, incognito, projects, gone := log.current.conversation, false, projectsAt(root, log.dir), isGone(root)
	known := log.gate.use(func(l *ledger) {
		log.spans = l.spansOver(id, projects, gone)
		_, incognito = l.running(byChat, l.conversationScope(id))
	})
	log.barred = !known || incognito || Bars(root)
}

// Withholds takes the next turn, made in the project at root, and reports whether it may be neither stored nor sent.
func (log *Log) Withholds(root string, turn chat.Turn) bool {
	if log.Private() {
		return true
	}
	if root != log.root {
		log.enter(root)
	}
	hear(&log.secrets, log.previous, turn)
	log.stated = cmp.Or(turn.Time, log.stated)
	if log.previous = turn.Content; turn.Role != chat.User {
		return log.withheld || log.barred
	}
	log.pastes = withPaste(log.pastes, turn)
	log.current = log.current.next(turn)
	g := log.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	log.withheld = log.barred || !g.ledger.empty() && slices.ContainsFunc(log.possibleTimes(turn), func(at time.Time) bool {
		e := log.current
		e.time = at
		return g.ledger.withholds(e, log.spans)
	})
	return log.withheld
}

// possibleTimes returns a turn's time. One that states none may be as old as the last that does, or as new as its file.
func (log *Log) possibleTimes(turn chat.Turn) []time.Time {
	const longestSitting = 24 * time.Hour
	switch {
	case !turn.Time.IsZero():
		return []time.Time{turn.Time}
	case log.stated.IsZero() || log.written.Sub(log.stated) < longestSitting:
		return []time.Time{turn.Time, log.stated, log.written}
	}
	return []time.Time{turn.Time, log.stated}
}
