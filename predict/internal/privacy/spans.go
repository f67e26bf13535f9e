package privacy

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"predict-lsp/internal/project"
	"predict-lsp/internal/settings"
)

// A cause is why something was private for a time.
type cause string

const (
	bySettings cause = "settings" // a file, for everything or for a project
	byEditor   cause = "editor"   // one server's environment or its editor's settings, in a project
	byChat     cause = "chat"     // a conversation was made incognito
	byPrompt   cause = "prompt"   // an agent's prompt was written in private, and is sent after the server has gone
)

const (
	forever       = math.MaxInt64
	fileTick      = 20 * time.Millisecond // how far a file's time can lag behind its writing
	shortestLease = 2 * time.Minute
	longestLease  = 30 * time.Minute
)

// A span is a time during which the turns made in some scope are withheld. Times are Unix milliseconds.
type span struct {
	spanKey
	Until int64 `json:"until"`
}

type spanKey struct {
	Cause  cause  `json:"cause"`
	Scope  hash   `json:"scope"` // of a project or a conversation
	From   int64  `json:"from"`
	Server string `json:"server,omitempty"`
}

const everywhere = "*"

func (l *ledger) projectScope(id string) hash      { return l.hash("project", id) }
func (l *ledger) conversationScope(id string) hash { return l.hash("conversation", id) }

// running returns the span that has not ended yet, if there is one.
func (l *ledger) running(c cause, scope hash) (spanKey, bool) {
	now := time.Now().UnixMilli()
	for key, until := range l.spans {
		if key.Cause == c && key.Scope == scope && until > now {
			return key, true
		}
	}
	return spanKey{}, false
}

// set begins or ends a span at a given time, unless it already stands so.
func (l *ledger) set(c cause, scope hash, private bool, at time.Time) {
	key, running := l.running(c, scope)
	if private && !running {
		l.add(entry{Span: &span{spanKey{Cause: c, Scope: scope, From: at.UnixMilli()}, forever}})
	}
	for ; running && !private; key, running = l.running(c, scope) { // two processes may each have begun one
		l.add(entry{Span: &span{key, max(key.From, at.UnixMilli())}})
	}
}

// spansOver returns the spans that bear on a conversation. One of no known project may have been in any editor,
// and one whose folder is gone may have been in a worktree of any project.
func (l *ledger) spansOver(id string, projects []string, gone bool) (found []span) {
	scopes := []hash{l.conversationScope(id), l.projectScope(everywhere)}
	for _, folder := range projects {
		scopes = append(scopes, l.projectScope(folder))
	}
	for key, until := range l.spans {
		if slices.Contains(scopes, key.Scope) || (len(projects) == 0 || gone) && key.Cause == byEditor || gone && key.Cause == bySettings {
			found = append(found, span{key, until})
		}
	}
	return found
}

// projectsAround returns the project at root and the folders that hold it.
func projectsAround(root string) []string {
	if root == "" {
		return nil
	}
	p := project.Of(root)
	return append(p.Lineage(), p.ID)
}

// projectsAt is [projectsAround] for a conversation held in some folders, each of which may have been a project by itself at the time.
func projectsAt(root string, dirs ...string) []string {
	projects := projectsAround(root)
	for _, dir := range dirs {
		if dir != root && filepath.IsAbs(dir) {
			projects = slices.Concat(projects, projectsAround(dir), project.Tops(dir))
		}
	}
	return projects
}

// isGone reports whether nothing is left to say which project a folder belonged to.
func isGone(root string) bool {
	if !filepath.IsAbs(root) {
		return false
	}
	_, err := os.Stat(root)
	return errors.Is(err, fs.ErrNotExist)
}

// mayHold reports whether a turn that states this time can have been made in the span. Some tools keep only whole seconds or minutes.
func (s span) mayHold(at time.Time) bool {
	earliest, width := at.UnixMilli(), int64(1)
	if earliest%time.Minute.Milliseconds() == 0 {
		width = time.Minute.Milliseconds()
	} else if earliest%time.Second.Milliseconds() == 0 {
		width = time.Second.Milliseconds()
	}
	return !at.IsZero() && s.From < earliest+width && earliest < s.Until
}

// holds reports whether it certainly was.
func (s span) holds(at time.Time) bool {
	latest := at
	if at.Nanosecond() == 0 {
		latest = at.Add(time.Second)
	} else if s.Cause == bySettings {
		latest = at.Add(fileTick)
	}
	return !at.IsZero() && s.From <= at.UnixMilli() && latest.UnixMilli() < s.Until
}

// NoteSettings records whether the settings files now make dir's project, or everything, off or incognito.
// A file that was edited by hand counts from when it was saved.
func (g *Gate) NoteSettings(dir string) {
	switches, spanned := settings.Switches(dir), false
	if g.use(func(l *ledger) { spanned = len(l.spans) > 0 }) && !spanned && !slices.ContainsFunc(switches, func(s settings.Switch) bool { return s.Private }) {
		return // there is no span to begin or end
	}
	states := map[string]settings.Switch{}
	for _, folder := range projectsAround(dir) {
		states[folder] = settings.Switch{} // its file may be gone
	}
	for _, s := range switches {
		id := everywhere
		if s.Folder != "" {
			id = project.Recorded(s.Folder).ID
		}
		if !states[id].Private {
			states[id] = s
		}
	}
	g.use(func(l *ledger) {
		for id, s := range states {
			if s.Private {
				l.salted()
			}
			at, scope := s.Changed, l.projectScope(id)
			key, running := l.running(bySettings, scope)
			if running {
				at = at.Add(fileTick)
			}
			// A file that is older than the span was put back, so its time says nothing.
			if now := time.Now(); s.Changed.IsZero() || at.After(now) || running && at.UnixMilli() < key.From {
				at = now
			}
			l.set(bySettings, scope, s.Private, at)
		}
	})
}

// NoteEditor records whether this server is off or incognito, with these folders open. Its spans end when it does.
func (g *Gate) NoteEditor(folders []string, private bool) {
	projects := []string{""}
	for _, folder := range folders {
		projects = append(projects, project.Of(folder).ID)
	}
	g.use(func(*ledger) {
		if g.editorPrivate = private; !private {
			g.endOwnSpans()
			return
		}
		for _, id := range projects {
			g.attend(id)
		}
	})
}

// attend begins a span of this server's in a project. It is a lease, so that it also ends if the server is killed.
func (g *Gate) attend(id string) {
	g.ledger.salted()
	scope := g.ledger.projectScope(id)
	if slices.ContainsFunc(g.own, func(key spanKey) bool { return key.Scope == scope }) {
		return
	}
	g.own = append(g.own, spanKey{byEditor, scope, time.Now().UnixMilli(), g.server})
	g.renew()
}

func (g *Gate) renew() {
	if len(g.own) == 0 {
		return
	}
	lease := min(max(time.Since(time.UnixMilli(g.own[0].From)), shortestLease), longestLease)
	for _, key := range g.own {
		g.ledger.add(entry{Span: &span{key, time.Now().Add(lease).UnixMilli()}})
	}
	if g.renewal != nil {
		g.renewal.Stop()
	}
	g.renewal = time.AfterFunc(lease/2, func() { g.use(func(*ledger) { g.renew() }) })
}

func (g *Gate) endOwnSpans() {
	for _, key := range g.own {
		g.ledger.add(entry{Span: &span{key, time.Now().UnixMilli()}})
	}
	if g.own = nil; g.renewal != nil {
		g.renewal.Stop()
	}
}
