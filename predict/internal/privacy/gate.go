package privacy

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"predict-lsp/internal/folder"
	"predict-lsp/internal/settings"
)

// A Gate knows which turns were made while incognito or off, in any process and at any time. It is safe for concurrent use.
type Gate struct {
	server string // tells this process's spans from others'
	report func(error)

	mu            sync.Mutex
	ledger        ledger
	editorPrivate bool
	own           []spanKey
	renewal       *time.Timer
}

// Open returns the gate of the person's own ledger. report is told when that cannot be read or written, and must not call the gate.
func Open(report func(error)) *Gate {
	g := Blank()
	if dir, err := settings.DataDir(); err == nil { // with no home nothing can be kept, and so nothing imported later
		g.ledger.path, g.report = filepath.Join(dir, LedgerName), report
	}
	return g
}

// Consult is [Open] for a process that leaves no trace.
func Consult(report func(error)) *Gate {
	g := Open(report)
	g.ledger.readOnly = true
	return g
}

// Blank returns a gate that knows only what it is shown.
func Blank() *Gate { return &Gate{server: rand.Text()[:8], ledger: newLedger("", false)} }

// Close ends the time in which this server was private.
func (g *Gate) Close() { g.use(func(*ledger) { g.endOwnSpans() }) }

// use runs step on the ledger as it now stands. It reports false if that cannot be read, when nothing may be taken for open.
func (g *Gate) use(step func(*ledger)) (known bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	unread := g.ledger.catchUp()
	step(&g.ledger)
	if err := errors.Join(unread, g.ledger.save()); unread != nil {
		g.report(fmt.Errorf("cannot tell which turns were incognito, so nothing is stored or sent: %w", unread))
	} else if err != nil {
		g.report(fmt.Errorf("cannot record what is incognito, so another editor or an import could learn it: %w", err))
	}
	return unread == nil
}

func (g *Gate) pass(root string, secrets Secrets, pastes func() []string) Pass {
	return Pass{&grant{secrets: secrets, pastes: pastes, nameable: folder.NewNames(root).Public, closed: g.holdsWithheld, made: time.Now()}}
}

func (l *ledger) fileMark(path string) hash { return l.hash("file", path) }

func (g *Gate) holdsWithheld(path string) (held bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.ledger.marks) > 0 && g.ledger.marks[g.ledger.fileMark(path)] != 0
}

// Bars reports whether the settings for a folder, or for the project around it, say off or incognito.
func Bars(dir string) bool {
	own, _ := settings.Load(dir, nil) // settings that cannot be read are incognito
	return own.Private()
}
